#include "client/loading/package_cache.h"

#include <errno.h>
#include <sodium.h>
#include <string.h>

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

OpenFile cache_open(const Path *folder, const Hash *hash, size_t size, CacheKind *kind) {
    *kind = CACHE_WHOLE;
    OpenFile file = open_file(path_in_cache(folder, hash, *kind).text, OPEN_TO_READ);
    if (file.open && file.size == size) {
        open_file_touch(&file); // Records the use, since many systems keep no access times.
        return file;
    }
    open_file_close(&file);
    *kind = CACHE_PARTIAL;
    return open_file(path_in_cache(folder, hash, *kind).text, OPEN_TO_READ);
}

static bool fail_from_errno(Error *error) { return FAIL(error, "%s", strerror(errno)); }

bool cache_claim(const Path *folder, const Hash *hash, OpenFile *file, Error *error) {
    const Path path = path_in_cache(folder, hash, CACHE_PARTIAL);
    if (!file_make_folders_above(path.text)) return fail_from_errno(error);
    *file = open_file(path.text, OPEN_OR_CREATE_TO_WRITE);
    if (!file->open) return fail_from_errno(error);
    if (!file_lock_by_name(file->descriptor, path.text)) open_file_close(file);
    return true;
}

bool cache_write(const OpenFile *file, const uint8_t *data, size_t offset, size_t size,
                 Error *error) {
    return open_file_write(file, data, offset, size) || fail_from_errno(error);
}

// Nothing is synced: a file that a power cut damages fails its hash, and is fetched again.
bool cache_commit(const Path *folder, const Hash *hash, OpenFile *file, size_t size, Error *error) {
    const bool committed = (open_file_resize(file, size) &&
                            rename(path_in_cache(folder, hash, CACHE_PARTIAL).text,
                                   path_in_cache(folder, hash, CACHE_WHOLE).text) == 0) ||
                           fail_from_errno(error);
    open_file_close(file);
    return committed;
}

void cache_discard(const Path *folder, const Hash *hash, OpenFile *file) {
    if (file->open) file_remove(path_in_cache(folder, hash, CACHE_PARTIAL).text);
    open_file_close(file);
}

// A file with another hard link, as in a backup, is not truncated, since that would damage the
// backup.
static bool shorten(const OpenFile *file) {
    return file->size > REMOVAL_STEP_SIZE && !file->has_other_name &&
           open_file_resize(file, file->size - REMOVAL_STEP_SIZE);
}

bool cache_remove_some(const Path *folder, const Hash *hash, CacheKind kind) {
    const Path path = path_in_cache(folder, hash, kind);
    OpenFile file = open_file(path.text, OPEN_TO_WRITE);
    const bool busy = file.open && !file_lock_by_name(file.descriptor, path.text);
    const bool shortened = file.open && !busy && shorten(&file);
    if (!busy && !shortened) file_remove(path.text);
    open_file_close(&file);
    return !shortened;
}
