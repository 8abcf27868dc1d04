// A process between clients and a server on loopback that counts what passes. It needs no
// privileges. It sleeps on its sockets, so the server pays to wake it.
#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/socket.h>

#include "tests/bench/parallel.h"

enum {
    RELAY_CLIENTS_MAX = 256,
    IP_AND_UDP_HEADER_SIZE = 28,
    RELAY_BUFFER_SIZE = 4 << 20, // A drop would make both ends repeat themselves.
};

typedef struct {
    _Atomic uint64_t datagrams, bytes;
} Passed;

typedef struct {
    Passed down, up;
} Traffic;

typedef struct {
    pid_t id;
    Traffic *traffic;
    char address[32]; // For a client's command line.
} Relay;

// The first socket faces the clients. Each of the others faces the server for one of them.
typedef struct {
    struct pollfd sockets[RELAY_CLIENTS_MAX + 1];
    in_port_t client_ports[RELAY_CLIENTS_MAX + 1];
    nfds_t count;
} Routes;

// `port` is in network order, as are all here.
static inline struct sockaddr_in loopback_at(in_port_t port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = port, .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static inline int relay_open_socket(void) {
    const int handle = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    const struct sockaddr_in address = loopback_at(0);
    if (handle < 0 || bind(handle, (const struct sockaddr *)&address, sizeof address) != 0)
        refuse("the relay cannot open a socket");
    setsockopt(handle, SOL_SOCKET, SO_RCVBUF, &(int){RELAY_BUFFER_SIZE}, sizeof(int));
    return handle;
}

static inline int relay_socket_for(Routes *routes, in_port_t client_port) {
    for (nfds_t i = 1; i < routes->count; i++)
        if (routes->client_ports[i] == client_port) return routes->sockets[i].fd;
    if (routes->count == COUNT_OF(routes->sockets)) refuse("the relay has too many clients");
    routes->client_ports[routes->count] = client_port;
    routes->sockets[routes->count] = (struct pollfd){relay_open_socket(), POLLIN, 0};
    return routes->sockets[routes->count++].fd;
}

static inline void relay_pass_on(Routes *routes, nfds_t index, in_port_t server_port,
                                 Traffic *traffic) {
    uint8_t data[UINT16_MAX];
    struct sockaddr_in from = {0};
    const ssize_t size = recvfrom(routes->sockets[index].fd, data, sizeof data, 0,
                                  (struct sockaddr *)&from, &(socklen_t){sizeof from});
    if (size < 0) return;
    const bool up = index == 0;
    const struct sockaddr_in to = loopback_at(up ? server_port : routes->client_ports[index]);
    sendto(up ? relay_socket_for(routes, from.sin_port) : routes->sockets[0].fd, data, (size_t)size,
           0, (const struct sockaddr *)&to, sizeof to);
    Passed *passed = up ? &traffic->up : &traffic->down;
    passed->datagrams++;
    passed->bytes += (uint64_t)size + IP_AND_UDP_HEADER_SIZE;
}

static inline Relay relay_start(uint16_t server_port) {
    Routes routes = {.sockets = {{relay_open_socket(), POLLIN, 0}}, .count = 1};
    struct sockaddr_in bound = {0};
    getsockname(routes.sockets[0].fd, (struct sockaddr *)&bound, &(socklen_t){sizeof bound});
    Relay relay = {.traffic = shared_alloc(sizeof(Traffic))};
    snprintf(relay.address, sizeof relay.address, "127.0.0.1:%d", ntohs(bound.sin_port));
    relay.id = child_start();
    while (relay.id == 0) {
        poll(routes.sockets, routes.count, -1);
        for (nfds_t i = 0; i < routes.count; i++)
            if (routes.sockets[i].revents)
                relay_pass_on(&routes, i, htons(server_port), relay.traffic);
    }
    close(routes.sockets[0].fd);
    return relay;
}
