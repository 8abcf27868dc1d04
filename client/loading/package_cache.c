#include "client/loading/package_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { REMOVAL_STEP_SIZE = 2 << 20 };

static const char *const SUFFIXES[] = {[CACHE_WHOLE] = "", [CACHE_PARTIAL] = ".part"};

Path cache_folder_of_packages(const Path *folder) {
    return path_format("%s/packages", folder->text);
}

static Path path_in_cache(const Path *folder, const Hash *hash, CacheKind kind) {
    return path_format("%s/packages/%s%s", folder->text, hash_text(hash).text, SUFFIXES[kind]);
}

bool cache_parse_name(const char *name, Hash *hash, CacheKind *kind) {
    const size_t digits = strspn(name, "0123456789abcdef");
    *kind = name[digits] == '\0' ? CACHE_WHOLE : CACHE_PARTIAL;
    return digits == sizeof(HashText) - 1 && strcmp(name + digits, SUFFIXES[*kind]) == 0 &&
           sodium_hex2bin(hash->bytes, HASH_SIZE, name, digits, NULL, NULL, NULL) == 0;
}

// Only a regular file: a link could lead out of the cache, and a pipe would block.
static CacheFile open_file(const Path *path, CacheKind kind, int flags) {
    const int descriptor = open(path->text, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (descriptor < 0) return (CacheFile){0};
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        return (CacheFile){true, descriptor, kind, (size_t)status.st_size};
    close(descriptor);
    errno = EEXIST;
    return (CacheFile){0};
}

void cache_close(CacheFile *file) {
    if (file->open) close(file->descriptor);
    *file = (CacheFile){0};
}

CacheFile cache_open(const Path *folder, const Hash *hash, size_t size) {
    const Path whole = path_in_cache(folder, hash, CACHE_WHOLE);
    CacheFile file = open_file(&whole, CACHE_WHOLE, O_RDONLY);
    if (file.open && file.size == size) {
        futimens(file.descriptor, NULL); // Many systems keep no access times.
        return file;
    }
    cache_close(&file);
    const Path partial = path_in_cache(folder, hash, CACHE_PARTIAL);
    return open_file(&partial, CACHE_PARTIAL, O_RDONLY);
}

bool cache_read(const CacheFile *file, uint8_t *data, size_t offset, size_t size) {
    return pread(file->descriptor, data + offset, size, (off_t)offset) == (ssize_t)size;
}

static bool fail_from_errno(Error *error) { return FAIL(error, "%s", strerror(errno)); }

bool cache_claim(const Path *folder, const Hash *hash, CacheFile *file, Error *error) {
    const Path path = path_in_cache(folder, hash, CACHE_PARTIAL);
    if (!file_make_folders_above(path.text)) return fail_from_errno(error);
    *file = open_file(&path, CACHE_PARTIAL, O_WRONLY | O_CREAT);
    if (!file->open) return fail_from_errno(error);
    if (!file_lock_by_name(file->descriptor, path.text)) cache_close(file);
    return true;
}

bool cache_write(const CacheFile *file, const uint8_t *data, size_t offset, size_t size,
                 Error *error) {
    for (const size_t end = offset + size; offset < end;) {
        const ssize_t count = pwrite(file->descriptor, data + offset, end - offset, (off_t)offset);
        if (count <= 0) return fail_from_errno(error);
        offset += (size_t)count;
    }
    return true;
}

// Nothing is synced: a file that a power cut damages fails its hash, and is fetched again.
bool cache_commit(const Path *folder, const Hash *hash, CacheFile *file, size_t size,
                  Error *error) {
    const bool committed = (ftruncate(file->descriptor, (off_t)size) == 0 &&
                            rename(path_in_cache(folder, hash, CACHE_PARTIAL).text,
                                   path_in_cache(folder, hash, CACHE_WHOLE).text) == 0) ||
                           fail_from_errno(error);
    cache_close(file);
    return committed;
}

void cache_discard(const Path *folder, const Hash *hash, CacheFile *file) {
    if (file->open) unlink(path_in_cache(folder, hash, CACHE_PARTIAL).text);
    cache_close(file);
}

// A file with a second name, as in a backup made of hard links, is not ours to shorten.
static bool shorten(const CacheFile *file) {
    struct stat status;
    return file->size > REMOVAL_STEP_SIZE && fstat(file->descriptor, &status) == 0 &&
           status.st_nlink == 1 &&
           ftruncate(file->descriptor, (off_t)(file->size - REMOVAL_STEP_SIZE)) == 0;
}

bool cache_remove_some(const Path *folder, const Hash *hash, CacheKind kind) {
    const Path path = path_in_cache(folder, hash, kind);
    CacheFile file = open_file(&path, kind, O_WRONLY);
    const bool busy = file.open && !file_lock_by_name(file.descriptor, path.text);
    const bool shortened = file.open && !busy && shorten(&file);
    if (!busy && !shortened) unlink(path.text);
    cache_close(&file);
    return !shortened;
}
