#include "protocol/seal.h"

#include <sodium.h>
#include <string.h>

#include "protocol/message.h"

enum { COUNTER_SIZE = 3, COUNTER_SPAN = 1 << 23 };
enum { REORDER_PACKETS = 16, OUTAGE_PACKETS = 30 };

void seal_begin(Seal *seal, End end) {
    *seal = (Seal){.end = end};
    crypto_kx_keypair(seal->exchange_keys[end].bytes, seal->exchange_secret);
}

bool seal_agree(Seal *seal, const PublicKey *other_key) {
    seal->exchange_keys[!seal->end] = *other_key;
    seal->agreed =
        (seal->end == END_CLIENT ? crypto_kx_client_session_keys : crypto_kx_server_session_keys)(
            seal->open_key, seal->send_key, seal->exchange_keys[seal->end].bytes,
            seal->exchange_secret, other_key->bytes) == 0;
    sodium_memzero(seal->exchange_secret, sizeof seal->exchange_secret);
    return seal->agreed;
}

typedef struct {
    uint8_t label[8], version, signer;
    PublicKey exchange_keys[2], server_identity;
} Transcript;

static Transcript transcript(const Seal *seal, End signer, const PublicKey *signers_identity) {
    return (Transcript){{'t', 'i', 'c', 'k', 'w', 'a', 'r', 'p'},
                        PROTOCOL_VERSION,
                        (uint8_t)signer,
                        {seal->exchange_keys[END_CLIENT], seal->exchange_keys[END_SERVER]},
                        signer == END_SERVER ? *signers_identity : seal->server_identity};
}

Signature seal_prove(const Seal *seal, const Identity *identity) {
    const Transcript text = transcript(seal, seal->end, &identity->public_key);
    Signature proof;
    crypto_sign_detached(proof.bytes, NULL, (const uint8_t *)&text, sizeof text,
                         identity->secret_key);
    return proof;
}

bool seal_check_proof(const Seal *seal, const PublicKey *identity, const Signature *proof) {
    const Transcript text = transcript(seal, !seal->end, identity);
    return crypto_sign_verify_detached(proof->bytes, (const uint8_t *)&text, sizeof text,
                                       identity->bytes) == 0;
}

SecretProof seal_prove_secret(const Seal *seal, const SecretKey *secret) {
    uint8_t key[2 * KEY_SIZE];
    memcpy(key, seal->end == END_CLIENT ? seal->send_key : seal->open_key, KEY_SIZE);
    memcpy(key + KEY_SIZE, seal->server_identity.bytes, KEY_SIZE);
    SecretProof proof;
    crypto_generichash(proof.bytes, sizeof proof.bytes, secret->bytes, sizeof secret->bytes, key,
                       sizeof key);
    return proof;
}

bool seal_check_secret(const Seal *seal, const SecretKey *secret, const SecretProof *proof) {
    return secret->present &&
           crypto_verify_32(seal_prove_secret(seal, secret).bytes, proof->bytes) == 0;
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

size_t seal_close(Seal *seal, const uint8_t *plain, size_t size, uint8_t *packet) {
    const Nonce nonce = nonce_for(seal->sent_count++);
    packet[0] = nonce.bytes[2] & 0x7f;
    packet[1] = nonce.bytes[1];
    packet[2] = nonce.bytes[0];
    crypto_aead_chacha20poly1305_ietf_encrypt(packet + COUNTER_SIZE, NULL, plain, size, NULL, 0,
                                              NULL, nonce.bytes, seal->send_key);
    return size + SEAL_OVERHEAD;
}

static uint64_t bit_of(uint64_t counter) { return UINT64_C(1) << counter % 64; }
static size_t word_of(uint64_t counter) { return counter % REPLAY_WINDOW / 64; }

static bool was_opened(const Seal *seal, uint64_t counter) {
    return seal->opened[word_of(counter)] & bit_of(counter);
}

static void mark_opened(Seal *seal, uint64_t counter) {
    if (counter > seal->next_counter + REPLAY_WINDOW) seal->next_counter = counter - REPLAY_WINDOW;
    for (; seal->next_counter <= counter; seal->next_counter++)
        seal->opened[word_of(seal->next_counter)] &= ~bit_of(seal->next_counter);
    seal->opened[word_of(counter)] |= bit_of(counter);
}

SealResult seal_open(Seal *seal, const uint8_t *packet, size_t size, uint8_t *plain) {
    if (!seal->agreed || size < SEAL_OVERHEAD || packet[0] > 0x7f) return SEAL_BROKEN;
    // The full counter is the one with these low bits that lies nearest to the last.
    const uint64_t low = (uint64_t)packet[0] << 16 | (uint64_t)packet[1] << 8 | packet[2];
    const uint64_t floor = seal->next_counter - MIN(seal->next_counter, COUNTER_SPAN / 2);
    const uint64_t counter = floor + (low - floor) % COUNTER_SPAN;
    if (counter < seal->next_counter &&
        (seal->next_counter - counter > REPLAY_WINDOW || was_opened(seal, counter)))
        return SEAL_REPEATED;
    const Nonce nonce = nonce_for(counter);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(plain, NULL, NULL, packet + COUNTER_SIZE,
                                                  size - COUNTER_SIZE, NULL, 0, nonce.bytes,
                                                  seal->open_key) != 0)
        return SEAL_BROKEN;
    mark_opened(seal, counter);
    return SEAL_OPENED;
}

Loss seal_loss(const Seal *seal) {
    const uint64_t first = seal->next_counter - MIN(seal->next_counter, REPLAY_WINDOW);
    uint32_t lost = 0, opened = 0, run = 0, longest_run = 0;
    for (uint64_t counter = first; counter + REORDER_PACKETS < seal->next_counter; counter++) {
        if (!was_opened(seal, counter)) {
            run++;
            continue;
        }
        // A run at the window's edge may be the tail of an outage.
        if (run < OUTAGE_PACKETS && opened > 0) {
            lost += run;
            longest_run = MAX(longest_run, run);
        }
        opened++;
        run = 0;
    }
    const uint32_t total = MAX(lost + opened, 1);
    return (Loss){(uint8_t)((100 * lost + total / 2) / total), (uint8_t)longest_run};
}
