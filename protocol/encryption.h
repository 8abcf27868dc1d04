// Packet encryption: fresh keys for each connection, then ChaCha20-Poly1305 with a counter for each
// direction. A packet is the counter's low 23 bits, the ciphertext and the tag.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/identity.h"
#include "protocol/secret.h"

enum { ENCRYPTION_OVERHEAD = 3 + 16, REPLAY_WINDOW = 1024 };
enum { CLEARTEXT_MARK = 0xff }; // Starts each cleartext packet, and never an encrypted one.

typedef enum { END_CLIENT, END_SERVER } End;

typedef struct {
    End end;
    bool agreed;
    PublicKey exchange_keys[2]; // By End.
    PublicKey server_identity;  // Each end sets it before the client proves anything.
    uint8_t exchange_secret[KEY_SIZE], send_key[KEY_SIZE], receive_key[KEY_SIZE];
    uint64_t sent_count;
    uint64_t next_counter; // One past the highest counter that was decrypted.
    uint64_t received[REPLAY_WINDOW / 64];
} Encryption;

void encryption_begin(Encryption *encryption, End end);
bool encryption_agree(Encryption *encryption, const PublicKey *other_key);

// A proof signs the version, both exchange keys and the server's identity. It is therefore useless
// on another connection, and a server cannot relay it to a second server.
Signature encryption_prove(const Encryption *encryption, const Identity *identity);
bool encryption_check_proof(const Encryption *encryption, const PublicKey *identity,
                            const Signature *proof);

SecretProof encryption_prove_secret(const Encryption *encryption, const SecretKey *secret);
// False for every proof if the secret is not present.
bool encryption_check_secret(const Encryption *encryption, const SecretKey *secret,
                             const SecretProof *proof);

size_t encryption_encrypt(Encryption *encryption, const uint8_t *plain, size_t size,
                          uint8_t *packet);

typedef enum { DECRYPT_OK, DECRYPT_REPEATED, DECRYPT_BROKEN } DecryptResult;
DecryptResult encryption_decrypt(Encryption *encryption, const uint8_t *packet, size_t size,
                                 uint8_t *plain);

// Packet loss over the last REPLAY_WINDOW packets, from gaps in the counters. Outages do not count.
typedef struct {
    uint8_t percent, longest_run;
} Loss;
Loss encryption_loss(const Encryption *encryption);
