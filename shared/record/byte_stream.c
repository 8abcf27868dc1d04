#include "shared/record/byte_stream.h"

#include <string.h>

#include "shared/base/text.h"

uint8_t *buffer_extend(Buffer *buffer, size_t size) {
    if (!buffer->data || buffer->size + size > buffer->capacity) {
        buffer->capacity = MAX(buffer->size + size, 2 * buffer->capacity + 1);
        buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void buffer_put(Buffer *buffer, const void *data, size_t size) {
    if (size > 0) memcpy(buffer_extend(buffer, size), data, size);
}

void buffer_put_number(Buffer *buffer, uint32_t number) {
    enum { NUMBER_SIZE_MAX = 5 };
    uint8_t *next = buffer_extend(buffer, NUMBER_SIZE_MAX);
    for (; number >= 0x80; number >>= 7)
        *next++ = (uint8_t)(number | 0x80);
    *next++ = (uint8_t)number;
    buffer->size = (size_t)(next - buffer->data);
}

void buffer_put_text(Buffer *buffer, const char *text) {
    buffer_put_number(buffer, (uint32_t)strlen(text));
    buffer_put(buffer, text, strlen(text));
}

void buffer_free(Buffer *buffer) {
    memory_free(buffer->data);
    *buffer = (Buffer){0};
}

static uint32_t fail(Cursor *cursor) {
    *cursor = (Cursor){.at = cursor->at, .failed = true};
    return 0;
}

Cursor cursor_take(Cursor *cursor, size_t size) {
    if (size > cursor->left) size = fail(cursor);
    const Cursor taken = {cursor->at, size, cursor->failed};
    cursor->at += size;
    cursor->left -= size;
    return taken;
}

uint32_t cursor_number(Cursor *cursor, uint32_t max) {
    uint32_t number = 0;
    for (unsigned shift = 0; shift < 32 && cursor->left > 0; shift += 7) {
        const uint32_t byte = *cursor->at++;
        cursor->left--;
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80) return number <= max ? number : fail(cursor);
    }
    return fail(cursor);
}

void cursor_text(Cursor *cursor, char *text, size_t capacity) {
    const Cursor bytes = cursor_take(cursor, cursor_number(cursor, (uint32_t)capacity - 1));
    *(char *)mempcpy(text, bytes.at, bytes.left) = '\0';
    if (!text_is_plain(text)) text[fail(cursor)] = '\0';
}
