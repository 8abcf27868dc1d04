#include <netinet/in.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "client/system/net_thread.h"
#include "protocol/enet_transport.h"
#include "shared/base/memory.h"
#include "tests/support/assert_text.h"
#include "tests/support/loopback.h"

enum { LINKS = 4 };

// Real ENet on loopback. The client has its network thread, which is also what answers the server
// while a test waits on that end.
typedef struct {
    Clock clock;
    Address address;
    Transport *server, *client;
    LinkId server_link, client_link;
} Fixture;

static void connect_as(Fixture *fixture, LinkId link) {
    fixture->client->connect(fixture->client, link, fixture->address);
    const NetEvent accepted = loopback_await(fixture->server),
                   connected = loopback_await(fixture->client);
    assert_true(accepted.kind == NET_CONNECTED && connected.kind == NET_CONNECTED);
    assert_int_equal(connected.link, link);
    fixture->server_link = accepted.link;
    fixture->client_link = link;
}

static int setup(void **state) {
    Fixture *fixture = *state = NEW(Fixture, 1);
    *fixture = (Fixture){.clock = clock_real(), .address = loopback_address(0)};
    Error error;
    fixture->server = enet_transport_listen(&fixture->clock, &fixture->address, LINKS, &error);
    Transport *dialer = enet_transport_dial(&fixture->clock, LINKS, &error);
    if (!fixture->server || !dialer) return 1;
    fixture->client = net_thread_wrap(dialer, MILLISECOND_US);
    connect_as(fixture, link_id(2, 0));
    return 0;
}

static int teardown(void **state) {
    Fixture *fixture = *state;
    fixture->client->destroy(fixture->client);
    fixture->server->destroy(fixture->server);
    memory_free(fixture);
    return 0;
}

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

static void send_number(Transport *from, LinkId link, uint32_t number) {
    from->send(from, link, (const uint8_t *)&number, sizeof number);
    from->flush(from);
}

static NetEvent expect_number(Transport *at, LinkId link, uint32_t number) {
    const NetEvent event = loopback_await(at);
    assert_true(event.kind == NET_PACKET && event.link == link && event.size == sizeof number);
    assert_memory_equal(event.data, &number, sizeof number);
    return event;
}

static void assert_link_works(const Fixture *fixture) {
    send_number(fixture->client, fixture->client_link, 1);
    expect_number(fixture->server, fixture->server_link, 1);
    send_number(fixture->server, fixture->server_link, 2);
    expect_number(fixture->client, fixture->client_link, 2);
}

static void test_the_largest_packet_arrives_whole(void **state) {
    const Fixture *fixture = *state;
    const uint8_t data[PACKET_SIZE_MAX] = {1, [PACKET_SIZE_MAX - 1] = 2};
    fixture->client->send(fixture->client, fixture->client_link, data, sizeof data);
    fixture->client->flush(fixture->client);
    const NetEvent event = loopback_await(fixture->server);
    assert_int_equal(event.size, sizeof data);
    assert_memory_equal(event.data, data, sizeof data);
}

static void test_the_thread_queues_in_order_while_the_main_thread_is_away(void **state) {
    Fixture *fixture = *state;
    enum { PACKETS = 600 };
    for (uint32_t number = 0; number < PACKETS; number++) {
        send_number(fixture->server, fixture->server_link, number);
        clock_spend(&fixture->clock, MILLISECOND_US);
    }
    const int64_t back_us = clock_now_us(&fixture->clock);
    assert_true(expect_number(fixture->client, fixture->client_link, 0).time_us < back_us);
    for (uint32_t number = 1; number < PACKETS; number++)
        expect_number(fixture->client, fixture->client_link, number);
    assert_link_works(fixture);
}

static void test_stray_datagrams_harm_nothing(void **state) {
    const Fixture *fixture = *state;
    uint16_t port;
    const int stranger = loopback_bind(&port);
    const struct sockaddr_in to = {
        AF_INET, htons(fixture->address.port), {ip_to_v4(fixture->address.ip)}, {0}};
    static const size_t sizes[] = {0, 1, 7, 1400, 4096, 4097, 20000};
    uint8_t junk[20000];
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        const size_t size = sizes[i / 2];
        memset(junk, i % 2 == 0 ? 0 : 0xff, size);
        assert_int_equal(sendto(stranger, junk, size, 0, (const struct sockaddr *)&to, sizeof to),
                         size);
        assert_link_works(fixture);
    }
    close(stranger);
}

static void test_a_closed_link_is_ignored_when_its_slot_is_used_again(void **state) {
    Fixture *fixture = *state;
    const Fixture old = *fixture;
    old.server->close(old.server, old.server_link);
    old.client->close(old.client, old.client_link);
    connect_as(fixture, link_id(link_slot(old.client_link), 1));
    assert_int_equal(link_slot(fixture->server_link), link_slot(old.server_link));
    send_number(old.client, old.client_link, 99);
    send_number(old.server, old.server_link, 99);
    old.server->close(old.server, old.server_link);
    old.client->close(old.client, old.client_link);
    assert_link_works(fixture);
}

static void test_a_listener_needs_no_timer_once_its_links_are_closed(void **state) {
    Fixture *fixture = *state;
    NetEvent event;
    while (fixture->server->receive(fixture->server, &event))
        continue;
    assert_true(enet_transport_due_us(fixture->server) < clock_now_us(&fixture->clock) + SECOND_US);
    fixture->server->close(fixture->server, fixture->server_link);
    assert_int_equal(enet_transport_due_us(fixture->server), NEVER_US);
}

static void test_a_busy_port_is_named(void **state) {
    Fixture *fixture = *state;
    Error error;
    assert_null(enet_transport_listen(&fixture->clock, &fixture->address, 1, &error));
    char port[32];
    snprintf(port, sizeof port, "UDP port %u", fixture->address.port);
    assert_text_contains(error.text, port);
}

// The client's link is closed first, because the counts are for the whole process.
static void test_enet_allocates_only_for_more_packets_than_it_has_held(void **state) {
    enum { PACKETS = 50, BLOCKS_PER_PACKET = 3 };
    const Fixture *fixture = *state;
    Transport *server = fixture->server;
    fixture->client->close(fixture->client, fixture->client_link);
    uint64_t mallocs[3];
    for (size_t round = 0; round < COUNT_OF(mallocs); round++) {
        const uint64_t before = memory_calls().counts[ALLOCATOR_ENET][CALL_MALLOC];
        for (size_t i = 0; i < PACKETS; i++)
            server->send(server, fixture->server_link, (const uint8_t[100]){0}, 100);
        server->flush(server);
        mallocs[round] = memory_calls().counts[ALLOCATOR_ENET][CALL_MALLOC] - before;
    }
    assert_in_range(mallocs[0], PACKETS, PACKETS * BLOCKS_PER_PACKET);
    assert_int_equal(mallocs[1] + mallocs[2], 0);
}

static void test_simulated_faults_change_while_the_link_is_up(void **state) {
    Fixture *fixture = *state;
    static LinkFaults faults; // It outlives the transport.
    net_thread_simulate(fixture->client, &fixture->clock, &faults, 1);
    assert_link_works(fixture);
    faults.loss = 1;
    send_number(fixture->client, fixture->client_link, 7);
    faults.loss = 0;
    assert_link_works(fixture); // Its first packet would be the 7, had that not been lost.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(test_the_largest_packet_arrives_whole),
        FIXTURE_TEST(test_the_thread_queues_in_order_while_the_main_thread_is_away),
        FIXTURE_TEST(test_simulated_faults_change_while_the_link_is_up),
        FIXTURE_TEST(test_stray_datagrams_harm_nothing),
        FIXTURE_TEST(test_a_closed_link_is_ignored_when_its_slot_is_used_again),
        FIXTURE_TEST(test_enet_allocates_only_for_more_packets_than_it_has_held),
        FIXTURE_TEST(test_a_listener_needs_no_timer_once_its_links_are_closed),
        FIXTURE_TEST(test_a_busy_port_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
