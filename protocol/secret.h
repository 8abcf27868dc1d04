// Turns a password or an admin secret into a key. The derivation is slow on purpose, so that
// whoever is sent a proof of the key can test only a few guesses a second against it.
#pragma once

#include "protocol/identity.h"

// Marks a secret that a program drew at random. Nobody can guess one, so it is only hashed.
#define RANDOM_SECRET_PREFIX "tickwarp-random-1:"

typedef struct {
    char text[sizeof RANDOM_SECRET_PREFIX + sizeof(KeyText)];
} RandomSecret;

RandomSecret secret_generate(void);

typedef struct {
    bool present; // False if the secret was empty.
    uint8_t bytes[KEY_SIZE];
} SecretKey;

// Argon2id, salted by the server's key. It blocks for about 0.1 s and needs 64 MiB, unless the
// secret is empty or random. It fails only for lack of memory.
bool secret_derive(const char *secret, const PublicKey *server, SecretKey *key, Error *error);

enum { SECRET_CACHE_SIZE = 32 };

// The keys that a client has derived. All zeros is an empty cache.
typedef struct {
    uint32_t derived_count; // Ever. A new key replaces the oldest.
    struct {
        uint8_t id[KEY_SIZE]; // A hash of the secret and the server's key.
        SecretKey key;
    } entries[SECRET_CACHE_SIZE];
} SecretCache;

// As secret_derive(), but derives only once for each secret and server key.
bool secret_cache_get(SecretCache *cache, const char *secret, const PublicKey *server,
                      SecretKey *key, Error *error);
