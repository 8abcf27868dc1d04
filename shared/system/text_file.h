// Text files as editors save them: UTF-8 with or without a byte-order mark, or UTF-16 with one.
#pragma once

#include "shared/system/files.h"

// Gives UTF-8 with no mark and no NUL in it, followed by a NUL that `size` does not count.
bool text_file_read(const char *path, size_t size_max, Bytes *text, Error *error);
// Reads only the first line, trimmed. The file may be a pipe or a terminal.
bool text_file_read_line(const char *path, char *line, size_t capacity, Error *error);
