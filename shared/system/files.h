// Files and folders.
#pragma once

#include "shared/base/error.h"
#include "shared/base/memory.h"

typedef struct {
    char text[4096];
} Path;

// Returns an empty path, which names no file, if the result would not fit.
Path path_format(const char *format, ...) PRINTF_LIKE(1);
// `name` as seen from the folder that holds `file`; an absolute name stays as it is.
Path path_beside(const char *file, const char *name);
Path path_from_home(const char *path); // With a leading ~ replaced, as a shell would.
// Absolute, with links resolved. Unchanged if the file does not exist.
Path path_from_root(const char *path);
Path path_of_program(const char *name); // A program that sits beside this one.
// Runs the version that is running, even after an upgrade has replaced its file.
#define PATH_OF_THIS_PROGRAM "/proc/self/exe"
Path path_of_content(const char *name); // A file of the engine's own, from content/.
// A file from games/GAME/content/, such as "maps/x.tmx".
Path path_of_game_content(const char *game, const char *name);

typedef enum { FOLDER_CONFIG, FOLDER_DATA, FOLDER_CACHE, FOLDER_STATE } UserFolder;
Path path_of_user_folder(UserFolder folder); // tickwarp/ in that XDG folder; empty with no home.

// Finds the file whose path equals `path` if the case of the last `tail_length` letters is ignored.
// Returns `path` itself unless exactly one file matches.
Path path_ignoring_case(const char *path, size_t tail_length);

// A value that changes whenever a file is edited or replaced. All zeros if there is no file.
typedef struct {
    uint64_t id, size, modified_ns;
} FileVersion;

FileVersion file_version(const char *path);
bool file_is_regular(const char *path);
bool file_exists(const char *path);
// True only if the file is known not to exist. A dangling link, or a name in a folder that cannot
// be searched, is not missing: an unreadable key, ban list or password must cause an error.
bool file_is_missing(const char *path);
// The bytes are followed by a NUL that `size` does not count.
bool file_read(const char *path, size_t size_max, Bytes *out, Error *error);

// A failure of these leaves its cause in errno. Folders that are made for a file under
// path_of_user_folder() are private (0700), as the XDG specification asks.
bool file_remove(const char *path);
bool file_link(const char *path, const char *second_path); // A hard link.
bool file_make_folders_above(const char *file);
size_t file_put(int file, const void *data, size_t size); // Returns how much was written.

typedef enum {
    WRITE_REPLACE, // Not synced to disk: for files that can be made again.
    WRITE_DURABLE, // Replaces the file, and syncs it to disk.
    WRITE_SECRET,  // Private (0600) and synced to disk. An existing file is kept.
} WriteMode;
// Writes atomically. Makes the folders on the way. A link stays a link, a file keeps its owner
// and permissions, and one that is read-only is refused.
bool file_write(const char *name, const void *data, size_t size, WriteMode mode, Error *error);

// Holds a lock until file_unlock() or the end of the process. Returns -1 if another holds it.
int file_lock(const char *path);
// Waits until no other program is editing the file, which need not exist. Hold the lock from
// reading the file until it is written, so that neither program's change is lost.
int file_lock_for_edit(const char *path);
// Locks an open file. False if another holds it, or has renamed or removed it since it was opened.
bool file_lock_by_name(int file, const char *path);
// Locks one byte of a file, which it makes if need be. Returns -1 if another holds that byte.
int file_lock_byte(const char *path, int64_t offset);
bool file_byte_is_locked(const char *path, int64_t offset);
void file_unlock(int lock);
