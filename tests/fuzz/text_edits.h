// Most of libFuzzer's own mutations only break XML or JSON, so these change a value or a line.
#pragma once

#include "tests/fuzz/fuzz.h"

// As FuzzTarget's `mutate`, for text in which a value follows `opening` and runs to one of `ends`.
size_t text_mutate(uint8_t *data, size_t size, size_t size_max, Random *random, const char *opening,
                   const char *ends);
