// The changes between the states of state.h:
//
//     DISCONNECTED, FAILED -> CONNECTING -> JOINING -> ACTIVE -> AWAITING_RESTART
//
// Arriving at another server, or at a new run of the same one, leads back to JOINING. Leaving leads
// to DISCONNECTED. A failure leads to FAILED, or to CONNECTING if a client travel may yet succeed.
#pragma once

#include "client/internal.h"

// These start a client travel, in place of any that is under way.
void lifecycle_open(Client *client, const Url *url);
bool lifecycle_browse(Client *client, const char *text, TravelKind kind, Error *error);
// An empty `text` means the last server.
bool lifecycle_open_with_password(Client *client, const char *text, const char *password,
                                  Error *error);
// Trusts the new key of the server that was last refused for one, and goes there.
bool lifecycle_accept_key(Client *client, const KeyText *key, Error *error);
void lifecycle_cancel_travel(Client *client);
// Acts on a client travel that has ended: changes games, or reports why not.
void lifecycle_follow_travel(Client *client);

void lifecycle_open_replay(Client *client, Recording *recording); // Takes the recording.
void lifecycle_fail_replay(Client *client, const Error *error); // The recording is damaged.

void lifecycle_reconnect(Client *client);           // Runs the pending levels of the current game.
void lifecycle_adopt_reconnections(Client *client); // Those that are ready replace the old links.
void lifecycle_note_play(Client *client);           // After the world tick: JOINING may be over.

// The first player's failure ends the game, and any other player drops out alone. REFUSE_RESTART
// makes all of them wait for the server instead.
void lifecycle_fail_player(Client *client, LocalPlayer *player, RefuseReason refusal,
                           const char *reason);
void lifecycle_fail(Client *client, const char *reason);
// `words` begin the message, and the server's name ends it.
void lifecycle_leave(Client *client, const char *words);
void lifecycle_begin_exit(Client *client);
void lifecycle_quit_game(Client *client); // Sends each player's Quit once, and frees the game.
