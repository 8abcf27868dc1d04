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
// If a client travel has ended, moves to the new game or reports the failure.
void lifecycle_follow_travel(Client *client);

void lifecycle_open_replay(Client *client, Recording *recording); // Takes the recording.
void lifecycle_fail_replay(Client *client, const Error *error);   // The recording is damaged.

void lifecycle_reconnect(Client *client); // Runs the pending levels of the current game.
// Each pending level that is ready replaces its player's old connection.
void lifecycle_adopt_reconnections(Client *client);
// Moves from JOINING to ACTIVE once the first player is in control or is spectating.
void lifecycle_note_play(Client *client);

// The first player's failure ends the game, and any other player drops out alone. REFUSE_RESTART
// makes all of them wait for the server instead.
void lifecycle_fail_player(Client *client, LocalPlayer *player, RefuseReason refusal,
                           const char *reason);
void lifecycle_fail(Client *client, const char *reason);
// `words` begin the message, and the server's name ends it.
void lifecycle_leave(Client *client, const char *words);
void lifecycle_begin_exit(Client *client);
void lifecycle_quit_game(Client *client); // Sends each player's Quit once, and frees the game.
