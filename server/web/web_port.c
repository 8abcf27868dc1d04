#include "server/web/web_port.h"

#include <errno.h>

#include "protocol/enet_transport.h"
#include "protocol/merged_transport.h"
#include "shared/base/text.h"
#include "shared/system/lan.h"

bool web_port_open(WebPort *port, const Settings *settings, Clock *clock, Transport *enet,
                   Address address, uint16_t link_count, Error *error) {
    *port = (WebPort){.transport = enet, .descriptor = enet_transport_descriptor(enet)};
    if (settings->server.web_port == PORT_OFF)
        return !(SETTING_WAS_GIVEN(settings, server.web_names) ||
                 SETTING_WAS_GIVEN(settings, server.web_proxies)) ||
               FAIL(error, "server.web_names and server.web_proxies need --web PORT");

    const Path folder = path_of_content("web");
    address.port = (uint16_t)settings->server.web_port;
    WebServerDesc desc = {.clock = clock,
                          .address = address,
                          .link_count = link_count,
                          .site_folder = folder.text,
                          .request_wait_s = WEB_REQUEST_WAIT_S,
                          .silence_max_s = WEB_SILENCE_MAX_S};
    text_copy(desc.access.names, WEB_LIST_SIZE, settings->server.web_names);
    text_copy(desc.access.proxies, WEB_LIST_SIZE, settings->server.web_proxies);
    if (!(port->sockets = socket_set_create(2))) return FAIL(error, "--web: %s", strerror(errno));
    if (!(port->server = web_server_create(&desc, error)))
        return FAIL(error, "--web: %s", error->text);
    socket_set_add(port->sockets, port->descriptor, 0);
    socket_set_add(port->sockets, web_server_descriptor(port->server), 1);
    port->descriptor = socket_set_descriptor(port->sockets);
    port->transport = merged_transport_create(enet, web_server_transport(port->server), link_count);
    return true;
}

void web_port_close(WebPort *port) {
    if (port->server) port->transport->destroy(port->transport);
    if (port->sockets) socket_set_destroy(port->sockets);
    web_server_destroy(port->server);
}

// This machine's first IPv4 address besides loopback, if it has one.
static Ip ip_for_others(void) {
    const InterfaceAddresses all = lan_interface_addresses();
    for (const InterfaceAddress *one = all.items; one < all.items + all.count; one++)
        if (ip_is_v4(one->ip) && !ip_is_loopback(one->ip)) return one->ip;
    return IPV4_LOOPBACK;
}

// If the host has set both a name and a proxy, the link assumes that the proxy serves HTTPS.
static Path link_to(const Settings *settings, Address address) {
    Path names = path_format("%s", settings->server.web_names);
    const char *name = text_next_item(&(char *){names.text});
    if (name && settings->server.web_proxies[0] != '\0') return path_format("https://%s/", name);
    if (name) return path_format("http://%s:%u/", name, address.port);
    if (ip_is_any(address.ip)) address.ip = ip_for_others();
    return path_format("http://%s/", address_text(address).text);
}

void web_port_announce(const WebPort *port, const Settings *settings, Address address,
                       const Log *log) {
    if (!port->server) return;
    address.port = web_server_port(port->server);
    const Path link = link_to(settings, address);
    log_line(log, "To join from a browser: %s", link.text);
    log_event(log, "web", "{siss}", "tcp_port", address.port, "link", link.text);
}
