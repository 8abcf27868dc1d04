#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Skips white space. Returns false if the text is not base64, or if its bytes exceed `capacity`.
bool base64_decode(const char *text, uint8_t *bytes, size_t capacity, size_t *size);
