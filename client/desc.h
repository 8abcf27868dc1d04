// What a client is given from outside: settings, a clock, a transport and a platform.
#pragma once

#include "client/locator.h"
#include "client/platform.h"
#include "protocol/dialer.h"
#include "protocol/identity.h"
#include "protocol/transport.h"
#include "shared/record/recorder.h"
#include "shared/record/recording.h"
#include "shared/settings/console.h"

// All that it points to must outlive the client.
typedef struct {
    Settings *settings;
    const Log *log;
    Clock *clock;
    Console *console;
    Platform *platform;
    Transport *transport; // With client_link_count() links.
    Locator *locator;
    const Url *url;           // Where to go first, past url_check_use(); NULL to wait in the menu.
    const char *local_secret; // Makes the player the admin of a local game.
    const Identity *identities; // One for each player.
    uint16_t player_count;      // They share one world. Only the first has a viewport.
    SettingCheck *check_setting; // A further limit on `set` and `keep`, or NULL.
    bool no_prediction;
    bool no_recents; // The file of recent servers is neither read nor written.
    bool in_browser; // It can play only on the server of `url`, and the menus offer nothing else.
    Path cache_folder, state_folder, data_folder; // Empty to keep nothing.
    RecorderSlot recorder;                        // For --record. The client takes it.
    Recording *replay;                            // For --replay, or NULL. The client takes it.
    uint64_t seed;
} ClientDesc;

// A link is a transport connection. Each player has two banks of them, so that several connects can
// race: one bank for the current game, and one for the game that they are travelling to.
enum { LINKS_PER_BANK = DIALER_LINKS, LINKS_PER_PLAYER = 2 * LINKS_PER_BANK };

static inline uint16_t client_link_count(const ClientDesc *desc) {
    return (uint16_t)(MAX(desc->player_count, VIEWPORTS_MAX) * LINKS_PER_PLAYER);
}
