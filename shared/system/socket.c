#include "shared/system/socket.h"

#include <arpa/inet.h>
#include <unistd.h>

bool ipv4_parse(const char *text, uint32_t *ipv4) { return inet_pton(AF_INET, text, ipv4) == 1; }

Ipv4Text ipv4_text(uint32_t ipv4) {
    Ipv4Text out;
    inet_ntop(AF_INET, &ipv4, out.text, sizeof out.text);
    return out;
}

uint32_t ipv4_loopback(void) { return htonl(INADDR_LOOPBACK); }

bool udp_port_is_free(uint32_t ipv4, uint16_t port) {
    const struct sockaddr_in address = {AF_INET, htons(port), {ipv4}, {0}};
    const int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0) return false;
    const bool bound = bind(probe, (const struct sockaddr *)&address, sizeof address) == 0;
    close(probe);
    return bound;
}
