// Finds which of this program's static variables a piece of code writes to. It reads the program's
// symbol table, so it finds nothing in a program that has been stripped.
#pragma once

#include <stdint.h>

typedef struct StaticWatch StaticWatch;

StaticWatch *static_watch_create(void);
void static_watch_destroy(StaticWatch *watch);

// Call these before and after the code.
void static_watch_begin(StaticWatch *watch);
void static_watch_end(StaticWatch *watch);
// The variable that was changed most often, or NULL if none was.
const char *static_watch_suspect(const StaticWatch *watch);
