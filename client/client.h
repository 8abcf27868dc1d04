// The client's core: everything but the window. It is handed a clock, a transport and a platform,
// and has no globals.
#pragma once

#include "client/locator.h"
#include "client/platform.h"
#include "protocol/identity.h"
#include "protocol/transport.h"
#include "shared/settings/console.h"

typedef struct Client Client;
typedef struct LocalPlayer LocalPlayer;

// All that it points to must outlive the client.
typedef struct {
    Settings *settings;
    const Log *log;
    Clock *clock;
    Console *console;
    Platform *platform;
    Transport *transport; // With client_link_count() links.
    Locator *locator;
    const Url *url; // Where to go first, past url_check_options(); NULL to wait in the menu.
    const char *local_secret; // Makes the player the admin of a local game.
    const Identity *identities;
    uint16_t player_count; // Over 1, they share one world and do not predict.
    Path cache_folder, state_folder, data_folder; // Empty to keep nothing.
    uint64_t seed;
} ClientDesc;

// A link is a transport connection. Each player has two banks of them, so that several connects can
// race: one bank for the current game, and one for the game that they are travelling to.
enum { LINKS_PER_BANK = 8, LINKS_PER_PLAYER = 2 * LINKS_PER_BANK };

static inline uint16_t client_link_count(const ClientDesc *desc) {
    return (uint16_t)(MAX(desc->player_count, VIEWPORTS_MAX) * LINKS_PER_PLAYER);
}

Client *client_create(const ClientDesc *desc);
// Frees the seats, unless the last packets are lost. Returns false if the client ends in failure,
// which it has reported.
bool client_destroy(Client *client);

Wake client_tick(Client *client); // One pass.
// One pass of leaving, in place of client_tick(). False when there is nothing more to wait for.
bool client_wind_down(Client *client, Wake *wake);
bool client_running(const Client *client);
Stats *client_stats(Client *client); // For other threads to add to.
