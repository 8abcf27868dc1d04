#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// White space is passed over. False if it is not base64, or would not fit.
bool base64_decode(const char *text, uint8_t *bytes, size_t capacity, size_t *size);
