// What a server is created from.
#pragma once

#include "protocol/identity.h"
#include "protocol/transport.h"
#include "server/cook/map_cook.h"
#include "server/save/resume.h"
#include "shared/level/url.h"
#include "shared/settings/console.h"
#include "shared/sim/world.h"

typedef struct Server Server;

// Everything that this points to must outlive the server.
typedef struct {
    const Game *game;
    Settings *settings;
    const Log *log;
    Clock *clock;
    Console *console;
    Transport *transport; // With server_link_count() links.
    MapCook *cook;
    const Url *url;       // Of the first map, with checked options. Only server_create() reads it.
    bool starts_rotation; // The first map is the first entry of server.rotation.
    const char *data_folder;   // For saves and bans; NULL to store none.
    const Resumption *resumed; // The first map's save, or NULL. Only server_create() reads it.
    // The address that it listens on, which marks its saves in a folder that servers share.
    Ip ip; // Zero for all addresses.
    uint16_t port;
    Identity identity;
    uint64_t seed; // For the world's random numbers. Welcome also sends it, as the run's id.
    int64_t unix_offset_us; // Added to the clock, it gives Unix time.
} ServerDesc;
