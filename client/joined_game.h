// The state that lasts from joining a server's process to leaving it. This module also has the
// client's world tick, which steps the server's tick inputs and sends the local players' inputs.
#pragma once

#include "client/catch_up/frame_skip.h"
#include "client/catch_up/meanwhile.h"
#include "client/catch_up/recovery.h"
#include "client/net/chat.h"
#include "client/net/local_players.h"
#include "client/net/transfer_watchdog.h"
#include "client/prediction/interpolation.h"
#include "client/prediction/prediction.h"
#include "client/present/spectator.h"
#include "shared/sim/bots.h"

typedef struct {
    ClientMapChange maps;
    Replica replica;
    Recovery recovery;
    TransferWatchdog recovery_watchdog, map_watchdog;
    CatchUp catch_up;
    PlayerSummary last_live;     // The first player's figures when the client was last live.
    Prediction *prediction;      // NULL unless live.
    Interpolation interpolation; // All zeros unless other players are drawn in the past.
    float others_age_ticks;      // For the next PredictionPass.
    Bots *bots;                  // NULL until client.bot first needs an input on this map.
    Events events;               // Since the last frame drawn.
    Spectator spectator;
    Chat chat;
    uint16_t rtts_ms[PLAYERS_MAX]; // By seat.
} JoinedGame;

// Takes over the level.
JoinedGame *joined_game_create(const ClientDesc *desc, Level *level, const Welcome *welcome);
void joined_game_destroy(JoinedGame *game);
// A local player has a fresh connection. Transfers on the `first` player's old one are abandoned.
void joined_game_take_welcome(JoinedGame *game, const Welcome *welcome, bool first);

// Takes a Chunk or a NotFound.
void joined_game_take_chunk(JoinedGame *game, const Message *message, int64_t arrived_us);
// False if a snapshot, missed ticks or the next map has made no progress for too long.
bool joined_game_watch_transfers(JoinedGame *game, const WatchdogPass *pass);

// The world tick is these three, in order.
void joined_game_step(JoinedGame *game, LocalPlayers *players, FrameSkip *timing,
                      Timeline *timeline, Notice *notice);
bool joined_game_follow_map(JoinedGame *game); // True if the confirmed world is on a new map.
void joined_game_send_inputs(JoinedGame *game, LocalPlayers *players, const FrameSkip *timing);

void joined_game_stall(JoinedGame *game, LocalPlayers *players);
void joined_game_ping(const JoinedGame *game, LocalPlayers *players, int64_t now_us);
// Brings the predicted world up to date, and adds the worlds and the seats to the scene.
void joined_game_fill_scene(JoinedGame *game, const LocalPlayers *players, Scene *scene);

static inline bool joined_game_is_live(const JoinedGame *game) {
    return game && catch_up_is_live(&game->catch_up);
}
