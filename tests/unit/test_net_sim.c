#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "protocol/event_queue.h"
#include "protocol/net_sim.h"
#include "shared/base/util.h"

enum { LINK = 1 };

typedef struct {
    Clock base;
    int64_t now_us;
} StillClock;

// Sends each packet straight back, so that it meets the faults of both directions.
typedef struct {
    Transport base;
    StillClock clock;
    EventQueue echoes;
    uint32_t sent_count, sent_before_close;
    int64_t awaited_us;
} Mirror;

static int64_t read_clock(Clock *clock) { return ((StillClock *)clock)->now_us; }
static void do_nothing(Transport *transport) { (void)transport; }

static void mirror_close(Transport *transport, LinkId link) {
    Mirror *mirror = (Mirror *)transport;
    assert_int_equal(link, LINK);
    mirror->sent_before_close = mirror->sent_count;
}

static void mirror_send(Transport *transport, LinkId link, const uint8_t *data, size_t size) {
    Mirror *mirror = (Mirror *)transport;
    NetEvent event = {mirror->clock.now_us, NET_PACKET, link, (uint16_t)size, {0}};
    memcpy(event.data, data, size);
    event_queue_push(&mirror->echoes, &event);
    mirror->sent_count++;
}

static bool mirror_receive(Transport *transport, NetEvent *event) {
    return event_queue_pop(&((Mirror *)transport)->echoes, event);
}

static void mirror_wait(Transport *transport, int64_t deadline_us) {
    ((Mirror *)transport)->awaited_us = deadline_us;
}

static void mirror_destroy(Transport *transport) {
    event_queue_destroy(&((Mirror *)transport)->echoes);
}

static Transport *wrap(Mirror *mirror, const LinkFaults *faults) {
    *mirror = (Mirror){.base = {NULL, mirror_close, mirror_send, do_nothing, mirror_receive,
                                mirror_wait, mirror_destroy},
                       .clock.base.now_us = read_clock,
                       .echoes = event_queue_create(1 << 16)};
    return net_sim_wrap(&mirror->base, &mirror->clock.base, faults, 1);
}

enum { PACKETS = 20000 };

typedef struct {
    uint32_t passed_out, returned, overtaken, gaps;
    int64_t least_us, most_us;
} Outcome;

// One packet each millisecond, which carries the time that it left.
static Outcome measure(LinkFaults faults) {
    Mirror mirror;
    Transport *link = wrap(&mirror, &faults);
    Outcome outcome = {.least_us = NEVER_US};
    int64_t last_us = -MILLISECOND_US;
    for (int64_t step = 0; step < PACKETS + 1000; step++) {
        const int64_t now_us = mirror.clock.now_us = step * MILLISECOND_US;
        if (step < PACKETS) link->send(link, LINK, (const uint8_t *)&now_us, sizeof now_us);
        for (NetEvent event; link->receive(link, &event); outcome.returned++) {
            int64_t sent_us;
            memcpy(&sent_us, event.data, sizeof sent_us);
            outcome.least_us = MIN(outcome.least_us, now_us - sent_us);
            outcome.most_us = MAX(outcome.most_us, now_us - sent_us);
            outcome.overtaken += sent_us < last_us;
            outcome.gaps += sent_us > last_us + MILLISECOND_US;
            last_us = sent_us;
        }
    }
    outcome.passed_out = mirror.sent_count;
    link->destroy(link);
    return outcome;
}

static void assert_near(uint32_t count, uint32_t percent) {
    assert_in_range(count, PACKETS / 100 * (percent - 3), PACKETS / 100 * (percent + 3));
}

static void test_delay_applies_each_way_and_keeps_the_order(void **state) {
    (void)state;
    const Outcome outcome = measure((LinkFaults){.delay_us = 100000});
    assert_int_equal(outcome.returned, PACKETS);
    assert_int_equal(outcome.least_us, 200000);
    assert_int_equal(outcome.most_us, 200000);
}

static void test_jitter_reorders_within_its_bounds(void **state) {
    (void)state;
    const Outcome outcome = measure((LinkFaults){.delay_us = 50000, .jitter_us = 20000});
    assert_int_equal(outcome.returned, PACKETS);
    assert_in_range(outcome.least_us, 60000, 65000);
    assert_in_range(outcome.most_us, 135000, 140000);
    assert_true(outcome.overtaken > PACKETS / 4);
}

static void test_bursts_group_the_same_share_of_losses(void **state) {
    (void)state;
    const Outcome single = measure((LinkFaults){.loss = 0.2});
    const Outcome bursts = measure((LinkFaults){.loss = 0.2, .burst_packets = 5});
    assert_near(single.passed_out, 80);
    assert_near(bursts.passed_out, 80);
    assert_near(single.returned, 64);
    assert_near(bursts.returned, 64);
    assert_true(bursts.gaps < single.gaps / 2);
    assert_int_equal(measure((LinkFaults){.loss = 1, .burst_packets = 5}).passed_out, 0);
}

static void test_duplicates(void **state) {
    (void)state;
    const Outcome outcome = measure((LinkFaults){.duplicate = 0.1});
    assert_near(outcome.passed_out, 110);
    assert_near(outcome.returned, 121);
}

static void test_a_bottleneck_queues_and_then_drops(void **state) {
    (void)state;
    // A packet of 8 bytes and 38 of headers takes 2 ms, so only half of them get through.
    const Outcome outcome = measure((LinkFaults){.rate_bits_per_s = 184000, .queue_us = 50000});
    assert_near(outcome.passed_out, 50);
    assert_int_equal(outcome.least_us, 4000);
    assert_in_range(outcome.most_us, 53000, 55000);
}

static void test_a_close_follows_the_packets_on_their_way(void **state) {
    (void)state;
    Mirror mirror;
    const LinkFaults faults = {.delay_us = 50000, .jitter_us = 20000};
    Transport *link = wrap(&mirror, &faults);
    for (uint8_t i = 0; i < 100; i++)
        link->send(link, LINK, &i, 1);
    link->close(link, LINK);
    link->wait(link, NEVER_US);
    assert_in_range(mirror.awaited_us, 30000, 35000);
    link->destroy(link);
    assert_int_equal(mirror.sent_before_close, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_delay_applies_each_way_and_keeps_the_order),
        cmocka_unit_test(test_jitter_reorders_within_its_bounds),
        cmocka_unit_test(test_bursts_group_the_same_share_of_losses),
        cmocka_unit_test(test_duplicates),
        cmocka_unit_test(test_a_bottleneck_queues_and_then_drops),
        cmocka_unit_test(test_a_close_follows_the_packets_on_their_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
