#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "shared/base/util.h"
#include "shared/base/wire.h"

typedef struct {
    bool flag;
    uint8_t byte, bytes[3];
    uint16_t fixed;
    int32_t negative;
    uint64_t wide;
    char text[8];
} Sample;

static bool wire_sample(Wire *wire, Sample *sample) {
    wire_bool(wire, &sample->flag);
    wire_u8(wire, &sample->byte, 10, 14);
    wire_u16(wire, &sample->fixed, 7, 7);
    wire_i32(wire, &sample->negative, INT32_MIN, INT32_MAX);
    wire_u64(wire, &sample->wide);
    wire_bytes(wire, sample->bytes, sizeof sample->bytes);
    wire_text(wire, sample->text, sizeof sample->text);
    return wire_done(wire);
}

static Sample sample_values(void) {
    return (Sample){true, 13, {1, 2, 3}, 7, -5, 0x0123456789abcdef, "Zoë"};
}

static void test_fields_come_back_only_from_exactly_their_bytes(void **state) {
    (void)state;
    uint8_t bytes[64] = {0};
    Sample sent = sample_values();
    Wire out = wire_writer(bytes, sizeof bytes);
    assert_true(wire_sample(&out, &sent));
    assert_int_equal(wire_size(&out), 13 + 3 + 1 + 4);
    for (size_t size = 0; size < sizeof bytes; size++) {
        Sample read = {0};
        Wire in = wire_reader(bytes, size);
        assert_int_equal(wire_sample(&in, &read), size == wire_size(&out));
        assert_in_range(read.byte, 10, 14);
        if (size < wire_size(&out)) continue;
        assert_true(read.flag && read.byte == 13 && read.fixed == 7 && read.negative == -5);
        assert_int_equal(read.wide, sent.wide);
        assert_memory_equal(read.bytes, sent.bytes, sizeof sent.bytes);
        assert_string_equal(read.text, sent.text);
    }
}

static void test_a_writer_stops_at_its_capacity(void **state) {
    (void)state;
    for (size_t capacity = 0; capacity < 21; capacity++) {
        uint8_t bytes[32];
        memset(bytes, 0xaa, sizeof bytes);
        Sample sample = sample_values();
        Wire wire = wire_writer(bytes, capacity);
        assert_false(wire_sample(&wire, &sample));
        assert_int_equal(bytes[capacity], 0xaa);
    }
}

static void test_bits_go_lowest_first(void **state) {
    (void)state;
    uint8_t bytes[] = {0xff, 0xff};
    Wire wire = wire_writer(bytes, sizeof bytes);
    wire_range(&wire, 5, 0, 7);
    wire_range(&wire, 100 + 0xc1, 100, 100 + 255);
    assert_int_equal(wire.position_bits, 11);
    assert_memory_equal(bytes, "\x0d\x06", 2);
}

static void test_a_value_out_of_range_fails_and_the_failure_sticks(void **state) {
    (void)state;
    uint8_t bytes[16] = {0xff, 0xff};
    Wire in = wire_reader(bytes, 2);
    assert_int_equal(wire_range(&in, 0, 10, 14), 10);
    assert_int_equal(wire_range(&in, 0, 0, 255), 0);
    assert_false(wire_done(&in));

    static const uint32_t too_large[] = {15, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(too_large); i++) {
        Wire ranged = wire_writer(bytes, sizeof bytes), small = ranged;
        wire_range(&ranged, too_large[i], 10, 14);
        wire_small(&small, too_large[i], 14);
        assert_true(ranged.failed && small.failed);
    }
}

static void test_small_values_take_few_bits(void **state) {
    (void)state;
    static const struct {
        uint32_t value, bits;
    } rows[] = {{0, 1}, {1, 3}, {2, 3}, {3, 5}, {1023, 21}, {INT32_MAX - 1, 61}, {INT32_MAX, 63}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uint8_t bytes[8];
        Wire out = wire_writer(bytes, sizeof bytes);
        wire_small(&out, rows[i].value, INT32_MAX);
        assert_int_equal(out.position_bits, rows[i].bits);
        Wire in = wire_reader(bytes, wire_size(&out));
        assert_int_equal(wire_small(&in, 0, INT32_MAX), rows[i].value);
        assert_int_equal(in.position_bits, rows[i].bits);
    }
    Wire zeros = wire_reader((const uint8_t[16]){0}, 16);
    assert_int_equal(wire_small(&zeros, 0, INT32_MAX), 0);
    assert_true(zeros.failed);
}

static void test_text_that_is_not_plain_is_refused(void **state) {
    (void)state;
    static const uint8_t packets[][3] = {
        {2, 'a', '\n'}, {2, 0, 'a'}, {2, 'a', 0xc3}, {3, 'a', 'b'}};
    for (size_t i = 0; i < COUNT_OF(packets); i++) {
        char text[8] = "old";
        Wire wire = wire_reader(packets[i], sizeof packets[i]);
        wire_text(&wire, text, sizeof text);
        assert_true(wire.failed);
        assert_string_equal(text, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_fields_come_back_only_from_exactly_their_bytes),
        cmocka_unit_test(test_a_writer_stops_at_its_capacity),
        cmocka_unit_test(test_bits_go_lowest_first),
        cmocka_unit_test(test_a_value_out_of_range_fails_and_the_failure_sticks),
        cmocka_unit_test(test_small_values_take_few_bits),
        cmocka_unit_test(test_text_that_is_not_plain_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
