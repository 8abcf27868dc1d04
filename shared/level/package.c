#include "shared/level/package.h"

#include <sodium.h>
#include <string.h>

#include "shared/base/text.h"

Hash hash_of(const uint8_t *data, size_t size) {
    Hash hash;
    crypto_generichash_blake2b(hash.bytes, sizeof hash.bytes, data, size, NULL, 0);
    return hash;
}

bool hash_equal(const Hash *a, const Hash *b) { return memcmp(a->bytes, b->bytes, HASH_SIZE) == 0; }

HashText hash_text(const Hash *hash) {
    HashText hex;
    sodium_bin2hex(hex.text, sizeof hex.text, hash->bytes, sizeof hash->bytes);
    return hex;
}

typedef union {
    Hasher stored;
    crypto_generichash_blake2b_state state;
} AlignedHasher;
_Static_assert(sizeof(AlignedHasher) == sizeof(Hasher), "a Hasher holds libsodium's state");

Hasher hasher_begin(void) {
    AlignedHasher aligned = {0};
    crypto_generichash_blake2b_init(&aligned.state, NULL, 0, HASH_SIZE);
    return aligned.stored;
}

void hasher_add(Hasher *hasher, const uint8_t *data, size_t size) {
    AlignedHasher aligned = {*hasher};
    crypto_generichash_blake2b_update(&aligned.state, data, size);
    *hasher = aligned.stored;
}

Hash hasher_result(const Hasher *hasher) {
    AlignedHasher aligned = {*hasher};
    Hash hash;
    crypto_generichash_blake2b_final(&aligned.state, hash.bytes, HASH_SIZE);
    return hash;
}

Package package_make(const char *name, Bytes bytes) {
    Package package = {.hash = hash_of(bytes.data, bytes.size), .bytes = bytes};
    text_copy(package.name, sizeof package.name, name);
    return package;
}

bool package_set_within_limits(const PackageSet *set, Error *error) {
    if (set->count < 1 || set->count > PACKAGES_MAX)
        return FAIL(error, "a map has 1 to %d packages, not %d", PACKAGES_MAX, set->count);
    size_t total_size = 0;
    for (uint16_t i = 0; i < set->count; i++) {
        const Package *package = &set->items[i];
        total_size += package->bytes.size;
        if (package->bytes.size > PACKAGE_SIZE_MAX)
            return FAIL(error, "package '%s' is over the limit of %d MiB", package->name,
                        PACKAGE_SIZE_MAX >> 20);
        if (total_size > PACKAGE_SET_SIZE_MAX)
            return FAIL(error, "the packages are over the limit of %d MiB in all",
                        PACKAGE_SET_SIZE_MAX >> 20);
    }
    return true;
}

size_t package_set_size(const PackageSet *set) {
    size_t size = 0;
    for (uint16_t i = 0; i < set->count; i++)
        size += set->items[i].bytes.size;
    return size;
}

PackageSet package_set_copy(const PackageSet *set) {
    const PackageSet copy = {set->count, NEW(Package, set->count)};
    for (uint16_t i = 0; i < copy.count; i++) {
        copy.items[i] = set->items[i];
        copy.items[i].bytes = bytes_copy(set->items[i].bytes.data, set->items[i].bytes.size);
    }
    return copy;
}

void package_set_free(PackageSet *set) {
    for (uint16_t i = 0; i < set->count; i++)
        bytes_free(&set->items[i].bytes);
    memory_free(set->items);
    *set = (PackageSet){0};
}
