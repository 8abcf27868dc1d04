#include "protocol/identity.h"

#include <sodium.h>
#include <string.h>

#include "shared/base/files.h"

// A key file is one line: this word, a space, and the Ed25519 seed in base64.
static const char FORMAT[] = "tickwarp-key-1 ";
enum { FORMAT_LENGTH = sizeof FORMAT - 1, BASE64 = sodium_base64_VARIANT_ORIGINAL };

Identity identity_generate(void) {
    Identity identity;
    crypto_sign_keypair(identity.public_key.bytes, identity.secret_key);
    return identity;
}

static bool create_file(const char *path, Error *error) {
    uint8_t seed[crypto_sign_SEEDBYTES];
    char line[FORMAT_LENGTH + sodium_base64_ENCODED_LEN(sizeof seed, BASE64)];
    randombytes_buf(seed, sizeof seed);
    sodium_bin2base64(mempcpy(line, FORMAT, FORMAT_LENGTH), sizeof line - FORMAT_LENGTH, seed,
                      sizeof seed, BASE64);
    line[sizeof line - 1] = '\n';
    return file_write(path, line, sizeof line, WRITE_SECRET, error);
}

bool identity_load(const char *path, Identity *identity, Error *error) {
    Bytes file;
    if (!file_exists(path) && !create_file(path, error)) return false;
    if (!file_read(path, 1024, &file, error)) return false;
    const char *key = strstr((const char *)file.data, FORMAT);
    uint8_t seed[crypto_sign_SEEDBYTES];
    size_t size = 0;
    const bool valid =
        key &&
        sodium_base642bin(seed, sizeof seed, key + FORMAT_LENGTH, strlen(key + FORMAT_LENGTH),
                          " \t\r\n", &size, NULL, BASE64) == 0 &&
        size == sizeof seed;
    bytes_free(&file);
    if (!valid) return FAIL(error, "%s is not a key: restore it, or delete it for a new one", path);
    crypto_sign_seed_keypair(identity->public_key.bytes, identity->secret_key, seed);
    return true;
}

bool public_key_equal(const PublicKey *a, const PublicKey *b) {
    return memcmp(a->bytes, b->bytes, KEY_SIZE) == 0;
}
