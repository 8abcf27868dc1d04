// Lists the names in a folder, one at a time and in no particular order.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Folder Folder;

typedef struct {
    bool regular; // False for a folder, a link or a pipe, and if there is no such file.
    uint64_t size;
    int64_t modified_us; // Since 1970.
} FileStatus;

Folder *folder_open(const char *path); // NULL if it cannot be read.
// The next name, valid until the next call, or NULL after the last. `folder` may be NULL.
const char *folder_next(Folder *folder);
// `name` is relative to the folder. A link is not followed.
FileStatus folder_file_status(Folder *folder, const char *name);
void folder_close(Folder *folder);    // `folder` may be NULL.
bool folder_remove(const char *path); // Only an empty one.

bool folder_is_readable(const char *path); // If not, errno says why.
