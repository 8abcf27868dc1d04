#include "protocol/address.h"

#include <enet/enet.h>

bool address_resolve(const char *host, uint16_t port, Address *address, Error *error) {
    ENetAddress found;
    if (enet_address_set_host_ip(&found, host) != 0 && enet_address_set_host(&found, host) != 0)
        return FAIL(error, "unknown host '%s': it has no IPv4 address", host);
    *address = (Address){found.host, port};
    return true;
}

AddressText address_host_text(Address address) {
    AddressText out = {0};
    enet_address_get_host_ip(&(ENetAddress){address.ipv4, 0}, out.text, sizeof out.text);
    return out;
}
