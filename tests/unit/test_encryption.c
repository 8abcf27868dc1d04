#include <setjmp.h>
#include <sodium.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "protocol/encryption.h"
#include "shared/base/util.h"

enum { PLAIN_SIZE = 5, ENCRYPTED_SIZE = PLAIN_SIZE + ENCRYPTION_OVERHEAD };

typedef struct {
    Encryption client, server;
} Pair;

typedef struct {
    uint8_t bytes[ENCRYPTED_SIZE];
} Packet;

static Pair pair_up(void) {
    Pair pair;
    encryption_begin(&pair.client, END_CLIENT);
    encryption_begin(&pair.server, END_SERVER);
    assert_true(encryption_agree(&pair.server, &pair.client.exchange_keys[END_CLIENT]));
    assert_true(encryption_agree(&pair.client, &pair.server.exchange_keys[END_SERVER]));
    return pair;
}

static Packet close_at(Encryption *encryption, uint64_t counter) {
    Packet packet;
    encryption->sent_count = counter;
    assert_int_equal(
        encryption_encrypt(encryption, (const uint8_t *)"hello", PLAIN_SIZE, packet.bytes),
        ENCRYPTED_SIZE);
    assert_int_not_equal(packet.bytes[0], CLEARTEXT_MARK);
    return packet;
}

static DecryptResult open_packet(Encryption *encryption, Packet packet) {
    uint8_t plain[ENCRYPTED_SIZE];
    const DecryptResult result =
        encryption_decrypt(encryption, packet.bytes, ENCRYPTED_SIZE, plain);
    if (result == DECRYPT_OK) assert_memory_equal(plain, "hello", PLAIN_SIZE);
    return result;
}

static DecryptResult deliver(Pair *pair, uint64_t counter) {
    return open_packet(&pair->server, close_at(&pair->client, counter));
}

static void test_only_the_other_end_can_open(void **state) {
    (void)state;
    Pair pair = pair_up(), others = pair_up();
    const Packet packet = close_at(&pair.client, 0);
    assert_null(memmem(packet.bytes, ENCRYPTED_SIZE, "hello", PLAIN_SIZE));
    assert_int_equal(open_packet(&pair.client, packet), DECRYPT_BROKEN);
    assert_int_equal(open_packet(&others.server, packet), DECRYPT_BROKEN);
    assert_int_equal(open_packet(&pair.server, packet), DECRYPT_OK);
    assert_int_equal(open_packet(&pair.client, close_at(&pair.server, 0)), DECRYPT_OK);
    assert_int_equal(pair.server.sent_count, 1);
}

static void test_tampering_is_noticed_and_changes_nothing(void **state) {
    (void)state;
    Pair pair = pair_up();
    const Packet packet = close_at(&pair.client, 0);
    for (unsigned bit = 0; bit < 8 * ENCRYPTED_SIZE; bit++) {
        Packet changed = packet;
        changed.bytes[bit / 8] ^= (uint8_t)(1u << bit % 8);
        assert_int_equal(open_packet(&pair.server, changed), DECRYPT_BROKEN);
    }
    uint8_t plain[ENCRYPTED_SIZE];
    for (size_t size = 0; size < ENCRYPTED_SIZE; size++)
        assert_int_equal(encryption_decrypt(&pair.server, packet.bytes, size, plain),
                         DECRYPT_BROKEN);
    assert_int_equal(open_packet(&pair.server, packet), DECRYPT_OK);
}

static void test_each_packet_opens_once_in_any_order_within_the_window(void **state) {
    (void)state;
    Pair pair = pair_up();
    for (uint64_t newest = 5000; newest < 20000; newest += 5000) {
        for (uint64_t age = 0; age < REPLAY_WINDOW; age++) {
            assert_int_equal(deliver(&pair, newest - age), DECRYPT_OK);
            assert_int_equal(deliver(&pair, newest - age), DECRYPT_REPEATED);
        }
        assert_int_equal(deliver(&pair, newest - REPLAY_WINDOW), DECRYPT_REPEATED);
    }
}

static void test_the_counter_outgrows_its_bits_on_the_wire(void **state) {
    (void)state;
    const uint64_t span = 1 << 23;
    Pair pair = pair_up();
    assert_int_equal(deliver(&pair, 0), DECRYPT_OK);
    for (uint64_t counter = span / 4; counter <= 3 * span; counter += span / 4) {
        assert_int_equal(deliver(&pair, counter), DECRYPT_OK);
        assert_int_equal(deliver(&pair, counter - 1), DECRYPT_OK);
        assert_int_not_equal(deliver(&pair, 0), DECRYPT_OK);
    }
    // The same bits as the next packet's, from a lap ago.
    assert_int_equal(deliver(&pair, 2 * span + 1), DECRYPT_BROKEN);
}

static void test_a_proof_holds_for_one_signer_end_and_connection(void **state) {
    (void)state;
    const Pair pair = pair_up(), others = pair_up();
    const Identity ann = identity_generate(), bob = identity_generate();
    const Signature proof = encryption_prove(&pair.client, &ann);
    assert_true(encryption_check_proof(&pair.server, &ann.public_key, &proof));
    assert_false(encryption_check_proof(&pair.server, &bob.public_key, &proof));
    assert_false(encryption_check_proof(&pair.client, &ann.public_key, &proof));
    assert_false(encryption_check_proof(&others.server, &ann.public_key, &proof));
}

static void test_a_clients_proofs_hold_only_at_the_server_that_it_meant(void **state) {
    (void)state;
    Pair pair = pair_up();
    const Identity ann = identity_generate();
    pair.client.server_identity = pair.server.server_identity = identity_generate().public_key;
    const Signature proof = encryption_prove(&pair.client, &ann);
    const SecretKey key = {true, {1}}, other_key = {true, {2}};
    const SecretProof secret = encryption_prove_secret(&pair.client, &key);
    assert_false(encryption_check_secret(&pair.server, &other_key, &secret));
    assert_true(encryption_check_proof(&pair.server, &ann.public_key, &proof));
    assert_true(encryption_check_secret(&pair.server, &key, &secret));

    pair.server.server_identity = identity_generate().public_key;
    assert_false(encryption_check_proof(&pair.server, &ann.public_key, &proof));
    assert_false(encryption_check_secret(&pair.server, &key, &secret));
}

static void test_an_absent_secret_has_no_proof(void **state) {
    (void)state;
    const Pair pair = pair_up();
    const SecretKey absent = {0};
    const SecretProof proof = encryption_prove_secret(&pair.client, &absent);
    assert_false(encryption_check_secret(&pair.server, &absent, &proof));
}

static SecretKey cached_key(SecretCache *cache, const char *secret, uint8_t server) {
    SecretKey key;
    Error error;
    assert_true(secret_cache_get(cache, secret, &(PublicKey){{server}}, &key, &error));
    return key;
}

static void test_a_password_is_stretched_once_for_each_server_key(void **state) {
    (void)state;
    uint8_t salt[crypto_pwhash_SALTBYTES], expected[KEY_SIZE];
    crypto_generichash(salt, sizeof salt, (PublicKey){{1}}.bytes, KEY_SIZE, NULL, 0);
    assert_int_equal(crypto_pwhash(expected, sizeof expected, "sesame", 6, salt,
                                   crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
                                   crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE,
                                   crypto_pwhash_ALG_ARGON2ID13),
                     0);
    SecretCache cache = {0};
    assert_false(cached_key(&cache, "", 1).present);
    assert_int_equal(cache.derived_count, 0);
    for (int round = 0; round < 2; round++) {
        assert_memory_equal(cached_key(&cache, "sesame", 1).bytes, expected, KEY_SIZE);
        assert_memory_not_equal(cached_key(&cache, "sesame", 2).bytes, expected, KEY_SIZE);
        assert_memory_not_equal(cached_key(&cache, "Sesame", 1).bytes, expected, KEY_SIZE);
        assert_int_equal(cache.derived_count, 3);
    }
}

static void test_a_full_cache_drops_its_oldest_key(void **state) {
    (void)state;
    const RandomSecret secret = secret_generate();
    assert_string_not_equal(secret.text, secret_generate().text);
    SecretCache cache = {0};
    const SecretKey first = cached_key(&cache, secret.text, 0);
    for (uint8_t server = 1; server <= (uint8_t)SECRET_CACHE_SIZE; server++)
        assert_memory_not_equal(cached_key(&cache, secret.text, server).bytes, first.bytes,
                                KEY_SIZE);
    cached_key(&cache, secret.text, 1);
    assert_int_equal(cache.derived_count, SECRET_CACHE_SIZE + 1);
    assert_memory_equal(cached_key(&cache, secret.text, 0).bytes, first.bytes, KEY_SIZE);
    assert_int_equal(cache.derived_count, SECRET_CACHE_SIZE + 2);
}

static void test_a_weak_exchange_key_is_refused(void **state) {
    (void)state;
    Encryption encryption, keyless = {0};
    encryption_begin(&encryption, END_SERVER);
    assert_false(encryption_agree(&encryption, &(PublicKey){0}));
    assert_int_equal(open_packet(&encryption, close_at(&keyless, 0)), DECRYPT_BROKEN);
}

static void test_loss_figures(void **state) {
    (void)state;
    static const struct {
        uint64_t lost, of;
        Loss loss;
    } rows[] = {{0, 10, {0, 0}}, {1, 10, {10, 1}}, {4, 20, {20, 4}}, {100, 400, {0, 0}}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Pair pair = pair_up();
        assert_int_equal(encryption_loss(&pair.server).percent, 0);
        for (uint64_t counter = 0; counter < 4000; counter++)
            if (counter % rows[i].of >= rows[i].lost) deliver(&pair, counter);
        const Loss loss = encryption_loss(&pair.server);
        assert_int_equal(loss.percent, rows[i].loss.percent);
        assert_int_equal(loss.longest_run, rows[i].loss.longest_run);
    }
}

int main(void) {
    if (sodium_init() < 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_the_other_end_can_open),
        cmocka_unit_test(test_tampering_is_noticed_and_changes_nothing),
        cmocka_unit_test(test_each_packet_opens_once_in_any_order_within_the_window),
        cmocka_unit_test(test_the_counter_outgrows_its_bits_on_the_wire),
        cmocka_unit_test(test_a_proof_holds_for_one_signer_end_and_connection),
        cmocka_unit_test(test_a_clients_proofs_hold_only_at_the_server_that_it_meant),
        cmocka_unit_test(test_an_absent_secret_has_no_proof),
        cmocka_unit_test(test_a_password_is_stretched_once_for_each_server_key),
        cmocka_unit_test(test_a_full_cache_drops_its_oldest_key),
        cmocka_unit_test(test_a_weak_exchange_key_is_refused),
        cmocka_unit_test(test_loss_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
