// Inputs name files and hosts, so the kernel holds the fuzzer to one folder and off the network.
#pragma once

enum { EXIT_UNCONFINED = 69 }; // Where the kernel will not, the process ends with this.

// From here on the process can open no socket and write only under `folder` and its link "scratch".
// Besides those it can read only the project's tree, which is the current folder, and what a
// sanitizer's report needs.
void confine_to(const char *folder);
