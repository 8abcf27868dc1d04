#include "shared/system/tcp.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { SEND_BUFFER_BYTES = 256 << 10, FLAGS = SOCK_NONBLOCK | SOCK_CLOEXEC };

static void set_option(int socket, int level, int option, int value) {
    setsockopt(socket, level, option, &value, sizeof value);
}

int tcp_listen(Address *address) {
    int family = ip_is_v4(address->ip) ? AF_INET : AF_INET6;
    int listener = socket(family, SOCK_STREAM | FLAGS, 0);
    // On a system without IPv6, "all addresses" means all IPv4 addresses.
    if (listener < 0 && ip_is_any(address->ip))
        listener = socket(family = AF_INET, SOCK_STREAM | FLAGS, 0);
    if (listener < 0) return -1;
    set_option(listener, SOL_SOCKET, SO_REUSEADDR, 1);
    if (family == AF_INET6) set_option(listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    struct sockaddr_storage system;
    struct sockaddr *name = (struct sockaddr *)&system;
    socklen_t size = address_to_system(*address, family, &system);
    if (bind(listener, name, size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, name, &size) == 0) {
        address->port = address_from_system(name).port;
        return listener;
    }
    const int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

int tcp_accept(int listener, uint32_t patience_ms, Address *caller) {
    struct sockaddr_storage system = {0};
    const int socket =
        accept4(listener, (struct sockaddr *)&system, &(socklen_t){sizeof system}, FLAGS);
    if (socket < 0) return -1;
    *caller = address_from_system((struct sockaddr *)&system);
    set_option(socket, SOL_SOCKET, SO_SNDBUF, SEND_BUFFER_BYTES);
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, (int)patience_ms);
    return socket;
}

void descriptor_close(int descriptor) { close(descriptor); }

int wakeup_create(void) { return eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC); }
void wakeup_signal(int wakeup) { eventfd_write(wakeup, 1); }
void wakeup_clear(int wakeup) { eventfd_read(wakeup, &(eventfd_t){0}); }

AddressText machine_name(void) {
    AddressText name = {0};
    gethostname(name.text, sizeof name.text - 1);
    return name;
}
