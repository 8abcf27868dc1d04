// The transport over WebSocket, as the game's thread sees it: for each link, a bounded queue in
// each direction. The web server's thread fills and empties the queues' other ends.
#pragma once

#include "protocol/transport.h"

typedef struct WebLinks WebLinks;

// The game's thread calls `notify` when the web server has something to send or to close. A failure
// leaves its cause in errno.
WebLinks *web_links_create(Clock *clock, uint16_t count, void (*notify)(void *), void *context);
void web_links_destroy(WebLinks *links);
Transport *web_links_transport(WebLinks *links); // It has neither connect(), wait() nor destroy().
int web_links_descriptor(const WebLinks *links); // Readable while there may be events to receive.

// For the web server's thread. A slot is its own from web_links_open() to web_links_release().
bool web_links_open(WebLinks *links, Address caller, uint16_t *slot); // False if none is free.
void web_links_release(WebLinks *links, uint16_t slot);
void web_links_put(WebLinks *links, uint16_t slot, NetEvent *packet);
bool web_links_take(WebLinks *links, uint16_t slot, NetEvent *packet);

typedef struct {
    bool has_packets; // To send.
    bool closed;      // By the game.
} WebLinkState;

WebLinkState web_links_state(WebLinks *links, uint16_t slot);
