// The whole state of a client. Only client.c, lifecycle.c, dispatch.c, commands.c, draw.c and
// replays.c use it. Every other module is handed just the parts that it needs.
#pragma once

#include "client/catch_up/stall.h"
#include "client/joined_game.h"
#include "client/net/lan_search.h"
#include "client/net/net_stats.h"
#include "client/net/recents.h"
#include "client/present/profiling.h"
#include "client/replay/viewer.h"
#include "client/transition.h"
#include "client/travel/client_travel.h"
#include "client/travel/passwords.h"
#include "protocol/admin_call.h"

typedef enum { LOOP_RUNNING, LOOP_STOPPED, LOOP_WINDING_DOWN } LoopState;

typedef struct Client {
    ClientDesc desc;
    LoopState loop;
    FrameSkip timing;
    Stall stall;

    ClientState state;
    Error reason;         // Why the client last left a game, or last failed.
    RefuseReason refusal; // The server's reason for that failure, if it gave one.
    Failure failure;
    Destination destination; // The present server, or the last one that was tried.
    JoinedGame *game;        // NULL in the states before CLIENT_JOINING.
    ClientTravel *travel;    // NULL unless travelling.
    Viewer *viewer;          // NULL unless a replay or a rewind is shown.
    LocalPlayers players;

    // These outlast a game.
    int64_t joined_us;     // When play first began; NEVER_US until then.
    uint32_t left_at_tick; // The tick at which the last game ended.
    uint32_t say_count;    // Numbers chat lines. A server may remember the last serial.
    Recents recents;
    LanSearch lan;
    AddressList hosted_addresses; // Of the game that this client hosts, or last hosted.
    Destination new_key_server;   // The last server that was refused because its key had changed.
    uint32_t key_change_count;
    Passwords passwords;
    SecretCache secrets;
    AdminCall admin;
    RecorderSlot recorder;
    bool commands_held;

    PlatformInput input;
    Transition transition;
    Notice notice;
    DetailGovernor detail;
    Scene drawn;    // The last frame's scene. It is valid only while `sound_due`.
    bool sound_due; // The sound of the last frame drawn has yet to be played.
    int64_t worst_frame_us;
    Stats *stats;
    Profiling profiling;
    NetStats net_stats;
} Client;

// The confirmed world, or NULL while there is none.
static inline const World *client_world(const Client *client) {
    return client->game ? client->game->replica.world : NULL;
}

// The world that `status` reports and the view draws: a replay's, or else the confirmed one.
static inline const World *client_shown_world(const Client *client) {
    return client->viewer ? viewer_world(client->viewer) : client_world(client);
}

// Whether the game is on this client's own server, and others may join it.
static inline bool client_is_hosting(const Client *client) {
    return client->game && destination_is_local(&client->destination) &&
           url_option(&client->destination.url, "listen");
}

static inline void client_close_viewer(Client *client) {
    viewer_destroy(client->viewer);
    client->viewer = NULL;
    client->sound_due = false; // The scene that was drawn points into the viewer.
}

// The secret that `admin` commands are sent with. Empty if there is none.
static inline const char *client_admin_secret(const Client *client) {
    return destination_is_local(&client->destination) ? client->desc.local_secret
                                                      : client->desc.settings->run.admin_secret;
}
