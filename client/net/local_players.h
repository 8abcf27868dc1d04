// The players on this machine. Each has an identity and a connection of their own, and all share
// one world. The first player leads: maps, snapshots and chat use that player's connection.
#pragma once

#include "client/net/connection.h"
#include "client/net/identities.h"
#include "client/prediction/input_stream.h"
#include "client/present/notice.h"

// Why a player other than the first is out of the game. Such a player does not reconnect.
typedef enum { DROPOUT_NONE, DROPOUT_NEVER_JOINED, DROPOUT_LOST_CONNECTION } Dropout;

typedef struct {
    LoginIdentity login_identity;
    Connection connection;
    PendingLevel *pending; // A fresh connection that is being made beside `connection`, or NULL.
    bool pending_forced;   // `pending` is to replace `connection` even if that still works.
    Join join;             // For the next connection. It holds the second player's travel ticket.
    PlayerInput input;     // Its presses stay set until a tick takes them.
    InputStream inputs;
    bool in_control;  // `joined` has been logged on this connection, and the seat is still held.
    bool had_control; // `in_control` has been true at some time in this game.
    bool closed;      // Their viewport is closed, and awaits the clean-up step.
    Dropout dropout;
    Error dropout_reason;
} LocalPlayer;

typedef struct {
    const ClientDesc *desc;
    Destination *destination; // The server that they are on.
    SecretCache *secrets;
    LocalPlayer *items;
    uint16_t count;
    uint8_t viewport_count; // How many players, from the first on, have a viewport.
    Identities second_identity;
    uint32_t travel_dial_count; // Keeps one client travel's link ids apart from the next one's.
    int64_t disconnect_until_us;
    int64_t look_up_us; // When a reconnection may next look the server's name up.
} LocalPlayers;

void local_players_init(LocalPlayers *players, const ClientDesc *desc, Destination *destination,
                        SecretCache *secrets);
void local_players_destroy(LocalPlayers *players);
static inline LocalPlayer *local_players_end(const LocalPlayers *players) {
    return players->items + players->count;
}
// Names every player but the first after client.name and a number, for their next connections.
void local_players_name_others(LocalPlayers *players);

// The seat whose holder in `world` is this player; otherwise NO_SEAT. `world` may be NULL.
uint16_t local_player_seat(const LocalPlayer *player, const World *world);
// With `stale`, presses that no tick has taken yet are dropped.
void local_players_take_input(LocalPlayers *players, const PlatformInput *input, bool stale);
void local_players_note_stall(LocalPlayers *players, int64_t ended_us);

void local_player_drop_pending(LocalPlayer *player);
void local_player_drop_out(LocalPlayer *player, const char *reason);
void local_player_quit(LocalPlayer *player); // Sends Quit, which frees the seat.
// Quits the players from index `first` on.
void local_players_quit(LocalPlayers *players, uint16_t first);
void local_players_close(LocalPlayers *players); // Sends no Quit, so the server keeps the seats.

// Logs why a player has begun to wait for a seat or for a spectator's place.
void local_players_announce_waits(LocalPlayers *players, Notice *notice);
// Why a player who has a viewport is waiting, or empty.
const char *local_players_wait_text(const LocalPlayers *players);

static inline bool local_players_are_split(const LocalPlayers *players) {
    return players->viewport_count > 1;
}
bool local_players_split_screen(LocalPlayers *players, Notice *notice, int64_t now_us,
                                Error *error);
// Closes the newest viewport. It stays until the next clean-up.
void local_players_close_viewport(LocalPlayers *players);
// Frees the seat of a second player who left or dropped out. False once no viewport is left.
bool local_players_clean_up_viewports(LocalPlayers *players, Notice *notice, int64_t now_us);
