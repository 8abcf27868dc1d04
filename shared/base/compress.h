// Compresses and decompresses whole buffers with zstd.
#pragma once

#include "shared/base/error.h"
#include "shared/base/memory.h"

typedef enum { COMPRESS_FAST = 1, COMPRESS_SMALL = 9 } CompressEffort; // zstd's levels.

Bytes compress_bytes(const uint8_t *data, size_t size, CompressEffort effort);

// Refuses data that would unpack to more than `size_max` bytes, before it allocates anything.
bool decompress_bytes(const uint8_t *data, size_t size, size_t size_max, Bytes *out, Error *error);
