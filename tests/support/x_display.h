// An X server and a window manager of a test's own. They die with it.
#pragma once

#include "tests/support/process.h"

typedef struct {
    char name[16]; // For DISPLAY.
    Path home;
    pid_t server, window_manager;
} XDisplay;

// `geometry` is such as "1400x600". Returns once windows are managed.
void x_display_start(XDisplay *display, const Scratch *scratch, const char *geometry);
void x_display_stop(const XDisplay *display);
bool x_display_run(const XDisplay *display, const char *const argv[]); // Says if it succeeded.
