// The client's state, which the core's files share and the view never sees.
#pragma once

#include "client/catch_up/catch_up.h"
#include "client/catch_up/recovery.h"
#include "client/catch_up/stall.h"
#include "client/client.h"
#include "client/loading/upcoming.h"
#include "client/net/admin.h"
#include "client/net/chat.h"
#include "client/net/connection.h"
#include "client/net/identities.h"
#include "client/net/net_stats.h"
#include "client/net/recents.h"
#include "client/prediction/input_stream.h"
#include "client/prediction/prediction.h"
#include "client/present/spectator.h"
#include "client/travel/client_travel.h"
#include "client/travel/passwords.h"
#include "client/travel/pending_level.h"
#include "client/world/replica.h"
#include "shared/sim/bots.h"
#include "shared/stats/anim_usage.h"

// A player on this machine, and their connection.
struct LocalPlayer {
    Applicant applicant;
    PendingLevel *pending; // A first connection, or a fresh one beside one that has gone quiet.
    bool pending_forced;   // By `reconnect` or a server travel, so it goes on although the old one
                           // answers.
    Connection connection;
    Join join; // For the next connection: what a second player brings through client travel.
    PlayerInput input; // Its taps stay set until a tick takes them.
    InputStream inputs;
    bool in_control;  // And reported so, on this connection.
    bool had_control; // In this game.
    bool refused;     // By the server, so this player does not reconnect.
    bool closed;      // Their viewport is, and awaits the clean-up step.
};

// All that lasts from joining one run of a server to leaving it.
typedef struct {
    bool begun;            // The player has had control, or is watching.
    bool awaiting_restart; // Its server has said that it shuts down, but may be back.
    Replica replica;
    Recovery recovery;
    CatchUp catch_up;
    Prediction *prediction; // While live.
    Bots *bots;
    uint32_t followed_epoch; // The map that those two are for.
    Spectator spectator;

    MapFetch upcoming;                   // The next map.
    uint32_t drawn_epoch, charted_epoch; // The last map that was drawn, and marked on the charts.
    bool precaching;        // The first view of a map that was not prepared is still filling.
    uint8_t flushed_serial; // Of the server's last `flush` that is done.

    Chat chat;
    uint16_t rtts_ms[PLAYERS_MAX]; // By seat.
} JoinedGame;

struct Client {
    ClientDesc desc;
    Pacer pacer;
    int64_t now_us, elapsed_us; // When this pass began, and how long after the last.
    bool woke_from_stall;       // The time since the last pass held a stall, of whatever kind.
    bool frame_held_stall;      // There was a stall since the last frame was drawn.
    bool running;
    bool sound_due; // The sound of the last frame drawn has yet to be played.

    LocalPlayer *players;  // The first leads, and fetches for all.
    uint16_t player_count; // One more than the description's on a split screen.
    Identities second_identity;
    JoinedGame *game;        // NULL before the first connection is made, and after leaving.
    int64_t joined_us;       // When play first began; NEVER_US until then.
    uint32_t left_at_tick;   // Of the last game.
    Destination destination; // Of the game, or of the last attempt at one.
    ClientTravel *travel;    // NULL unless travelling.
    Recents recents;
    uint32_t dial_count; // Of trips, so that a late event of one is not taken for the next's.
    bool flushing;       // Blocking on loading.
    uint32_t say_count;  // Through all games, since a server may remember the last.
    Passwords passwords;
    SecretCache secrets;
    AdminCall admin;
    int64_t disconnect_until_us;
    bool left, failed; // In no game and going to none; and whether by a failure.
    bool exiting;
    Error reason;         // For having left or failed.
    RefuseReason refusal; // The server's, if that is why it failed.

    PlatformInput input;
    Stall stall;

    Screen screen;
    char screen_detail[sizeof(Error)];
    float screen_progress;
    char banner[sizeof(Error)], notice[sizeof(Error)];
    int64_t notice_until_us;
    Events events; // Since the last frame drawn.
    Stats *stats;
    AnimUsage *anim_usage; // NULL unless it is traced.
    Path anim_usage_path;
    int64_t anim_usage_saved_us;
    Rate stat_printing;
    NetStats net_stats;
    DetailGovernor detail;
    int64_t unjudged_frame_us; // The last frame's length, until it has counted towards detail.
    Scene drawn;               // Valid only while `sound_due`.
    int64_t drawn_us, worst_frame_us;
    MedianFilter draw_time; // What a draw is expected to take.
    int64_t steady_draw_us; // The part of the last pass's draw that was expected; else 0.
};

static inline LocalPlayer *players_end(const Client *client) {
    return client->players + client->player_count;
}
