// A regular file that is kept open, to be read or written in pieces. A failure leaves its cause in
// errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// All zeros is closed.
typedef struct {
    bool open;
    int descriptor;
    size_t size;         // When it was opened.
    bool has_other_name; // A hard link.
} OpenFile;

typedef enum { OPEN_TO_READ, OPEN_TO_WRITE, OPEN_OR_CREATE_TO_WRITE, OPEN_NEW_TO_WRITE } OpenMode;

// Refuses a link, which could lead anywhere, and a pipe, which would block.
OpenFile open_file(const char *path, OpenMode mode);
void open_file_close(OpenFile *file);
// These two copy a range between the file and `data`, which is an image of the whole file.
bool open_file_read(const OpenFile *file, uint8_t *data, size_t offset, size_t size);
bool open_file_write(const OpenFile *file, const uint8_t *data, size_t offset, size_t size);
// Reads into the start of `data`.
bool open_file_read_at(const OpenFile *file, uint64_t offset, void *data, size_t size);
bool open_file_resize(const OpenFile *file, size_t size);
void open_file_touch(const OpenFile *file); // Sets its time of modification to now.
