#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "protocol/tick_log.h"

typedef struct {
    uint8_t data[TICK_INPUT_SIZE_MAX];
} Content;

static Content content_of(uint32_t tick, uint16_t size) {
    Content content;
    for (uint32_t i = 0; i < size; i++)
        content.data[i] = (uint8_t)(tick * 31 + i % 251);
    return content;
}

static void put(TickLog *log, uint32_t tick, uint16_t size) {
    const Content content = content_of(tick, size);
    tick_log_put(log, tick, (TickBytes){content.data, size});
}

// A frame that is there must also be right.
static bool has(const TickLog *log, uint32_t tick, uint16_t size) {
    const TickBytes tick_input = tick_log_get(log, tick);
    if (!tick_input.data) return false;
    const Content content = content_of(tick, size);
    assert_int_equal(tick_input.size, size);
    assert_memory_equal(tick_input.data, content.data, size);
    return true;
}

static void test_a_frame_is_there_once_all_its_parts_are(void **state) {
    (void)state;
    TickLog *log = tick_log_create(4);
    const uint16_t size = 2 * PART_SIZE + 1;
    const Content content = content_of(7, size);
    static const uint32_t order[] = {2, 0, 2, 1};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_false(has(log, 7, size));
        const TickPart part = tick_part(7, (TickBytes){content.data, size}, order[i]);
        tick_log_put_part(log, &part);
        put(log, 7, TICK_INPUT_SIZE_MAX); // Parts that disagree about the size are not taken.
    }
    assert_true(has(log, 7, size));
    assert_false(has(log, 0, 0) || has(log, 7 + TICK_LOG_LENGTH, size));
    tick_log_destroy(log);
}

static void test_the_oldest_ticks_make_way_and_do_not_return(void **state) {
    (void)state;
    TickLog *log = tick_log_create(4);
    for (uint32_t tick = 1; tick <= 3 * TICK_LOG_LENGTH; tick++)
        put(log, tick, 20);
    put(log, 5, 20);
    for (uint32_t tick = 1; tick <= 3 * TICK_LOG_LENGTH; tick++)
        assert_int_equal(has(log, tick, 20), tick > 2 * TICK_LOG_LENGTH);
    tick_log_destroy(log);
}

static uint16_t large_size(uint32_t tick) {
    return (uint16_t)(1 + tick * 997 % TICK_INPUT_SIZE_MAX);
}

static void test_a_frame_that_was_overwritten_is_gone_not_wrong(void **state) {
    (void)state;
    TickLog *log = tick_log_create(1);
    for (uint32_t newest = 1; newest <= 300; newest++) {
        put(log, newest, large_size(newest));
        for (uint32_t tick = newest - MIN(newest - 1, 90); tick <= newest; tick++)
            assert_true(has(log, tick, large_size(tick)) || newest - tick > 5);
    }
    assert_false(has(log, 1, large_size(1)));
    tick_log_destroy(log);
}

static void test_a_run_travels_as_one_object(void **state) {
    (void)state;
    TickLog *server = tick_log_create(4), *client = tick_log_create(4);
    for (uint32_t tick = 10; tick <= 20; tick++)
        put(server, tick, large_size(tick));
    Bytes packed, refused;
    assert_true(tick_log_pack(server, 11, 19, SIZE_MAX, &packed));
    assert_false(tick_log_pack(server, 11, 19, packed.size - 1, &refused));
    assert_false(tick_log_pack(server, 9, 19, SIZE_MAX, &refused));
    assert_false(tick_log_pack(server, 11, UINT32_MAX, SIZE_MAX, &refused));

    assert_false(tick_log_unpack(client, 11, (Bytes){packed.data, packed.size - 1}));
    assert_false(has(client, 19, large_size(19)));
    assert_true(tick_log_unpack(client, 11, packed));
    for (uint32_t tick = 10; tick <= 20; tick++)
        assert_int_equal(has(client, tick, large_size(tick)), tick >= 11 && tick <= 19);
    assert_false(tick_log_unpack(client, 30, (Bytes){(uint8_t[]){0xff, 0xff, 0}, 3}));
    bytes_free(&packed);
    tick_log_destroy(client);
    tick_log_destroy(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_frame_is_there_once_all_its_parts_are),
        cmocka_unit_test(test_the_oldest_ticks_make_way_and_do_not_return),
        cmocka_unit_test(test_a_frame_that_was_overwritten_is_gone_not_wrong),
        cmocka_unit_test(test_a_run_travels_as_one_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
