// The bytes, numbers and texts that a recording is made of. They are apart from the wire
// protocol's, because the protocol may change and a stored format may not.
#pragma once

#include "shared/base/memory.h"

// All zeros is empty.
typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Buffer;

uint8_t *buffer_extend(Buffer *buffer, size_t size); // Returns the new bytes, which are not zeroed.
void buffer_put(Buffer *buffer, const void *data, size_t size);
void buffer_put_number(Buffer *buffer, uint32_t number); // As LEB128.
void buffer_put_text(Buffer *buffer, const char *text);  // Its length, and then its bytes.
void buffer_free(Buffer *buffer);

// The first failure sticks, and later reads give zeros, so the caller checks once.
typedef struct {
    const uint8_t *at;
    size_t left;
    bool failed;
} Cursor;

Cursor cursor_take(Cursor *cursor, size_t size); // The next `size` bytes, or none.
uint32_t cursor_number(Cursor *cursor, uint32_t max);
void cursor_text(Cursor *cursor, char *text, size_t capacity); // Fails unless it is plain.
