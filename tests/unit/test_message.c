#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "protocol/encryption.h"
#include "protocol/message.h"
#include "protocol/transport.h"
#include "shared/base/memory.h"
#include "shared/base/random.h"

enum { PLAIN_SIZE_MAX = PACKET_SIZE_MAX - ENCRYPTION_OVERHEAD };

static const uint8_t PAYLOAD[PART_SIZE] = {1, 2, 3, [PART_SIZE - 1] = 4};

// Each field differs from 0, so that one which is forgotten shows. Their padding is 0.
typedef struct {
    uint16_t angle;
    int8_t axis;
    bool button, tap;
} SampleInput;

static const Field INPUT_SCHEMA[] = {
    INPUT_ANGLE(SampleInput, angle),
    INPUT_HELD(SampleInput, axis, -2, 2),
    INPUT_BUTTON(SampleInput, button),
    INPUT_TAP(SampleInput, tap),
    FIELD_END,
};

static const Message SAMPLES[] = {
    {MESSAGE_HELLO, .hello = {PROTOCOL_VERSION, 0x1122334455667788, {{0xaa, [31] = 0xbb}}}},
    {MESSAGE_REFUSE, .refuse = {REFUSE_FULL, "the server is full"}},
    {MESSAGE_QUERY, .query = {UINT32_MAX, INFO_PAGES_MAX - 1}},
    {MESSAGE_INFO, .info = {1,
                            2,
                            3,
                            PLAYERS_MAX,
                            true,
                            MODE_TEAMS,
                            "Zoë's",
                            "lobby",
                            4,
                            5,
                            {[15] = {true, true, true, -6, "Ann"}},
                            "first"}},
    {MESSAGE_CHALLENGE, .challenge = {{{1}}, {{2}}, {{3}}}},
    {MESSAGE_LOGIN,
     .login = {{{1}}, {{2}}, UINT64_MAX, PACKAGES_MAX - 1, "Zoë", {{3}}, true, true}},
    {MESSAGE_WELCOME, .welcome = {1, 2, PLAYERS_MAX, PACKAGES_MAX, "lobby", "first", 3, 4}},
    {MESSAGE_USE, .use = {1, PACKAGE_SIZE_MAX, {{3}}, "level", INT32_MAX}},
    {MESSAGE_JOIN, .join = {{1, 2, {3, 4, 5, 6, 7}, true, false, 6, TEAM_BLUE},
                            "gate",
                            true,
                            {.run_id = 6, .inventory = {{7}}}}},
    {MESSAGE_REDIRECT, .redirect = {1, "far.example:7778#gate"}},
    {MESSAGE_TICKET_ASK, .ticket_ask = {{{1}}, 2, "first"}},
    {MESSAGE_TICKET_GRANT, .ticket_grant = {true, {.serial = 3, .standing.score = -4}}},
    {MESSAGE_ADMIN, .admin = {1, {{2}}, "bots 3"}},
    {MESSAGE_ADMIN_REPLY, .admin_reply = {1, "no", true}},
    {MESSAGE_SAY, .say = {1, "안녕"}},
    {MESSAGE_SAY_REPLY, .say_serial = 1},
    {MESSAGE_CHAT, .chat = {{1, 2, 3, "Zoë", "hello"}, true}},
    {MESSAGE_CHAT_ASK, .heard_serial = 1},
    {MESSAGE_PING, .ping = {.rtt_ms = RTT_MAX_MS}},
    {MESSAGE_PONG, .pong = {.chat_serial = 1, .rtts = {PLAYERS_MAX - 2, 2, {3, RTT_MAX_MS}}}},
    {MESSAGE_PING, .ping = {UINT32_MAX, REPEATS_MAX, {1, 2, 3, 4, 5}, true, true, 4, TEAM_RED}},
    {MESSAGE_PONG,
     .pong = {1, 2, 3, NO_SEAT, 5, true, 6, {7, 8, SWAP_COMMIT, 9, 10}, 11, {0}, true, 1}},
    {MESSAGE_INPUTS, INPUT_SCHEMA,
     .inputs = {INPUT_TICK_SPAN - 1,
                2,
                {{{{0xff, 3, 0xfe, 1}}, {{0, 0, 0, 15, 1}}}, {{{1, 0, 2}}, {{0, 0, 0, 3, 4}}}},
                DRAW_MAX_TICKS}},
    {MESSAGE_TICKS,
     .ticks = {9, true, -EARLY_MAX_TICKS, 2, {{9, 3, 0, PAYLOAD}, {2, PART_SIZE + 2, 1, PAYLOAD}}}},
    {MESSAGE_TICKS,
     .ticks = {9, true, EARLY_MAX_TICKS, 1, {{2, TICK_INPUT_SIZE_MAX, 31, PAYLOAD}}}},
    {MESSAGE_CHUNK_REQUEST,
     .request = {1, 2, {BULK_PACKAGE, {{3}}, 0, 0, 0}, 2, {{4, 1}, {100000, REQUEST_CHUNKS_MAX}}}},
    {MESSAGE_CHUNK_REQUEST, .request = {1, 2, {BULK_TICKS, {{0}}, 3, UINT32_MAX, 0}, 1, {{0, 1}}}},
    {MESSAGE_CHUNK_REQUEST, .request = {1, 2, {.kind = BULK_MANIFEST, .epoch = 3}, 1, {{0, 1}}}},
    {MESSAGE_CHUNK, .chunk = {1, 2, PACKAGE_SIZE_MAX, 70000, PAYLOAD}},
    {MESSAGE_NOT_FOUND, .not_found = {UINT16_MAX}},
    {.kind = MESSAGE_QUIT},
};

static Bytes encode(const Message *message) {
    Message copy = *message;
    Bytes bytes = bytes_alloc(PLAIN_SIZE_MAX);
    Wire wire = wire_writer(bytes.data, bytes.size);
    assert_true(message_wire(&wire, &copy));
    bytes.size = wire_size(&wire);
    return bytes;
}

static bool decode(Bytes bytes, Message *message) {
    memset(message, 0, sizeof *message);
    message->input_schema = INPUT_SCHEMA;
    Wire wire = wire_reader(bytes.data, bytes.size);
    return message_wire(&wire, message);
}

// Checks a payload that was read, and points it at the original so that messages can be compared.
static void check_payload(const uint8_t **bytes, size_t size) {
    assert_memory_equal(*bytes, PAYLOAD, size);
    *bytes = PAYLOAD;
}

static void test_each_kind_fits_a_packet_and_comes_back(void **state) {
    (void)state;
    unsigned kinds = 0;
    for (const Message *sample = SAMPLES; sample < SAMPLES + COUNT_OF(SAMPLES); sample++) {
        Bytes bytes = encode(sample);
        Message read;
        assert_true(decode(bytes, &read));
        if (read.kind == MESSAGE_CHUNK) check_payload(&read.chunk.bytes, PART_SIZE);
        for (size_t i = 0; read.kind == MESSAGE_TICKS && i < read.ticks.count; i++) {
            TickPart *part = &read.ticks.parts[i];
            check_payload(&part->bytes, part_size(part->input_size, part->index));
        }
        read.input_schema = sample->input_schema;
        assert_memory_equal(&read, sample, sizeof read);
        kinds |= 1u << read.kind;
        bytes_free(&bytes);
    }
    assert_int_equal(kinds, (1u << MESSAGE_KIND_COUNT) - 1);
}

static void test_hello_and_refuse_are_pinned(void **state) {
    (void)state;
    static const uint8_t hello[243] = {0x60, 0x00, 0x00, 0xf1, 0xce, 0xac,       0x8a,
                                       0x68, 0x46, 0x24, 0x02, 0xaa, [42] = 0xbb};
    Bytes bytes = encode(&SAMPLES[MESSAGE_HELLO]);
    assert_int_equal(bytes.size, sizeof hello);
    assert_memory_equal(bytes.data, hello, sizeof hello);
    bytes_free(&bytes);

    Message read;
    assert_true(decode((Bytes){(uint8_t[]){0x41, 0x00, 'n', 'o'}, 4}, &read));
    assert_int_equal(read.kind, MESSAGE_REFUSE);
    assert_int_equal(read.refuse.reason, REFUSE_INCOMPATIBLE);
    assert_string_equal(read.refuse.text, "no");
    bytes = encode(&read);
    assert_int_equal(bytes.size, 4); // A client of another version rejects anything after the text.
    bytes_free(&bytes);
}

static void test_a_later_versions_hello_still_gives_its_version(void **state) {
    (void)state;
    Message read;
    assert_true(decode((Bytes){(uint8_t[100]){7 << 5}, 100}, &read));
    assert_int_equal(read.hello.version, 7);
}

static void test_a_cut_or_padded_message_is_refused(void **state) {
    (void)state;
    for (const Message *sample = SAMPLES; sample < SAMPLES + COUNT_OF(SAMPLES); sample++) {
        Bytes whole = encode(sample);
        for (size_t size = 0; size <= whole.size + 1; size++) {
            Bytes cut = bytes_copy(whole.data, size); // Exact, so that a sanitizer sees an overrun.
            Message read;
            // A Refuse that ends after its text is the form that every version reads.
            const bool text_only = sample->kind == MESSAGE_REFUSE && size == whole.size - 1;
            assert_int_equal(decode(cut, &read), size == whole.size || text_only);
            bytes_free(&cut);
        }
        bytes_free(&whole);
    }
}

static void test_whatever_is_accepted_is_in_range(void **state) {
    (void)state;
    Random random = {1};
    unsigned accepted = 0;
    for (unsigned round = 0; round < 50000; round++) {
        Bytes whole = encode(&SAMPLES[round % COUNT_OF(SAMPLES)]);
        Bytes bytes = bytes_copy(whole.data, whole.size);
        for (uint32_t changes = 1 + random_below(&random, 16); changes > 0; changes--)
            bytes.data[random_below(&random, (uint32_t)MIN(bytes.size, 64))] =
                (uint8_t)random_next(&random);
        Message read;
        if (decode(bytes, &read)) {
            Bytes again = encode(&read); // Which fails on a field that is out of range.
            bytes_free(&again);
            accepted++;
        }
        bytes_free(&bytes);
        bytes_free(&whole);
    }
    assert_in_range(accepted, 1000, 49000);
}

static void test_a_stamp_survives_the_wrap_of_its_bits(void **state) {
    (void)state;
    const int64_t sent_us = 3 * (INT64_C(1) << 32) - 10;
    assert_int_equal(stamp_age_us((uint32_t)sent_us, sent_us + 25), 25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_kind_fits_a_packet_and_comes_back),
        cmocka_unit_test(test_hello_and_refuse_are_pinned),
        cmocka_unit_test(test_a_later_versions_hello_still_gives_its_version),
        cmocka_unit_test(test_a_cut_or_padded_message_is_refused),
        cmocka_unit_test(test_whatever_is_accepted_is_in_range),
        cmocka_unit_test(test_a_stamp_survives_the_wrap_of_its_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
