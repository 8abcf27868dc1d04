#include "shared/system/lan.h"

#include <ifaddrs.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "shared/base/util.h"
#include "shared/system/clock.h"
#include "shared/system/socket.h"

static const Ip BROADCAST_IPS[LAN_KIND_COUNT] = {
    [LAN_LOOPBACK] = {{[10] = 0xff, 0xff, 127, 255, 255, 255}},
    [LAN_IPV4] = {{[10] = 0xff, 0xff, 255, 255, 255, 255}},
    [LAN_IPV6] = {{0xff, 0x02, [15] = 1}}};

static uint8_t count_bits(Ip mask) {
    int count = 0;
    for (size_t i = 0; i < sizeof mask.bytes; i++)
        count += __builtin_popcount(mask.bytes[i]);
    return (uint8_t)count;
}

InterfaceAddresses lan_interface_addresses(void) {
    InterfaceAddresses list = {0};
    struct ifaddrs *all;
    if (getifaddrs(&all) != 0) return list;
    for (const struct ifaddrs *one = all; one && list.count < COUNT_OF(list.items);
         one = one->ifa_next) {
        const int family = one->ifa_addr ? one->ifa_addr->sa_family : AF_UNSPEC;
        if ((family != AF_INET && family != AF_INET6) || !(one->ifa_flags & IFF_RUNNING)) continue;
        // An IPv4 mask comes in its mapped form, whose fixed bits are not part of the mask.
        const int mapped_bits = family == AF_INET ? IPV4_PREFIX_BITS - count_bits(IPV4_ANY) : 0;
        list.items[list.count++] = (InterfaceAddress){
            address_from_system(one->ifa_addr).ip,
            (uint8_t)(mapped_bits + count_bits(address_from_system(one->ifa_netmask).ip)),
            if_nametoindex(one->ifa_name), one->ifa_flags & IFF_BROADCAST};
    }
    freeifaddrs(all);
    return list;
}

AddressText machine_name(void) {
    AddressText name = {0};
    gethostname(name.text, sizeof name.text - 1);
    return name;
}

static int family_of(LanKind kind) { return kind == LAN_IPV6 ? AF_INET6 : AF_INET; }

static int open_socket(LanKind kind) {
    const int opened = socket(family_of(kind), SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (opened < 0) return -1;
    if (kind == LAN_IPV6) socket_option(opened, IPPROTO_IPV6, IPV6_V6ONLY, true);
    return opened;
}

// An IPv4 socket that is bound to a broadcast address gets nothing else. An IPv6 socket can be
// bound to ff02::1 on only one interface, so it takes every address, and the caller must filter.
bool lan_listen(LanSockets *lan, LanKind kind, uint16_t port) {
    const int listener = open_socket(kind);
    if (listener < 0) return false;
    socket_option(listener, SOL_SOCKET, SO_REUSEADDR, true);
    Address address = {.ip = kind == LAN_IPV6 ? IPV6_ANY : BROADCAST_IPS[kind], .port = port};
    if (!socket_bind(listener, family_of(kind), &address)) {
        descriptor_close(listener);
        return false;
    }
    lan->sockets[kind] = listener;
    return true;
}

static void send_to(const LanSockets *lan, LanKind kind, Address address, const uint8_t *data,
                    size_t size) {
    struct sockaddr_storage system;
    const uint32_t system_size = address_to_system(address, family_of(kind), &system);
    sendto(lan->sockets[kind], data, size, 0, (struct sockaddr *)&system, system_size);
}

static bool is_first_of_its_kind(const InterfaceAddresses *list, const InterfaceAddress *one) {
    for (const InterfaceAddress *other = list->items; other < one; other++)
        if (other->interface == one->interface && ip_is_v4(other->ip) == ip_is_v4(one->ip))
            return false;
    return true;
}

void lan_broadcast(LanSockets *lan, uint16_t port, const uint8_t *data, size_t size) {
    for (LanKind kind = 0; kind < LAN_KIND_COUNT; kind++) {
        if (lan->sockets[kind] >= 0 || (lan->sockets[kind] = open_socket(kind)) < 0) continue;
        socket_option(lan->sockets[kind], SOL_SOCKET, SO_BROADCAST, true);
        // The first request for a timestamp turns timestamps on, for lan_age_us().
        ioctl(lan->sockets[kind], SIOCGSTAMP, &(struct timeval){0});
    }
    send_to(lan, LAN_LOOPBACK, (Address){BROADCAST_IPS[LAN_LOOPBACK], port, 0}, data, size);
    const InterfaceAddresses list = lan_interface_addresses();
    for (const InterfaceAddress *one = list.items; one < list.items + list.count; one++) {
        if (!one->broadcasts || !is_first_of_its_kind(&list, one)) continue;
        const LanKind kind = ip_is_v4(one->ip) ? LAN_IPV4 : LAN_IPV6;
        // Despite its name, this option also chooses the interface of an IPv4 broadcast.
        if (kind == LAN_IPV4)
            socket_option(lan->sockets[kind], IPPROTO_IP, IP_UNICAST_IF,
                          (int)htonl(one->interface));
        send_to(lan, kind, (Address){BROADCAST_IPS[kind], port, one->interface}, data, size);
    }
}

bool lan_receive(const LanSockets *lan, LanDatagram *datagram) {
    for (LanKind kind = 0; kind < LAN_KIND_COUNT; kind++) {
        if (lan->sockets[kind] < 0) continue;
        struct sockaddr_storage sender = {0};
        const ssize_t size = recvfrom(lan->sockets[kind], datagram->data, sizeof datagram->data, 0,
                                      (struct sockaddr *)&sender, &(socklen_t){sizeof sender});
        if (size < 0) continue;
        datagram->kind = kind;
        datagram->sender = address_from_system((struct sockaddr *)&sender);
        datagram->size = (size_t)size;
        return true;
    }
    return false;
}

int64_t lan_age_us(const LanSockets *lan, const LanDatagram *latest) {
    struct timeval arrival;
    if (ioctl(lan->sockets[latest->kind], SIOCGSTAMP, &arrival) != 0) return 0;
    return MAX(clock_unix_us() - arrival.tv_sec * SECOND_US - arrival.tv_usec, 0);
}

void lan_answer(const LanSockets *lan, const LanDatagram *request, const uint8_t *data,
                size_t size) {
    send_to(lan, request->kind, request->sender, data, size);
}

bool lan_wait(const LanSockets *lan) {
    struct pollfd sources[LAN_KIND_COUNT];
    for (LanKind kind = 0; kind < LAN_KIND_COUNT; kind++)
        sources[kind] = (struct pollfd){lan->sockets[kind], POLLIN, 0};
    poll(sources, LAN_KIND_COUNT, -1);
    for (LanKind kind = 0; kind < LAN_KIND_COUNT; kind++)
        if (sources[kind].revents & POLLHUP) return false;
    return true;
}

// For an unconnected socket shutdown() reports ENOTCONN, but poll() still wakes with POLLHUP.
void lan_interrupt(const LanSockets *lan) {
    for (LanKind kind = 0; kind < LAN_KIND_COUNT; kind++)
        if (lan->sockets[kind] >= 0) shutdown(lan->sockets[kind], SHUT_RDWR);
}

void lan_close(LanSockets *lan) {
    for (LanKind kind = 0; kind < LAN_KIND_COUNT; kind++)
        if (lan->sockets[kind] >= 0) close(lan->sockets[kind]);
    *lan = LAN_SOCKETS_CLOSED;
}
