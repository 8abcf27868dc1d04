#include "shared/system/files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEMP_FILES_MAX = 1024 }; // Temporary files in one folder at once.
enum { ALL_PERMISSIONS = S_IRWXU | S_IRWXG | S_IRWXO };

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

Path path_from_home(const char *path) {
    const char *home = getenv("HOME");
    const bool marked = home && path[0] == '~' && (path[1] == '/' || path[1] == '\0');
    return path_format("%s%s", marked ? home : "", path + marked);
}

Path path_from_root(const char *path) {
    Path whole;
    return realpath(path, whole.text) ? whole : path_format("%s", path);
}

Path path_of_program(const char *name) {
    Path self = {0};
    if (readlink(PATH_OF_THIS_PROGRAM, self.text, sizeof self.text - 1) < 0) return self;
    return path_beside(self.text, name);
}

Path path_of_content(const char *name) {
    const Path folder = path_of_program("../share/tickwarp");
    return path_format("%s/%s", folder.text, name);
}

Path path_of_game_content(const char *game, const char *name) {
    return path_of_content(path_format("games/%s/%s", game, name).text);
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

// A pattern for glob() that matches `path`, with its letters from `loose` on in either case.
static Bytes pattern_for(const char *path, const char *loose) {
    const Bytes pattern = bytes_alloc(4 * strlen(path) + 1);
    uint8_t *out = pattern.data;
    for (const char *at = path; *at; at++) {
        const uint8_t byte = (uint8_t)*at;
        if (at >= loose && isalpha(byte)) {
            const uint8_t either[] = {'[', (uint8_t)tolower(byte), (uint8_t)toupper(byte), ']'};
            out = mempcpy(out, either, sizeof either);
            continue;
        }
        if (strchr("\\*?[", byte)) *out++ = '\\';
        *out++ = byte;
    }
    return pattern;
}

Path path_ignoring_case(const char *path, size_t tail_length) {
    Bytes pattern = pattern_for(path, strchr(path, '\0') - tail_length);
    glob_t found = {0};
    const bool unique =
        glob((const char *)pattern.data, 0, NULL, &found) == 0 && found.gl_pathc == 1;
    const Path match = path_format("%s", unique ? found.gl_pathv[0] : path);
    globfree(&found);
    bytes_free(&pattern);
    return match;
}

FileVersion file_version(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (FileVersion){0};
    return (FileVersion){status.st_ino, (uint64_t)status.st_size,
                         (uint64_t)status.st_mtim.tv_sec * 1000000000 +
                             (uint64_t)status.st_mtim.tv_nsec};
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_missing(const char *path) {
    if (lstat(path, &(struct stat){0}) == 0) return false;
    return errno == ENOENT || errno == ENOTDIR || !file_exists(path_beside(path, "").text);
}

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

static const char *reason_for(const char *path) {
    return errno == ENOENT && !file_is_missing(path) ? "it is a link to nothing" : strerror(errno);
}

bool file_read(const char *path, size_t size_max, Bytes *out, Error *error) {
    // Without O_NONBLOCK, opening a FIFO waits for a writer.
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (!file) return FAIL(error, "cannot read %s: %s", path, reason_for(path));
    const bool read = read_stream(file, size_max, out, error);
    fclose(file);
    return read || FAIL(error, "cannot read %s: %s", path, error->text);
}

static bool is_in_user_folder(const char *file) {
    for (UserFolder kind = FOLDER_CONFIG; kind <= FOLDER_STATE; kind++) {
        const Path folder = path_of_user_folder(kind);
        const size_t length = strlen(folder.text);
        if (length > 0 && strncmp(file, folder.text, length) == 0 && file[length] == '/')
            return true;
    }
    return false;
}

bool file_make_folders_above(const char *file) {
    const mode_t mode = is_in_user_folder(file) ? S_IRWXU : ALL_PERMISSIONS;
    Path path = path_format("%s", file);
    for (char *slash = path.text; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!file_exists(path.text) && mkdir(path.text, mode) != 0 && errno != EEXIST) return false;
        *slash = '/';
    }
    return true;
}

bool file_lock_by_name(int file, const char *path) {
    struct stat held, named;
    return flock(file, LOCK_EX | LOCK_NB) == 0 && fstat(file, &held) == 0 &&
           lstat(path, &named) == 0 && held.st_ino == named.st_ino;
}

// An unlocked temporary file was left by a program that was killed.
static void remove_if_abandoned(const char *temp) {
    const int file = open(temp, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return;
    if (file_lock_by_name(file, temp)) unlink(temp);
    close(file);
}

// Uses the lowest free number, so that each write finds and removes abandoned temporary files.
static int open_temp_file(const char *path, mode_t permissions, Path *temp) {
    for (int number = 1; number <= TEMP_FILES_MAX; number++) {
        *temp = path_beside(path, path_format(".tickwarp-%d.part", number).text);
        remove_if_abandoned(temp->text);
        const int file = open(temp->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
        if (file < 0 ? errno != EEXIST : file_lock_by_name(file, temp->text)) return file;
        if (file >= 0) close(file);
    }
    return -1;
}

bool file_remove(const char *path) { return unlink(path) == 0; }

bool file_link(const char *path, const char *second_path) { return link(path, second_path) == 0; }

size_t file_put(int file, const void *data, size_t size) {
    size_t done = 0;
    for (ssize_t count; done < size; done += (size_t)count)
        if ((count = write(file, (const char *)data + done, size - done)) <= 0) break;
    return done;
}

// Gives a new file the old one's owner and permissions, as far as the user and the disk allow.
static void inherit(int file, const struct stat *old) {
    if (fchown(file, old->st_uid, old->st_gid) != 0 && fchown(file, (uid_t)-1, old->st_gid) != 0)
        fchmod(file, old->st_mode & (S_IRWXU | S_IRWXO));
    else
        fchmod(file, old->st_mode & ALL_PERMISSIONS);
}

// A rename is durable only once the file's folder has been synced too.
static bool sync_folder_of(const char *file) {
    const int folder = open(path_beside(file, ".").text, O_RDONLY | O_CLOEXEC);
    if (folder < 0) return false;
    const bool synced = fsync(folder) == 0;
    return close(folder) == 0 && synced;
}

// `old` is the file that it replaces, or NULL. A failure leaves its cause in errno.
static bool write_by_rename(const char *path, const struct stat *old, const void *data, size_t size,
                            WriteMode mode) {
    Path temp;
    const int file = open_temp_file(path, old || mode == WRITE_SECRET ? 0600 : 0666, &temp);
    if (file < 0) return false;
    if (old) inherit(file, old);
    // NFS reports write errors on close(). A duplicate is closed, so that the lock is kept.
    const bool whole = file_put(file, data, size) == size &&
                       (mode == WRITE_REPLACE ? close(dup(file)) : fsync(file)) == 0;
    // If two programs create a secret at once, the first link() wins and both use its file.
    const bool placed =
        whole && (mode == WRITE_SECRET ? link(temp.text, path) == 0 || errno == EEXIST
                                       : rename(temp.text, path) == 0);
    const int cause = errno;
    if (!placed || mode == WRITE_SECRET) unlink(temp.text);
    close(file);
    errno = cause;
    return placed && (mode == WRITE_REPLACE || sync_folder_of(path));
}

bool file_write(const char *name, const void *data, size_t size, WriteMode mode, Error *error) {
    const Path given = path_from_home(name);
    const char *path = given.text;
    struct stat old;
    bool written;
    if (mode == WRITE_SECRET || file_is_missing(path)) {
        written = file_make_folders_above(path) && write_by_rename(path, NULL, data, size, mode);
    } else {
        const bool found = stat(path, &old) == 0;
        // Renaming would put a file in the place of a device or a pipe.
        if (found && !S_ISREG(old.st_mode))
            return FAIL(error, "cannot write %s: it is not a regular file", path);
        written = found && access(path, W_OK) == 0 &&
                  write_by_rename(path_from_root(path).text, &old, data, size, mode);
    }
    return written || FAIL(error, "cannot write %s: %s", path, reason_for(path));
}

// Some network file systems cannot lock a file that is open for reading. No other program can hold
// the lock there either, so that failure counts as success.
static int lock_with(const char *path, int operation) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || flock(file, operation) == 0 || errno != EWOULDBLOCK) return file;
    close(file);
    return -1;
}

int file_lock(const char *path) { return lock_with(path, LOCK_EX | LOCK_NB); }

// The lock is on the file's folder, since file_write() replaces the file itself.
int file_lock_for_edit(const char *path) {
    if (*path == '\0' || !file_make_folders_above(path)) return -1;
    return lock_with(path_beside(path_from_root(path).text, ".").text, LOCK_EX);
}

void file_unlock(int lock) {
    if (lock >= 0) close(lock);
}

static struct flock byte_of(int64_t offset) {
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
}

int file_lock_byte(const char *path, int64_t offset) {
    file_make_folders_above(path);
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct flock byte = byte_of(offset);
    if (file < 0 || fcntl(file, F_OFD_SETLK, &byte) == 0) return file;
    close(file);
    return -1;
}

bool file_byte_is_locked(const char *path, int64_t offset) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    struct flock byte = byte_of(offset);
    const bool claimed = fcntl(file, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
    close(file);
    return claimed;
}
