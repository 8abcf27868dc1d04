// --web: starts the web server, and merges its transport with ENet's.
#pragma once

#include "server/web/web_server.h"
#include "shared/log/log.h"
#include "shared/settings/settings.h"
#include "shared/system/socket.h"

typedef struct {
    // What the server uses and waits on. Without --web, these two are ENet's own.
    Transport *transport;
    int descriptor;
    WebServer *server; // NULL without --web.
    SocketSet *sockets;
} WebPort;

// `address` is ENet's. The port must be closed after a failure too.
bool web_port_open(WebPort *port, const Settings *settings, Clock *clock, Transport *enet,
                   Address address, uint16_t link_count, Error *error);
void web_port_close(WebPort *port);
// Prints the link, and logs it as an event.
void web_port_announce(const WebPort *port, const Settings *settings, Address address,
                       const Log *log);
