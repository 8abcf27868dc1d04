#include "shared/system/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>

#include "shared/base/util.h"

enum { IPV4_OFFSET = IPV4_PREFIX_BITS / 8 };

bool ip_is_v4(Ip ip) { return memcmp(&ip, &IPV4_ANY, IPV4_OFFSET) == 0; }
bool ip_is_any(Ip ip) { return ip_equal(ip, IPV6_ANY) || ip_equal(ip, IPV4_ANY); }

bool ip_is_loopback(Ip ip) {
    return ip_is_v4(ip) ? ip.bytes[IPV4_OFFSET] == 127 : ip_equal(ip, IPV6_LOOPBACK);
}

Ip ip_prefix(Ip ip, unsigned bits) {
    Ip prefix = {0};
    memcpy(&prefix, &ip, bits / 8);
    if (bits % 8 != 0) prefix.bytes[bits / 8] = ip.bytes[bits / 8] & (uint8_t)(0xff00 >> bits % 8);
    return prefix;
}

bool ip_is_link_local(Ip ip) { return ip_equal(ip_prefix(ip, 10), (Ip){{0xfe, 0x80}}); }

bool ip_is_private(Ip ip) {
    const struct {
        Ip start;
        unsigned bits;
    } ranges[] = {
        {IPV4(10, 0, 0, 0), IPV4_PREFIX_BITS + 8},     {IPV4(100, 64, 0, 0), IPV4_PREFIX_BITS + 10},
        {IPV4(169, 254, 0, 0), IPV4_PREFIX_BITS + 16}, {IPV4(172, 16, 0, 0), IPV4_PREFIX_BITS + 12},
        {IPV4(192, 168, 0, 0), IPV4_PREFIX_BITS + 16}, {{{0xfc}}, 7}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (ip_equal(ip_prefix(ip, ranges[i].bits), ranges[i].start)) return true;
    return ip_is_loopback(ip) || ip_is_link_local(ip);
}

Ip ip_group(Ip ip) {
    if (ip_is_v4(ip) || ip_is_loopback(ip)) return ip;
    return ip_prefix(ip, IPV6_GROUP_BITS);
}

uint32_t ip_to_v4(Ip ip) {
    uint32_t ipv4;
    memcpy(&ipv4, ip.bytes + IPV4_OFFSET, sizeof ipv4);
    return ipv4;
}

Ip ip_from_v4(uint32_t ipv4) {
    Ip ip = IPV4_ANY;
    memcpy(ip.bytes + IPV4_OFFSET, &ipv4, sizeof ipv4);
    return ip;
}

static AddressText without_brackets(const char *text) {
    AddressText bare = {0};
    const size_t length = strlen(text);
    if (length < sizeof bare.text && text[0] == '[' && text[length - 1] == ']' && strchr(text, ':'))
        memcpy(bare.text, text + 1, length - 2);
    return bare;
}

bool ip_parse(const char *text, Ip *ip) {
    *ip = IPV4_ANY;
    return inet_pton(AF_INET, text, ip->bytes + IPV4_OFFSET) == 1 ||
           inet_pton(AF_INET6, text, ip) == 1 ||
           inet_pton(AF_INET6, without_brackets(text).text, ip) == 1;
}

AddressText ip_text(Ip ip) { return address_host_text((Address){.ip = ip}); }

bool address_equal(Address a, Address b) {
    return ip_equal(a.ip, b.ip) && a.port == b.port && a.scope_id == b.scope_id;
}

AddressText address_host_text(Address address) {
    struct sockaddr_storage system;
    const uint32_t size =
        address_to_system(address, ip_is_v4(address.ip) ? AF_INET : AF_INET6, &system);
    AddressText out = {0};
    getnameinfo((struct sockaddr *)&system, size, out.text, sizeof out.text, NULL, 0,
                NI_NUMERICHOST);
    return out;
}

AddressText address_text(Address address) {
    AddressText out;
    snprintf(out.text, sizeof out.text, ip_is_v4(address.ip) ? "%.62s:%u" : "[%.62s]:%u",
             address_host_text(address).text, address.port);
    return out;
}

static void add_once(AddressList *list, Address address) {
    for (uint8_t i = 0; i < list->count; i++)
        if (address_equal(list->items[i], address)) return;
    if (list->count < ADDRESSES_MAX) list->items[list->count++] = address;
}

bool address_resolve(const char *host, uint16_t port, AddressList *list, Error *error) {
    const AddressText bare = without_brackets(host);
    struct addrinfo *found;
    const int result = getaddrinfo(bare.text[0] ? bare.text : host, NULL,
                                   &(struct addrinfo){.ai_socktype = SOCK_DGRAM}, &found);
    if (result != 0) return FAIL(error, "unknown host '%s': %s", host, gai_strerror(result));
    AddressList families[2] = {0}; // The family of the first answer, and the other one.
    for (const struct addrinfo *one = found; one; one = one->ai_next) {
        Address address = address_from_system(one->ai_addr);
        address.port = port;
        add_once(&families[one->ai_family != found->ai_family], address);
    }
    freeaddrinfo(found);
    *list = (AddressList){0};
    for (int i = 0; i < ADDRESSES_MAX; i++)
        for (size_t family = 0; family < COUNT_OF(families); family++)
            if (i < families[family].count) add_once(list, families[family].items[i]);
    return true;
}

Address address_from_system(const struct sockaddr *system) {
    if (system->sa_family == AF_INET) {
        const struct sockaddr_in *v4 = (const struct sockaddr_in *)system;
        return (Address){.ip = ip_from_v4(v4->sin_addr.s_addr), .port = ntohs(v4->sin_port)};
    }
    const struct sockaddr_in6 *v6 = (const struct sockaddr_in6 *)system;
    Address address = {.port = ntohs(v6->sin6_port), .scope_id = v6->sin6_scope_id};
    memcpy(&address.ip, &v6->sin6_addr, sizeof address.ip);
    return address;
}

uint32_t address_to_system(Address address, int family, struct sockaddr_storage *system) {
    if (family == AF_INET) {
        const struct sockaddr_in v4 = {AF_INET, htons(address.port), {ip_to_v4(address.ip)}, {0}};
        memcpy(system, &v4, sizeof v4);
        return sizeof v4;
    }
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6,
                              .sin6_port = htons(address.port),
                              .sin6_scope_id = address.scope_id};
    memcpy(&v6.sin6_addr, &address.ip, sizeof address.ip);
    memcpy(system, &v6, sizeof v6);
    return sizeof v6;
}
