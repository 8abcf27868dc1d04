// All that the client tells its view about one frame.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/chat_log.h"
#include "client/detail.h"
#include "client/lobby.h"
#include "client/prediction/smoothing.h"
#include "client/replay/replay_view.h"
#include "shared/base/pacing.h"
#include "shared/log/log.h"
#include "shared/settings/settings.h"
#include "shared/sim/world.h"
#include "shared/stats/anim_usage.h"
#include "shared/stats/stats.h"

typedef enum {
    SCREEN_NONE,
    SCREEN_PAUSED,
    SCREEN_LOADING,
    SCREEN_CONNECTING,
    SCREEN_PRECACHING,
    SCREEN_SAVING,
    SCREEN_FAILED,
    SCREEN_LEFT, // In no game: at the start, or after `disconnect`.
    SCREEN_COUNT
} Screen;

// Whether play goes on in plain view, under a label at most.
static inline bool screen_shows_play(Screen screen) {
    return screen == SCREEN_NONE || screen == SCREEN_PRECACHING || screen == SCREEN_SAVING;
}

static inline bool screen_is_between_games(Screen screen) {
    return screen == SCREEN_FAILED || screen == SCREEN_LEFT;
}

typedef enum {
    PHASE_LIVE,
    PHASE_STALLED, // The last frame before the main thread stops.
    PHASE_WAITING, // For the server, the missed ticks or a snapshot.
    PHASE_CATCHING_UP,
} Phase;

typedef struct {
    Phase phase;
    uint32_t backlog_ticks, peak_backlog_ticks;
    float speed; // Times real time.
} CatchUpView;

enum { NET_SAMPLES = 120, NET_SAMPLES_PER_SECOND = 10 };

typedef struct {
    float rtt_ms, loss_percent;
    float backlog_ticks; // The largest backlog during this sample.
    float late_inputs;   // How many inputs were late during it.
    float correction_px; // The largest correction during it.
} NetSample;

typedef struct {
    NetSample samples[NET_SAMPLES]; // Oldest first.
    uint32_t late_inputs;           // The total since the client started.
    uint8_t repeats, lead_ticks;
} NetView;

enum { VIEWPORTS_MAX = 2 };

typedef enum { PAD_NONE, PAD_AT_HAND, PAD_IN_USE, PAD_WANTED } PadUse;

typedef struct {
    int64_t elapsed_us; // Since the last frame was drawn: for the camera and effects.
    const Settings *settings;
    Screen screen;
    float screen_progress;     // Of a download, from 0 to 1; negative if there is none.
    const char *screen_detail; // What is being waited for, or why it failed. Never NULL.

    // Both worlds are NULL until there is a game. The Level may be freed between any two frames, so
    // compare hashes to tell whether it is the same one.
    const World *world;     // Where things are: predicted, or confirmed while not live.
    const World *confirmed; // Scores, the clock and health come from here.
    float blend; // From 0 to 1: draw each body at its position - (1 - blend) * its velocity.
    float others_age_ticks;     // With `interpolating`, how far before world->tick the others are.
    const Smoothing *smoothing; // NULL while nothing is predicted.
    const Events *events;       // Since the last frame drawn. A catch-up's ticks add none.
    uint16_t seat;              // NO_SEAT for a spectator.
    uint16_t watched;           // The seat that a spectator follows; NO_SEAT if nobody plays.
    bool bot;                   // Whether a bot, not the mouse, aims.
    bool interpolating;         // Whether the players other than `seat` are drawn in the past.

    // On a split screen, the second viewport draws a copy of the scene in which `seat` is
    // `second_seat` and `viewport` is 1.
    bool split;
    uint16_t second_seat;
    uint8_t viewport;
    PadUse pad; // The view fills this in, for the hints.

    ReplayView replay;
    Lobby lobby;
    const LogTail *log_tail; // May be NULL.
    const char *banner;      // A line such as a travel's countdown, or empty.
    bool admin;              // Whether the server takes this player's `admin` commands.

    CatchUpView catch_up;
    bool match_waits; // The match pauses for this stall: the player is alone in a local game.
    // NULL until a game is live. During a stall, timeline_now() counts the backlog.
    const Timeline *timeline;
    const char *notice; // One line, such as "5.0 s behind, caught up in 0.5 s"; or empty.

    const ChatLog *chat;     // NULL outside a game, like `rtts_ms`.
    const uint16_t *rtts_ms; // By seat; 0 if unknown.

    Detail detail;
    unsigned stat_groups; // StatGroup bits.
    // The view adds what it alone can measure to these two. Either may be NULL.
    Stats *stats;
    AnimUsage *anim_usage;
    PacingCounts pacing;
    const NetView *net;
} Scene;

// Where this frame shows a body of scene->world, in subpixels. `body` must point into that world.
Vec scene_body_place(const Scene *scene, const Body *body);
// The same for a player, who may be drawn in the past. Use it for every player's body.
Vec scene_player_place(const Scene *scene, uint16_t seat);

static inline bool scene_interpolates(const Scene *scene, uint16_t seat) {
    return scene->interpolating && seat != scene->seat;
}

// The world from which to draw all else about a player: their health, aim and so on.
static inline const World *scene_player_world(const Scene *scene, uint16_t seat) {
    return scene_interpolates(scene, seat) ? scene->confirmed : scene->world;
}

// Whom the camera follows, or NO_SEAT.
static inline uint16_t scene_focus(const Scene *scene) {
    return scene->seat < scene->world->seat_count ? scene->seat : scene->watched;
}
