// IPv4 and IPv6 addresses: parsing, printing, comparing, and looking up names.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "shared/base/error.h"

// An IPv6 address, in network order. An IPv4 address is held in its mapped form, ::ffff:a.b.c.d.
// The zero value is ::, which a listener takes to mean all addresses of both kinds.
typedef struct {
    uint8_t bytes[16];
} Ip;

enum { IP_BITS = 128, IPV4_PREFIX_BITS = 96, IPV6_GROUP_BITS = 64 };
#define IPV4(a, b, c, d) ((Ip){{[10] = 0xff, 0xff, (a), (b), (c), (d)}})
#define IPV4_ANY IPV4(0, 0, 0, 0)
#define IPV4_LOOPBACK IPV4(127, 0, 0, 1)
#define IPV6_ANY ((Ip){{0}})
#define IPV6_LOOPBACK ((Ip){{[15] = 1}})

typedef struct {
    Ip ip;
    uint16_t port;
    uint32_t scope_id; // The interface of a link-local IPv6 address; otherwise 0.
} Address;

typedef struct {
    char text[72];
} AddressText;

static inline bool ip_equal(Ip a, Ip b) { return memcmp(&a, &b, sizeof a) == 0; }
bool ip_is_v4(Ip ip);
bool ip_is_any(Ip ip); // 0.0.0.0 or ::.
bool ip_is_loopback(Ip ip);
bool ip_is_link_local(Ip ip);       // fe80::/10.
bool ip_is_private(Ip ip);          // The internet has no route to it.
Ip ip_prefix(Ip ip, unsigned bits); // Clears all but the first `bits` of its 128.
// What limits and bans count as one address: an IPv4 address, or the /64 of an IPv6 address,
// because one household can use any address in its /64.
Ip ip_group(Ip ip);
uint32_t ip_to_v4(Ip ip); // In network order.
Ip ip_from_v4(uint32_t ipv4);

bool ip_parse(const char *text, Ip *ip); // IPv6 may be in brackets. Looks up no name.
AddressText ip_text(Ip ip);

bool address_equal(Address a, Address b);
static inline bool address_is_loopback(Address address) { return ip_is_loopback(address.ip); }
AddressText address_host_text(Address address); // 192.0.2.7, 2001:db8::7 or fe80::7%eth0.
AddressText address_text(Address address);      // 192.0.2.7:7777 or [2001:db8::7]:7777.

enum { ADDRESSES_MAX = 8 };

typedef struct {
    uint8_t count;
    Address items[ADDRESSES_MAX];
} AddressList;

// Finds at least one address for a name or a numeric address, or fails. They are in the order in
// which RFC 8305 tries them: the system's first choice, then IPv4 and IPv6 by turns. May block.
bool address_resolve(const char *host, uint16_t port, AddressList *list, Error *error);

// To and from the system's form. An AF_INET6 socket takes IPv4 addresses in their mapped form.
struct sockaddr;
struct sockaddr_storage;
Address address_from_system(const struct sockaddr *system);
// Returns the size.
uint32_t address_to_system(Address address, int family, struct sockaddr_storage *system);
