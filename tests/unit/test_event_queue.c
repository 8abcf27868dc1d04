#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "protocol/event_queue.h"

static NetEvent numbered(uint32_t number) {
    NetEvent event = {
        number, NET_PACKET, number + 1, (uint16_t)(number * 160 % (PACKET_SIZE_MAX + 1)), {0}};
    for (uint32_t i = 0; i < event.size; i++)
        event.data[i] = (uint8_t)(number + i);
    return event;
}

static void push(EventQueue *queue, uint32_t number) {
    const NetEvent event = numbered(number);
    event_queue_push(queue, &event);
}

static uint32_t pop(EventQueue *queue) {
    NetEvent event;
    assert_true(event_queue_pop(queue, &event));
    const NetEvent expected = numbered((uint32_t)event.time_us);
    assert_memory_equal(&event, &expected, net_event_size(&expected));
    return (uint32_t)event.time_us;
}

static void test_events_keep_their_order_round_the_ring(void **state) {
    (void)state;
    EventQueue queue = event_queue_create(3 * sizeof(NetEvent) + 1);
    push(&queue, 0);
    push(&queue, 1);
    for (uint32_t number = 2; number < 10000; number++) {
        push(&queue, number);
        assert_int_equal(pop(&queue), number - 2);
    }
    event_queue_destroy(&queue);
}

static void test_a_full_queue_keeps_as_many_of_the_newest_as_fit(void **state) {
    (void)state;
    for (size_t capacity = sizeof(NetEvent); capacity < 10000; capacity += 333) {
        EventQueue queue = event_queue_create(capacity);
        for (uint32_t number = 0; number < 100; number++)
            push(&queue, number);
        const size_t room = capacity - queue.used;
        const uint32_t oldest = pop(&queue);
        NetEvent event = numbered(oldest - 1);
        assert_true(net_event_size(&event) > room);
        for (uint32_t number = oldest + 1; number < 100; number++)
            assert_int_equal(pop(&queue), number);
        assert_false(event_queue_pop(&queue, &event));
        event_queue_destroy(&queue);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_events_keep_their_order_round_the_ring),
        cmocka_unit_test(test_a_full_queue_keeps_as_many_of_the_newest_as_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
