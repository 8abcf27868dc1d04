// Checks, trims and parses text that users type.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"

// Whether it is UTF-8 with no control characters, and so cannot forge a line or move a cursor.
bool text_is_plain(const char *text);
// Replaces whatever is not plain with question marks.
void text_make_plain(char *text);
// Copies as much as fits, in whole characters. Returns whether all of it did.
bool text_copy(char *out, size_t capacity, const char *text);
// The length in bytes of the blanks that `text` starts with. A blank is a tab or any Unicode space,
// such as the no-break space in text that was copied from a web page.
size_t text_span_blanks(const char *text);
// Replaces each Unicode space with an ASCII one, in place.
void text_make_spaces_ascii(char *text);
// Cuts blanks and line ends from both ends, in place.
char *text_trim(char *text);
// Trims as text_trim() does, and then removes a pair of enclosing double quotes.
char *text_unquote(char *text);
// Takes the next line off `unread`, without its indent or its end (LF, CRLF or CR). Returns whether
// all of it fitted.
bool text_take_line(const char **unread, char *line, size_t capacity);
const char *text_skip_mark(const char *text); // Skips a UTF-8 byte-order mark.
// Removes and returns the next non-blank item of a comma-separated list, trimmed. Returns NULL at
// the end of the list.
char *text_next_item(char **list);

bool text_parse_switch(const char *text, bool *value, Error *error); // on, off, yes, true, 0 ...
bool text_parse_integer(const char *text, int64_t min, int64_t max, int64_t *value, Error *error);
// 250ms, 5s, 1.5m, 2h; also 500us and a bare 0.
bool text_parse_time(const char *text, int64_t *time_us, Error *error);
