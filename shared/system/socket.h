// IPv4 addresses, in network order, and UDP ports.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char text[16];
} Ipv4Text;

bool ipv4_parse(const char *text, uint32_t *ipv4); // Takes a.b.c.d, and looks up no name.
Ipv4Text ipv4_text(uint32_t ipv4);
uint32_t ipv4_loopback(void);
bool udp_port_is_free(uint32_t ipv4, uint16_t port);
