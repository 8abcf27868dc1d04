// Serves the browser client's files, and carries the game's packets over WebSocket, one packet to a
// message. libwebsockets runs on a thread of its own, so no request can delay a tick.
#pragma once

#include "protocol/transport.h"
#include "server/web/access.h"

typedef struct WebServer WebServer;

typedef struct {
    Clock *clock;
    Address address;
    uint16_t link_count;
    const char *site_folder;
    WebAccess access;
    uint16_t request_wait_s; // How long a caller may take to send its request.
    uint16_t silence_max_s;  // How long a caller may go without reading what it is sent.
} WebServerDesc;

enum { WEB_REQUEST_WAIT_S = 5, WEB_SILENCE_MAX_S = 20 };

WebServer *web_server_create(const WebServerDesc *desc, Error *error);
// Sends what is still queued, as far as the sockets take it at once. `server` may be NULL.
void web_server_destroy(WebServer *server);

uint16_t web_server_port(const WebServer *server);
Transport *web_server_transport(WebServer *server); // Only close(), send(), flush() and receive().
int web_server_descriptor(const WebServer *server); // Readable while there may be events.
