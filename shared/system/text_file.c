#include "shared/system/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

#include "shared/base/text.h"

enum { FIRST_LINE_SIZE_MAX = 4096 };

static bool is_utf16(Bytes text) {
    return text.size >= 2 &&
           (memcmp(text.data, "\xff\xfe", 2) == 0 || memcmp(text.data, "\xfe\xff", 2) == 0);
}

// If iconv_open() failed, iconv() fails too, so one check covers both.
static bool convert_from_utf16(Bytes *text) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    size_t unread = text->size, room = 2 * text->size;
    Bytes converted = bytes_alloc(room + 1);
    char *in = (char *)text->data, *out = (char *)converted.data;
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    converted.size = (size_t)(out - (char *)converted.data);
    bytes_free(text);
    *text = converted;
    return unread == 0;
}

// Frees `text` if it fails.
static bool decode(const char *path, Bytes *text, Error *error) {
    if ((is_utf16(*text) && !convert_from_utf16(text)) || memchr(text->data, '\0', text->size)) {
        bytes_free(text);
        return FAIL(error, "%s is not UTF-8 text: save it as that", path);
    }
    const char *start = text_skip_mark((const char *)text->data);
    text->size = strlen(start);
    memmove(text->data, start, text->size + 1);
    return true;
}

bool text_file_read(const char *path, size_t size_max, Bytes *text, Error *error) {
    return file_read(path, size_max, text, error) && decode(path, text, error);
}

bool text_file_read_line(const char *path, char *line, size_t capacity, Error *error) {
    FILE *file = fopen(path, "re");
    if (!file) return FAIL(error, "cannot read %s: %s", path, strerror(errno));
    Bytes text = {bytes_alloc(FIRST_LINE_SIZE_MAX + 1).data, 0};
    for (int byte; text.size < FIRST_LINE_SIZE_MAX && (byte = getc(file)) != EOF;) {
        text.data[text.size++] = (uint8_t)byte;
        if (byte == '\n' && !is_utf16(text)) break;
    }
    fclose(file);
    if (!decode(path, &text, error)) return false;
    char *first = (char *)text.data;
    first[strcspn(first, "\r\n")] = '\0';
    const bool fits = text_copy(line, capacity, text_trim(first));
    bytes_free(&text);
    return fits || FAIL(error, "the first line of %s is over %zu bytes long", path, capacity - 1);
}
