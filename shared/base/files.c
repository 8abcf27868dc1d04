#include "shared/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

Path path_format(const char *format, ...) {
    Path path;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof path.text) path.text[0] = '\0';
    return path;
}

Path path_beside(const char *file, const char *name) {
    const char *slash = strrchr(file, '/');
    const int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - file) : 0;
    return path_format("%.*s%s", folder_length, file, name);
}

Path path_from_root(const char *path) {
    Path whole;
    return realpath(path, whole.text) ? whole : path_format("%s", path);
}

Path path_of_program(const char *name) {
    Path self = {0};
    if (readlink("/proc/self/exe", self.text, sizeof self.text - 1) < 0) return self;
    return path_beside(self.text, name);
}

Path path_of_content(const char *name) {
    const Path folder = path_of_program("../share/tickwarp");
    return path_format("%s/%s", folder.text, name);
}

Path path_of_user_folder(UserFolder folder) {
    static const struct {
        const char *variable, *under_home;
    } folders[] = {[FOLDER_CONFIG] = {"XDG_CONFIG_HOME", ".config"},
                   [FOLDER_DATA] = {"XDG_DATA_HOME", ".local/share"},
                   [FOLDER_CACHE] = {"XDG_CACHE_HOME", ".cache"},
                   [FOLDER_STATE] = {"XDG_STATE_HOME", ".local/state"}};
    const char *chosen = getenv(folders[folder].variable), *home = getenv("HOME");
    if (chosen && chosen[0] == '/') return path_format("%s/tickwarp", chosen);
    if (home && home[0] == '/')
        return path_format("%s/%s/tickwarp", home, folders[folder].under_home);
    return (Path){0};
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

static bool read_stream(FILE *file, size_t size_max, Bytes *out, Error *error) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0) return FAIL(error, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode)) return FAIL(error, "it is not a regular file");
    const size_t size = (size_t)status.st_size;
    if (size > size_max) return FAIL(error, "it is over the limit of %zu bytes", size_max);
    *out = bytes_alloc(size + 1);
    out->size = fread(out->data, 1, size, file);
    if (!ferror(file)) return true;
    error_format(error, "%s", strerror(errno));
    bytes_free(out);
    return false;
}

bool file_read(const char *path, size_t size_max, Bytes *out, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) return FAIL(error, "cannot read %s: %s", path, strerror(errno));
    const bool read = read_stream(file, size_max, out, error);
    fclose(file);
    return read || FAIL(error, "cannot read %s: %s", path, error->text);
}

void file_make_folders_above(const char *file) {
    Path path = path_format("%s", file);
    for (char *slash = path.text; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path.text, 0777);
        *slash = '/';
    }
}

static bool write_new(const char *path, const uint8_t *data, size_t size, WriteMode mode) {
    const int file =
        open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode == WRITE_SECRET ? 0600 : 0666);
    if (file < 0) return false;
    size_t done = 0;
    for (ssize_t count; done < size && (count = write(file, data + done, size - done)) > 0;)
        done += (size_t)count;
    const bool written = done == size && (mode == WRITE_REPLACE || fsync(file) == 0);
    return close(file) == 0 && written;
}

// A file's new name is part of its folder, which has to reach the disk too.
static bool sync_folder_of(const char *file) {
    const int folder = open(path_beside(file, ".").text, O_RDONLY | O_CLOEXEC);
    if (folder < 0) return false;
    const bool synced = fsync(folder) == 0;
    return close(folder) == 0 && synced;
}

bool file_write(const char *path, const void *data, size_t size, WriteMode mode, Error *error) {
    // Renaming would put a file in the place of a device or a pipe.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(error, "cannot write %s: it is not a regular file", path);
    file_make_folders_above(path);
    const Path draft = path_format("%s.%08x.part", path, randombytes_random());
    // Of two programs that make a secret at once, link() lets the first win, and both use that.
    const bool written = write_new(draft.text, data, size, mode) &&
                         (mode == WRITE_SECRET ? link(draft.text, path) == 0 || errno == EEXIST
                                               : rename(draft.text, path) == 0) &&
                         (mode != WRITE_DURABLE || sync_folder_of(path));
    if (!written) error_format(error, "cannot write %s: %s", path, strerror(errno));
    unlink(draft.text);
    return written;
}

static int lock_with(const char *path, int operation) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || flock(file, operation) == 0) return file;
    close(file);
    return -1;
}

int file_lock(const char *path) { return lock_with(path, LOCK_EX | LOCK_NB); }
int file_lock_waiting(const char *path) { return lock_with(path, LOCK_EX); }

void file_unlock(int lock) {
    if (lock >= 0) close(lock);
}
