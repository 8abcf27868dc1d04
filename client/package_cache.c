#include "client/package_cache.h"

static Path path_in_cache(const Path *folder, const Package *package) {
    return path_format("%s/packages/%s", folder->text, hash_text(&package->hash).text);
}

bool package_is_intact(const Package *package) {
    const Hash actual = hash_of(package->bytes.data, package->bytes.size);
    return hash_equal(&actual, &package->hash);
}

bool package_cache_read(const Path *folder, Package *package) {
    Error error;
    if (folder->text[0] == '\0' ||
        !file_read(path_in_cache(folder, package).text, PACKAGE_SIZE_MAX, &package->bytes, &error))
        return false;
    if (package_is_intact(package)) return true;
    bytes_free(&package->bytes);
    return false;
}

bool package_cache_write(const Path *folder, const Package *package, Error *error) {
    return folder->text[0] == '\0' ||
           file_write(path_in_cache(folder, package).text, package->bytes.data, package->bytes.size,
                      WRITE_REPLACE, error);
}
