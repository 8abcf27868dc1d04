#include "shared/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

// Returns the length of the first character of `text`, or 0 if it is empty or is not UTF-8.
static size_t decode_character(const char *text, utf8proc_int32_t *code) {
    const utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), code);
    return size > 0 ? (size_t)size : 0;
}

// The length of the plain character at the start of `text`, or 0.
static size_t plain_character_size(const char *text) {
    utf8proc_int32_t code;
    const size_t size = decode_character(text, &code);
    if (size == 0) return 0;
    const utf8proc_category_t category = utf8proc_category(code);
    const bool control = category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
                         category == UTF8PROC_CATEGORY_ZP;
    // Bidirectional overrides and isolates change the direction of the rest of the line.
    const bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || reorders ? 0 : size;
}

static size_t plain_prefix_size(const char *text) {
    size_t total = 0;
    for (size_t size; (size = plain_character_size(text + total)) > 0;)
        total += size;
    return total;
}

bool text_is_plain(const char *text) { return text[plain_prefix_size(text)] == '\0'; }

void text_make_plain(char *text) {
    while (*(text += plain_prefix_size(text)) != '\0')
        *text = '?';
}

bool text_copy(char *out, size_t capacity, const char *text) {
    size_t size = strnlen(text, capacity - 1);
    while (size > 0 && ((unsigned char)text[size] & 0xc0) == 0x80)
        size--;
    const bool whole = text[size] == '\0';
    memmove(out, text, size);
    out[size] = '\0';
    return whole;
}

// The length of the blank at the start of `text`, or 0.
static size_t blank_size(const char *text) {
    utf8proc_int32_t code;
    const size_t size = decode_character(text, &code);
    const bool blank = size > 0 && (code == '\t' || code == '\v' || code == '\f' ||
                                    utf8proc_category(code) == UTF8PROC_CATEGORY_ZS);
    return blank ? size : 0;
}

size_t text_span_blanks(const char *text) {
    size_t total = 0;
    for (size_t size; (size = blank_size(text + total)) > 0;)
        total += size;
    return total;
}

void text_make_spaces_ascii(char *text) {
    char *out = text;
    while (*text != '\0') {
        const size_t size = blank_size(text);
        *out++ = (char)(size > 1 ? ' ' : *text);
        text += MAX(size, 1);
    }
    *out = '\0';
}

static size_t white_space_size(const char *text) {
    return *text == '\r' || *text == '\n' ? 1 : blank_size(text);
}

char *text_trim(char *text) {
    for (size_t size; (size = white_space_size(text)) > 0;)
        text += size;
    char *end = text;
    for (char *at = text; *at != '\0';) {
        const size_t size = white_space_size(at);
        at += MAX(size, 1);
        if (size == 0) end = at;
    }
    *end = '\0';
    return text;
}

bool text_take_line(const char **unread, char *line, size_t capacity) {
    const char *start = *unread + text_span_blanks(*unread);
    const size_t length = strcspn(start, "\r\n");
    *unread = start + length + (start[length] == '\r');
    *unread += **unread == '\n';
    text_copy(line, MIN(length + 1, capacity), start);
    return length < capacity;
}

const char *text_skip_mark(const char *text) {
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

char *text_next_item(char **list) {
    while (*list) {
        char *item = text_trim(strsep(list, ","));
        if (*item != '\0') return item;
    }
    return NULL;
}

char *text_unquote(char *text) {
    text = text_trim(text);
    const size_t length = strlen(text);
    if (length < 2 || text[0] != '"' || text[length - 1] != '"') return text;
    text[length - 1] = '\0';
    return text + 1;
}

bool text_parse_switch(const char *text, bool *value, Error *error) {
    static const char *const words[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) != 0) continue;
        *value = i % 2 == 1;
        return true;
    }
    return FAIL(error, "'%s' is neither on nor off", text);
}

bool text_parse_integer(const char *text, int64_t min, int64_t max, int64_t *value, Error *error) {
    char *end;
    errno = 0;
    const int64_t parsed = strtoll(text, &end, 10);
    if (end == text || *end != '\0' || errno != 0 || parsed < min || parsed > max)
        return FAIL(error, "'%s' is not a whole number from %" PRId64 " to %" PRId64, text, min,
                    max);
    *value = parsed;
    return true;
}

bool text_parse_time(const char *text, int64_t *time_us, Error *error) {
    static const struct {
        const char *name;
        int64_t length_us;
    } units[] = {{"us", 1},
                 {"ms", MILLISECOND_US},
                 {"s", SECOND_US},
                 {"m", MINUTE_US},
                 {"h", 60 * MINUTE_US}};
    char *unit;
    const double amount = strtod(text, &unit);
    const bool is_number = unit != text && amount >= 0 && amount <= 1e8;
    unit += text_span_blanks(unit);
    for (size_t i = 0; is_number && i < COUNT_OF(units); i++) {
        if (strcasecmp(unit, units[i].name) != 0 && !(amount == 0 && *unit == '\0')) continue;
        *time_us = llround(amount * (double)units[i].length_us);
        return true;
    }
    return FAIL(error, "'%s' is not a time such as 250ms, 5s or 10m", text);
}
