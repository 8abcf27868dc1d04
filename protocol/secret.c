#include "protocol/secret.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "shared/base/util.h"

// Both ends must agree on these, so a change needs a new PROTOCOL_VERSION.
enum { ARGON2_PASSES = 2, ARGON2_MEMORY_BYTES = 64 << 20 };

RandomSecret secret_generate(void) {
    PublicKey random;
    randombytes_buf(&random, sizeof random);
    RandomSecret secret;
    snprintf(secret.text, sizeof secret.text, RANDOM_SECRET_PREFIX "%s",
             public_key_text(&random).text);
    return secret;
}

static void hash_secret(const char *secret, const PublicKey *server, uint8_t hash[KEY_SIZE]) {
    crypto_generichash(hash, KEY_SIZE, (const uint8_t *)secret, strlen(secret), server->bytes,
                       KEY_SIZE);
}

bool secret_derive(const char *secret, const PublicKey *server, SecretKey *key, Error *error) {
    *key = (SecretKey){0};
    if (*secret == '\0') return true;
    uint8_t salt[crypto_pwhash_SALTBYTES];
    crypto_generichash(salt, sizeof salt, server->bytes, KEY_SIZE, NULL, 0);
    if (strncmp(secret, RANDOM_SECRET_PREFIX, strlen(RANDOM_SECRET_PREFIX)) == 0)
        hash_secret(secret, server, key->bytes);
    else if (crypto_pwhash(key->bytes, KEY_SIZE, secret, strlen(secret), salt, ARGON2_PASSES,
                           ARGON2_MEMORY_BYTES, crypto_pwhash_ALG_ARGON2ID13) != 0)
        return FAIL(error, "out of memory: hashing a password or an admin secret takes %d MiB",
                    ARGON2_MEMORY_BYTES >> 20);
    key->present = true;
    return true;
}

bool secret_cache_get(SecretCache *cache, const char *secret, const PublicKey *server,
                      SecretKey *key, Error *error) {
    uint8_t id[KEY_SIZE];
    hash_secret(secret, server, id);
    for (uint32_t i = 0; i < MIN(cache->derived_count, SECRET_CACHE_SIZE); i++) {
        if (memcmp(cache->entries[i].id, id, sizeof id) != 0) continue;
        *key = cache->entries[i].key;
        return true;
    }
    if (!secret_derive(secret, server, key, error)) return false;
    if (!key->present) return true;
    const uint32_t slot = cache->derived_count++ % SECRET_CACHE_SIZE;
    memcpy(cache->entries[slot].id, id, sizeof id);
    cache->entries[slot].key = *key;
    return true;
}
