#include "shared/system/tcp.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "shared/system/socket.h"

enum { SEND_BUFFER_BYTES = 256 << 10, FLAGS = SOCK_NONBLOCK | SOCK_CLOEXEC };

int tcp_listen(Address *address) {
    int family = ip_is_v4(address->ip) ? AF_INET : AF_INET6;
    int listener = socket(family, SOCK_STREAM | FLAGS, 0);
    // On a system without IPv6, "all addresses" means all IPv4 addresses.
    if (listener < 0 && ip_is_any(address->ip))
        listener = socket(family = AF_INET, SOCK_STREAM | FLAGS, 0);
    if (listener < 0) return -1;
    socket_option(listener, SOL_SOCKET, SO_REUSEADDR, 1);
    if (family == AF_INET6) socket_option(listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    Address bound = *address;
    if (socket_bind(listener, family, &bound) && listen(listener, SOMAXCONN) == 0) {
        address->port = bound.port;
        return listener;
    }
    descriptor_close(listener);
    return -1;
}

int tcp_accept(int listener, uint32_t patience_ms, Address *caller) {
    struct sockaddr_storage system = {0};
    const int socket =
        accept4(listener, (struct sockaddr *)&system, &(socklen_t){sizeof system}, FLAGS);
    if (socket < 0) return -1;
    *caller = address_from_system((struct sockaddr *)&system);
    socket_option(socket, SOL_SOCKET, SO_SNDBUF, SEND_BUFFER_BYTES);
    socket_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    socket_option(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, (int)patience_ms);
    return socket;
}
