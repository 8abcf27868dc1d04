// The floor under a server's cost: ENet alone, moving as many datagrams of the same size as the
// game's, once a tick, with no encryption and no world.
#pragma once

#include <enet/enet.h>
#include <sys/resource.h>

#include "games/arena/rules/state.h"
#include "games/arena/tests/bench/load.h"
#include "shared/system/socket.h"
#include "tests/bench/relay.h"
#include "tests/bench/usage.h"

#define BARE_SETTLE_US (300 * MILLISECOND_US)

enum {
    BARE_HEADERS_SIZE =
        IP_AND_UDP_HEADER_SIZE + sizeof(enet_uint16) + sizeof(ENetProtocolSendUnsequenced),
    BARE_DELIVERED_PERCENT_MIN = 95,
};

// For each client, in one direction.
typedef struct {
    double datagrams_per_s, bytes_per_s;
} Stream;

typedef struct {
    unsigned clients_per_process;
    Stream down, up;
    ENetHost *server;
    _Atomic uint64_t connected, down_count, up_count;
} Bare;

static inline ENetHost *bare_host(size_t peers) {
    ENetHost *host = enet_host_create(&(ENetAddress){htonl(INADDR_LOOPBACK), 0}, peers, 1, 0, 0);
    if (!host) refuse("ENet cannot open a socket");
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, RELAY_BUFFER_SIZE);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, RELAY_BUFFER_SIZE);
    return host;
}

// Returns how many packets came. A service call walks every peer, so it makes as few as it can.
static inline uint64_t bare_receive(ENetHost *host, _Atomic uint64_t *connected) {
    uint64_t count = 0;
    for (ENetEvent event;
         enet_host_check_events(host, &event) > 0 || enet_host_service(host, &event, 0) > 0;) {
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            enet_peer_throttle_configure(event.peer, 5000, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
            enet_peer_ping_interval(event.peer, 1000);
            ++*connected;
        }
        if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
        enet_packet_destroy(event.packet);
        count++;
    }
    return count;
}

// What is due to each of the host's peers on this tick.
static inline void bare_send(ENetHost *host, const Stream *stream, int64_t tick) {
    static const uint8_t zeros[ENET_HOST_DEFAULT_MTU];
    const size_t size = (size_t)(stream->bytes_per_s / stream->datagrams_per_s) - BARE_HEADERS_SIZE;
    const double per_tick = stream->datagrams_per_s / TICKS_PER_SECOND;
    const int due = (int)(floor((double)(tick + 1) * per_tick) - floor((double)tick * per_tick));
    for (int i = 0; i < due; i++) {
        for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++)
            if (peer->state == ENET_PEER_STATE_CONNECTED)
                enet_peer_send(peer, 0,
                               enet_packet_create(zeros, size, ENET_PACKET_FLAG_UNSEQUENCED));
        enet_host_flush(host);
    }
}

// `sockets` holds those of clients, and is NULL for the server.
static inline void bare_tick_for_ever(Bare *bare, ENetHost **hosts, size_t count,
                                      SocketSet *sockets) {
    const bool serving = !sockets;
    uint16_t ready[PLAYERS_MAX];
    Clock clock = clock_real();
    const int64_t start_us = clock_now_us(&clock);
    for (int64_t tick = 0;; tick++) {
        if (sockets) socket_set_ready(sockets, ready);
        for (size_t i = 0; i < count; i++) {
            *(serving ? &bare->up_count : &bare->down_count) +=
                bare_receive(hosts[i], &bare->connected);
            bare_send(hosts[i], serving ? &bare->down : &bare->up, tick);
        }
        clock.sleep_until(&clock, start_us + (tick + 1) * SECOND_US / TICKS_PER_SECOND);
    }
}

static inline void bare_serve(void *shared, size_t index) {
    (void)index;
    Bare *bare = shared;
    bare_tick_for_ever(bare, &bare->server, 1, NULL);
}

static inline void bare_play(void *shared, size_t index) {
    (void)index;
    Bare *bare = shared;
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    ENetHost **hosts = NEW(ENetHost *, bare->clients_per_process);
    // The game's clients keep their sockets in a set. On loopback the server pays to mark a socket
    // as ready there, so these clients do the same.
    const uint16_t count = (uint16_t)bare->clients_per_process;
    SocketSet *sockets = socket_set_create(count);
    if (!sockets) refuse("cannot wait for sockets");
    for (uint16_t i = 0; i < count; i++) {
        enet_host_connect(hosts[i] = bare_host(1), &bare->server->address, 1, 0);
        socket_set_add(sockets, hosts[i]->socket, i);
    }
    bare_tick_for_ever(bare, hosts, count, sockets);
}

static inline bool bare_delivered(uint64_t count, const Stream *stream, double client_seconds) {
    return 100.0 * (double)count >=
           BARE_DELIVERED_PERCENT_MIN * stream->datagrams_per_s * client_seconds;
}

// With `cores`, the server gets one of them and the clients share one process on the others. With
// NULL, nothing is pinned and each client is a process.
static inline double bare_cpu_ms_per_s(unsigned clients, Stream down, Stream up, int64_t window_us,
                                       const cpu_set_t *cores) {
    if (enet_initialize() != 0) refuse("ENet cannot start");
    Bare *bare = shared_alloc(sizeof *bare);
    *bare = (Bare){.clients_per_process = cores ? clients : 1,
                   .down = down,
                   .up = up,
                   .server = bare_host(clients)};
    if (cores) pin_to(ONE_CORE, cores);
    const pid_t server = job_start(bare_serve, bare, 0);
    if (cores) pin_to(OTHER_CORES, cores);
    const unsigned process_count = clients / bare->clients_per_process;
    pid_t *players = NEW(pid_t, process_count);
    for (unsigned i = 0; i < process_count; i++)
        players[i] = job_start(bare_play, bare, i);
    for (int64_t waited_us = 0; bare->connected < 2 * clients; waited_us += JOIN_POLL_US) {
        if (waited_us > JOIN_PATIENCE_US) refuse("the bare loop's clients did not connect");
        sleep_for(JOIN_POLL_US);
    }
    sleep_for(BARE_SETTLE_US);
    bare->down_count = bare->up_count = 0;
    const Usage usage = usage_over(server, window_us);
    if (!bare_delivered(bare->down_count, &down, usage.seconds * clients) ||
        !bare_delivered(bare->up_count, &up, usage.seconds * clients))
        refuse("the bare loop did not carry its traffic (is the machine busy?)");
    for (unsigned i = 0; i < process_count; i++)
        job_stop(players[i]);
    memory_free(players);
    job_stop(server);
    enet_host_destroy(bare->server);
    return usage.cpu_ms_per_s;
}
