// A package is one compressed piece of a cooked map, known by the hash of its bytes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/base/memory.h"

enum {
    HASH_SIZE = 32,
    PACKAGE_NAME_SIZE = 64,
    PACKAGES_MAX = 1024,
    PACKAGE_SIZE_MAX = 128 << 20,
    PACKAGE_SET_SIZE_MAX = 512 << 20,
};

typedef struct {
    uint8_t bytes[HASH_SIZE];
} Hash;

typedef struct {
    char text[2 * HASH_SIZE + 1];
} HashText;

Hash hash_of(const uint8_t *data, size_t size);
bool hash_equal(const Hash *a, const Hash *b);
HashText hash_text(const Hash *hash);

// Computes hash_of() incrementally.
typedef struct {
    // Plain bytes, because libsodium's type needs more alignment than malloc gives.
    uint8_t state[384];
} Hasher;

Hasher hasher_begin(void);
void hasher_add(Hasher *hasher, const uint8_t *data, size_t size);
Hash hasher_result(const Hasher *hasher);

typedef struct {
    char name[PACKAGE_NAME_SIZE]; // Plain text for people, never a path.
    Hash hash;
    Bytes bytes;
} Package;

// The level's package comes first and lists the hashes of the rest, so its hash identifies the map.
typedef struct {
    uint16_t count;
    Package *items;
} PackageSet;

typedef enum { LOAD_RUNNING, LOAD_DONE, LOAD_FAILED } LoadState;

// Takes over `bytes`, and hashes them.
Package package_make(const char *name, Bytes bytes);
bool package_set_within_limits(const PackageSet *set, Error *error);
size_t package_set_size(const PackageSet *set); // Of all its packages, in bytes.
PackageSet package_set_copy(const PackageSet *set);
void package_set_free(PackageSet *set);
