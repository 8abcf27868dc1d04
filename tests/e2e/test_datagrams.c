// Bad company below our messages: what ENet and the kernel see, on loopback.
#include <enet/enet.h>

#include "protocol/enet_transport.h"
#include "shared/base/memory.h"
#include "shared/sim/tick_input.h"
#include "tests/support/loopback.h"
#include "tests/support/process.h"
#include "tests/support/testing.h"

enum { LINKS = 4, PATIENCE_MS = 20000 };

// A listener whose clock moves only when the test says so.
typedef struct {
    Clock clock;
    int64_t now_us;
    Address address;
    Transport *listener;
} Fixture;

static int64_t read_clock(Clock *clock) { return ((Fixture *)clock)->now_us; }

static int setup(void **state) {
    Fixture *fixture = *state = NEW(Fixture, 1);
    *fixture = (Fixture){{.now_us = read_clock}, SECOND_US, loopback_address(0), NULL};
    Error error;
    fixture->listener = enet_transport_listen(&fixture->clock, &fixture->address, LINKS, &error);
    return !fixture->listener;
}

static int teardown(void **state) {
    Fixture *fixture = *state;
    fixture->listener->destroy(fixture->listener);
    memory_free(fixture);
    return 0;
}

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

// Bare ENet at 127.0.0.`last_byte`. Its dials stay half open unless it is serviced.
static ENetHost *dial(Address to, uint8_t last_byte, size_t count, uint32_t mtu) {
    const ENetAddress from = {ENET_HOST_TO_NET_32(0x7f000000u + last_byte), 0};
    ENetHost *host = enet_host_create(&from, count, 1, 0, 0);
    assert_non_null(host);
    for (size_t i = 0; i < count; i++) {
        host->peers[i].mtu = host->mtu = mtu;
        assert_non_null(enet_host_connect(host, &(ENetAddress){ip_to_v4(to.ip), to.port}, 1, 0));
    }
    enet_host_flush(host);
    return host;
}

static void await_datagram(const Fixture *fixture) {
    fixture->listener->wait(fixture->listener, fixture->now_us + MS(PATIENCE_MS));
}

static void pass_time(Fixture *fixture, int64_t length_us) {
    for (const int64_t end_us = fixture->now_us + length_us;; fixture->now_us += MS(100)) {
        NetEvent event;
        assert_false(fixture->listener->receive(fixture->listener, &event));
        if (fixture->now_us >= end_us) return;
    }
}

static ENetHost *leave_half_open(Fixture *fixture, uint8_t last_byte, size_t count, uint32_t mtu) {
    ENetHost *host = dial(fixture->address, last_byte, count, mtu);
    await_datagram(fixture);
    pass_time(fixture, 0);
    return host;
}

static bool has_slots_in_use(const Fixture *fixture) {
    return enet_transport_due_us(fixture->listener) != NEVER_US;
}

static void finish_connecting(ENetHost *host) {
    ENetEvent event;
    assert_int_equal(enet_host_service(host, &event, PATIENCE_MS), 1);
    assert_int_equal(event.type, ENET_EVENT_TYPE_CONNECT);
    enet_host_flush(host);
}

static NetEvent await_event(const Fixture *fixture) {
    NetEvent event;
    for (int waits = 0; !fixture->listener->receive(fixture->listener, &event); waits++) {
        assert_true(waits < 8);
        await_datagram(fixture);
    }
    return event;
}

static ENetHost *get_in(Fixture *fixture) {
    ENetHost *host = leave_half_open(fixture, 1, 1, ENET_HOST_DEFAULT_MTU);
    finish_connecting(host);
    assert_int_equal(await_event(fixture).kind, NET_CONNECTED);
    return host;
}

static void a_half_open_connect_is_dropped_after_two_seconds(void **state) {
    enet_host_destroy(leave_half_open(*state, 1, 1, ENET_HOST_DEFAULT_MTU));
    pass_time(*state, SECONDS(2));
    assert_true(has_slots_in_use(*state));
    pass_time(*state, MS(200));
    assert_false(has_slots_in_use(*state));
}

// As when a stalled server wakes to the dials that its clients have given up on.
static void dials_that_fill_every_slot_are_dropped_sooner(void **state) {
    enet_host_destroy(leave_half_open(*state, 1, 3 * LINKS, ENET_HOST_DEFAULT_MTU));
    pass_time(*state, MS(400));
    assert_true(has_slots_in_use(*state));
    pass_time(*state, MS(100));
    assert_false(has_slots_in_use(*state));
    enet_host_destroy(get_in(*state));
}

static void one_address_cannot_keep_every_slot_half_open(void **state) {
    ENetHost *hog = leave_half_open(*state, 2, 3 * LINKS, ENET_HOST_DEFAULT_MTU);
    enet_host_destroy(get_in(*state));
    enet_host_destroy(hog);
}

static void a_caller_that_would_need_fragments_gets_no_slot(void **state) {
    enet_host_destroy(leave_half_open(*state, 1, 1, ENET_PROTOCOL_MINIMUM_MTU));
    assert_false(has_slots_in_use(*state));
}

static void send_now(ENetHost *host, size_t size, uint32_t flags) {
    static const uint8_t zeros[3 * PACKET_SIZE_MAX];
    assert_int_equal(enet_peer_send(host->peers, 0, enet_packet_create(zeros, size, flags)), 0);
    enet_host_flush(host);
}

static void only_unsequenced_packets_are_taken(void **state) {
    ENetHost *host = get_in(*state);
    send_now(host, 1, 0);
    send_now(host, 0, ENET_PACKET_FLAG_RELIABLE);
    host->peers->mtu = ENET_PROTOCOL_MINIMUM_MTU;
    send_now(host, PACKET_SIZE_MAX, ENET_PACKET_FLAG_RELIABLE);
    send_now(host, PACKET_SIZE_MAX, ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
    host->peers->mtu = ENET_PROTOCOL_MAXIMUM_MTU;
    send_now(host, 3 * PACKET_SIZE_MAX, ENET_PACKET_FLAG_UNSEQUENCED);
    send_now(host, 7, ENET_PACKET_FLAG_UNSEQUENCED);
    const NetEvent event = await_event(*state);
    assert_true(event.kind == NET_PACKET && event.size == 7);
    enet_host_destroy(host);
}

static void empty_and_oversize_datagrams_do_not_end_the_reading(void **state) {
    const Fixture *fixture = *state;
    ENetHost *host = get_in(*state);
    pass_time(*state, 0);
    uint8_t junk[ENET_PROTOCOL_MAXIMUM_MTU + 1] = {0};
    for (size_t i = 0; i < 600; i++)
        enet_socket_send(host->socket, &host->peers->address,
                         &(ENetBuffer){junk, i % 2 * sizeof junk}, 1);
    send_now(host, 7, ENET_PACKET_FLAG_UNSEQUENCED);
    await_datagram(fixture);
    NetEvent event;
    assert_true(fixture->listener->receive(fixture->listener, &event) && event.size == 7);
    enet_host_destroy(host);
}

static void a_real_server_takes_a_player_after_garbage_and_half_open_connects(void **state) {
    Process *server = process_start_server(*state, ARGS("--max-players", "2"));
    const int64_t port = field_integer(process_await(server, "listening", 0), "port");
    const Address address = loopback_address((uint16_t)port);
    ENetHost *hog = dial(address, 2, 100, ENET_HOST_DEFAULT_MTU);
    uint8_t junk[5000];
    for (size_t size = 0; size <= sizeof junk; size += 25) {
        for (size_t i = 0; i < size; i++)
            junk[i] = (uint8_t)(size * 31 + i * i);
        const ENetBuffer buffer = {junk, size};
        enet_socket_send(hog->socket, &(ENetAddress){ip_to_v4(address.ip), address.port}, &buffer,
                         1);
    }
    Process *client =
        process_start(*state, (ProcessDesc){0}, "tickwarp", ARGS("--headless", server->address));
    process_await(client, "joined", 0);
    assert_int_equal(process_stop(client), 0);
    assert_int_equal(process_stop(server), 0);
    assert_null(strstr(process_output(server), "Refused"));
    process_destroy(client);
    process_destroy(server);
    enet_host_destroy(hog);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_half_open_connect_is_dropped_after_two_seconds),
        FIXTURE_TEST(dials_that_fill_every_slot_are_dropped_sooner),
        FIXTURE_TEST(one_address_cannot_keep_every_slot_half_open),
        FIXTURE_TEST(a_caller_that_would_need_fragments_gets_no_slot),
        FIXTURE_TEST(only_unsequenced_packets_are_taken),
        FIXTURE_TEST(empty_and_oversize_datagrams_do_not_end_the_reading),
        SCRATCH_TEST(a_real_server_takes_a_player_after_garbage_and_half_open_connects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
