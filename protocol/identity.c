#include "protocol/identity.h"

#include <sodium.h>
#include <string.h>

#include "shared/base/base64.h"
#include "shared/system/text_file.h"

// A key file is one line: this word, a space, and the Ed25519 seed in base64.
static const char FORMAT[] = "tickwarp-key-1 ";

static KeyText encode(const uint8_t bytes[KEY_SIZE]) {
    KeyText out;
    sodium_bin2base64(out.text, sizeof out.text, bytes, KEY_SIZE, sodium_base64_VARIANT_ORIGINAL);
    return out;
}

static bool decode(const char *text, uint8_t bytes[KEY_SIZE]) {
    size_t size = 0;
    return base64_decode(text, bytes, KEY_SIZE, &size) && size == KEY_SIZE;
}

KeyText public_key_text(const PublicKey *key) { return encode(key->bytes); }

bool public_key_parse(const char *text, PublicKey *key) { return decode(text, key->bytes); }

bool public_key_equal(const PublicKey *a, const PublicKey *b) {
    return memcmp(a->bytes, b->bytes, KEY_SIZE) == 0;
}

Identity identity_generate(void) {
    Identity identity;
    crypto_sign_keypair(identity.public_key.bytes, identity.secret_key);
    return identity;
}

static bool create_file(const char *path, Error *error) {
    uint8_t seed[KEY_SIZE];
    randombytes_buf(seed, sizeof seed);
    const Path line = path_format("%s%s\n", FORMAT, encode(seed).text);
    return file_write(path, line.text, strlen(line.text), WRITE_SECRET, error);
}

bool identity_load(const char *path, Identity *identity, Error *error) {
    Bytes file;
    if (file_is_missing(path) && !create_file(path, error)) return false;
    if (!text_file_read(path, 1024, &file, error)) return false;
    const char *line = strstr((const char *)file.data, FORMAT);
    uint8_t seed[KEY_SIZE];
    const bool valid = line && decode(line + strlen(FORMAT), seed);
    bytes_free(&file);
    if (!valid) return FAIL(error, "%s is not a key: restore it, or delete it for a new one", path);
    crypto_sign_seed_keypair(identity->public_key.bytes, identity->secret_key, seed);
    return true;
}
