#include "protocol/encryption.h"

#include <sodium.h>
#include <string.h>

#include "protocol/message.h"

enum { COUNTER_SIZE = 3, COUNTER_SPAN = 1 << 23 };
enum { REORDER_PACKETS = 16, OUTAGE_PACKETS = 30 };

void encryption_begin(Encryption *encryption, End end) {
    *encryption = (Encryption){.end = end};
    crypto_kx_keypair(encryption->exchange_keys[end].bytes, encryption->exchange_secret);
}

bool encryption_agree(Encryption *encryption, const PublicKey *other_key) {
    encryption->exchange_keys[!encryption->end] = *other_key;
    encryption->agreed = (encryption->end == END_CLIENT ? crypto_kx_client_session_keys
                                                        : crypto_kx_server_session_keys)(
                             encryption->receive_key, encryption->send_key,
                             encryption->exchange_keys[encryption->end].bytes,
                             encryption->exchange_secret, other_key->bytes) == 0;
    sodium_memzero(encryption->exchange_secret, sizeof encryption->exchange_secret);
    return encryption->agreed;
}

typedef struct {
    uint8_t label[8], version, signer;
    PublicKey exchange_keys[2], server_identity;
} Transcript;

static Transcript transcript(const Encryption *encryption, End signer,
                             const PublicKey *signers_identity) {
    return (Transcript){
        {'t', 'i', 'c', 'k', 'w', 'a', 'r', 'p'},
        PROTOCOL_VERSION,
        (uint8_t)signer,
        {encryption->exchange_keys[END_CLIENT], encryption->exchange_keys[END_SERVER]},
        signer == END_SERVER ? *signers_identity : encryption->server_identity};
}

Signature encryption_prove(const Encryption *encryption, const Identity *identity) {
    const Transcript text = transcript(encryption, encryption->end, &identity->public_key);
    Signature proof;
    crypto_sign_detached(proof.bytes, NULL, (const uint8_t *)&text, sizeof text,
                         identity->secret_key);
    return proof;
}

bool encryption_check_proof(const Encryption *encryption, const PublicKey *identity,
                            const Signature *proof) {
    const Transcript text = transcript(encryption, !encryption->end, identity);
    return crypto_sign_verify_detached(proof->bytes, (const uint8_t *)&text, sizeof text,
                                       identity->bytes) == 0;
}

SecretProof encryption_prove_secret(const Encryption *encryption, const SecretKey *secret) {
    uint8_t key[2 * KEY_SIZE];
    memcpy(key, encryption->end == END_CLIENT ? encryption->send_key : encryption->receive_key,
           KEY_SIZE);
    memcpy(key + KEY_SIZE, encryption->server_identity.bytes, KEY_SIZE);
    SecretProof proof;
    crypto_generichash(proof.bytes, sizeof proof.bytes, secret->bytes, sizeof secret->bytes, key,
                       sizeof key);
    return proof;
}

bool encryption_check_secret(const Encryption *encryption, const SecretKey *secret,
                             const SecretProof *proof) {
    return secret->present &&
           crypto_verify_32(encryption_prove_secret(encryption, secret).bytes, proof->bytes) == 0;
}

typedef struct {
    uint8_t bytes[crypto_aead_chacha20poly1305_IETF_NPUBBYTES];
} Nonce;

static Nonce nonce_for(uint64_t counter) {
    Nonce nonce = {0};
    for (size_t i = 0; i < sizeof counter; i++)
        nonce.bytes[i] = (uint8_t)(counter >> 8 * i);
    return nonce;
}

size_t encryption_encrypt(Encryption *encryption, const uint8_t *plain, size_t size,
                          uint8_t *packet) {
    const Nonce nonce = nonce_for(encryption->sent_count++);
    packet[0] = nonce.bytes[2] & 0x7f;
    packet[1] = nonce.bytes[1];
    packet[2] = nonce.bytes[0];
    crypto_aead_chacha20poly1305_ietf_encrypt(packet + COUNTER_SIZE, NULL, plain, size, NULL, 0,
                                              NULL, nonce.bytes, encryption->send_key);
    return size + ENCRYPTION_OVERHEAD;
}

static uint64_t bit_of(uint64_t counter) { return UINT64_C(1) << counter % 64; }
static size_t word_of(uint64_t counter) { return counter % REPLAY_WINDOW / 64; }

static bool was_received(const Encryption *encryption, uint64_t counter) {
    return encryption->received[word_of(counter)] & bit_of(counter);
}

static void mark_received(Encryption *encryption, uint64_t counter) {
    if (counter > encryption->next_counter + REPLAY_WINDOW)
        encryption->next_counter = counter - REPLAY_WINDOW;
    for (; encryption->next_counter <= counter; encryption->next_counter++)
        encryption->received[word_of(encryption->next_counter)] &=
            ~bit_of(encryption->next_counter);
    encryption->received[word_of(counter)] |= bit_of(counter);
}

DecryptResult encryption_decrypt(Encryption *encryption, const uint8_t *packet, size_t size,
                                 uint8_t *plain) {
    if (!encryption->agreed || size < ENCRYPTION_OVERHEAD || packet[0] > 0x7f)
        return DECRYPT_BROKEN;
    // The full counter is the one with these low bits that lies nearest to the last.
    const uint64_t low = (uint64_t)packet[0] << 16 | (uint64_t)packet[1] << 8 | packet[2];
    const uint64_t floor =
        encryption->next_counter - MIN(encryption->next_counter, COUNTER_SPAN / 2);
    const uint64_t counter = floor + (low - floor) % COUNTER_SPAN;
    if (counter < encryption->next_counter &&
        (encryption->next_counter - counter > REPLAY_WINDOW || was_received(encryption, counter)))
        return DECRYPT_REPEATED;
    const Nonce nonce = nonce_for(counter);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(plain, NULL, NULL, packet + COUNTER_SIZE,
                                                  size - COUNTER_SIZE, NULL, 0, nonce.bytes,
                                                  encryption->receive_key) != 0)
        return DECRYPT_BROKEN;
    mark_received(encryption, counter);
    return DECRYPT_OK;
}

Loss encryption_loss(const Encryption *encryption) {
    const uint64_t first = encryption->next_counter - MIN(encryption->next_counter, REPLAY_WINDOW);
    uint32_t lost = 0, received = 0, run = 0, longest_run = 0;
    for (uint64_t counter = first; counter + REORDER_PACKETS < encryption->next_counter;
         counter++) {
        // A server asks for this at each Ping, so 64 packets with no loss are counted at once.
        if (run == 0 && counter % 64 == 0 && encryption->received[word_of(counter)] == UINT64_MAX &&
            counter + 63 + REORDER_PACKETS < encryption->next_counter) {
            received += 64;
            counter += 63;
            continue;
        }
        if (!was_received(encryption, counter)) {
            run++;
            continue;
        }
        // A run at the window's edge may be the tail of an outage.
        if (run < OUTAGE_PACKETS && received > 0) {
            lost += run;
            longest_run = MAX(longest_run, run);
        }
        received++;
        run = 0;
    }
    const uint32_t total = MAX(lost + received, 1);
    return (Loss){(uint8_t)((100 * lost + total / 2) / total), (uint8_t)longest_run};
}
