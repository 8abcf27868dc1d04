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

// Everything that a ClientDesc points to must outlive the client.
typedef struct {
    Settings *settings;
    const Log *log;
    Clock *clock;
    Console *console;
    Platform *platform;
    Transport *transport; // With client_link_count() links.
    Locator *locator;
    // The first server or map to open, already checked. NULL starts in the menu.
    const Url *url;
    const char *local_secret;    // The admin secret of the servers that this client starts.
    const Identity *identities;  // One for each player.
    uint16_t player_count;       // All share one world, and only the first has a viewport.
    SettingCheck *check_setting; // A further limit on `set` and `keep`, or NULL.
    bool no_prediction;
    bool no_recents; // The file of recent servers is neither read nor written.
    bool in_browser; // The client can play only on the server of `url`.
    Path cache_folder, state_folder, data_folder; // Empty to keep nothing.
    RecorderSlot recorder;                        // For --record. The client takes ownership.
    Recording *replay; // For --replay, or NULL. The client takes ownership.
    uint64_t seed;
} ClientDesc;

// A link is a transport connection. Each player has two banks of them, so that several connects can
// race: one bank for the current game, and one for the game that they are travelling to.
enum { LINKS_PER_BANK = DIALER_LINKS, LINKS_PER_PLAYER = 2 * LINKS_PER_BANK };

static inline uint16_t client_link_count(const ClientDesc *desc) {
    return (uint16_t)(MAX(desc->player_count, VIEWPORTS_MAX) * LINKS_PER_PLAYER);
}
