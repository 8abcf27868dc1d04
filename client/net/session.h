// The life of a game on this client: how it begins, and how it ends, by choice or by failure.
#pragma once

#include "client/state.h"

// On the level that `pending` has loaded, in place of any game there was.
void session_begin_game(Client *client, PendingLevel *pending);
void session_end_game(Client *client);         // Sends no Quit, so the server keeps the seats.
void session_quit(Client *client);             // Sends Quit once, which frees the seats.
void session_quit_player(LocalPlayer *player); // Frees one seat, and the game goes on.
void session_drop_pending(LocalPlayer *player);

void session_report_failure(Client *client, const char *what, const Destination *server,
                            const char *reason);
void session_give_up(Client *client); // Ends the game, for the failure that was reported.
void session_fail(Client *client, const char *reason); // Reports it and gives up.
// The same for the first player. Any other drops out, and the rest play on.
void session_fail_player(Client *client, LocalPlayer *player, const char *reason);

// The seat whose holder, in the confirmed world, is this player; otherwise NO_SEAT.
uint16_t session_seat(const Client *client, const LocalPlayer *player);
