// The part of a Level that export.c writes as it is. It ends before the first pointer, because
// WebAssembly's pointers are smaller. Every processor that `run` uses lays the rest out alike.
#pragma once

#include <stddef.h>

#include "shared/level/level.h"

#define LEVEL_HEAD_SIZE (offsetof(Level, mode) + sizeof(GameMode))
