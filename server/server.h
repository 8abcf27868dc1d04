// The dedicated server. It is handed a clock and a transport, and has no globals.
#pragma once

#include "protocol/identity.h"
#include "protocol/transport.h"
#include "shared/base/console.h"
#include "shared/sim/world.h"

typedef struct Server Server;

// All that it points to must outlive the server.
typedef struct {
    Settings *settings;
    const Log *log;
    Clock *clock;
    Console *console;
    Transport *transport; // With server_link_count() links.
    const PackageSet *packages;
    const Level *level;
    Identity identity;
    uint64_t seed; // Also names this run.
} ServerDesc;

uint16_t server_link_count(const Settings *settings);
Server *server_create(const ServerDesc *desc);
void server_destroy(Server *server); // Tells the players.

Wake server_tick(Server *server); // One pass.
const World *server_world(const Server *server);
