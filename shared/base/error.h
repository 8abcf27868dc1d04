// A failure, in words that a player or a host can act on.
#pragma once

#include <stdbool.h>

#include "shared/base/util.h"

typedef struct {
    char text[512];
} Error;

// An argument may be error->text itself, to add context to a failure from further down.
void error_format(Error *error, const char *format, ...) PRINTF_LIKE(2);

// For `return FAIL(error, ...)`. A macro, so that static analysers see the false.
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)
