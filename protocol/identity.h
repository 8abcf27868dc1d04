// A long-lived signing key that identifies a server or a player.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"

enum { KEY_SIZE = 32, SIGNATURE_SIZE = 64 };

typedef struct {
    uint8_t bytes[KEY_SIZE];
} PublicKey;

typedef struct {
    uint8_t bytes[SIGNATURE_SIZE];
} Signature;

// Shows that a secret is known without giving it away, and is good for one connection.
typedef struct {
    uint8_t bytes[KEY_SIZE];
} SecretProof;

typedef struct {
    PublicKey public_key;
    uint8_t secret_key[2 * KEY_SIZE];
} Identity;

Identity identity_generate(void);
// Creates the file if it is missing. A damaged file is refused and left as it is.
bool identity_load(const char *path, Identity *identity, Error *error);
bool public_key_equal(const PublicKey *a, const PublicKey *b);

typedef struct {
    char text[45]; // Base64.
} KeyText;

KeyText public_key_text(const PublicKey *key);
bool public_key_parse(const char *text, PublicKey *key);
