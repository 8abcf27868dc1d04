// Counts SDL's calls to the allocator, and those of its font and sound libraries.
#pragma once

void sdl_memory_install_hooks(void); // Before SDL is used.
