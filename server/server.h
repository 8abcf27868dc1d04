// The dedicated server. It is handed a clock and a transport, and has no globals.
#pragma once

#include "protocol/identity.h"
#include "protocol/transport.h"
#include "server/map_cook.h"
#include "server/save/resume.h"
#include "shared/base/console.h"
#include "shared/level/url.h"
#include "shared/sim/world.h"

typedef struct Server Server;

// All that it points to must outlive the server.
typedef struct {
    Settings *settings;
    const Log *log;
    Clock *clock;
    Console *console;
    Transport *transport; // With server_link_count() links.
    MapCook *cook;
    const Url *url;          // Of the first map, with options that url_check_options() has passed.
    const char *data_folder; // For saves and bans; NULL to store none.
    const Resumption *resumed; // The first map's save, or NULL. Only server_create() reads it.
    uint16_t port;             // Tells its saves from those of others with the same data folder.
    Identity identity;
    uint64_t seed;          // Also names this run.
    int64_t unix_offset_us; // From the clock to the calendar, which dates tickets.
} ServerDesc;

uint16_t server_link_count(const Settings *settings);
// Takes `first_map` unless it fails.
Server *server_create(const ServerDesc *desc, CookedMap *first_map, Error *error);
// Before server_destroy(), if the server may be started again: the players then wait for it.
void server_announce_restart(Server *server);
void server_destroy(Server *server); // Tells the players, and saves.

Wake server_tick(Server *server); // One pass.
const World *server_world(const Server *server);
