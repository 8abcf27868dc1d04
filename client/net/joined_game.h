// The life of a game on this client: how it begins, and how it ends, by choice or by failure.
#pragma once

#include "client/state.h"

// On the level that `pending` has loaded, in place of any game there was.
void joined_game_begin(Client *client, PendingLevel *pending);
void joined_game_end(Client *client);              // Sends no Quit, so the server keeps the seats.
void joined_game_quit(Client *client);             // Sends Quit once, which frees the seats.
void joined_game_quit_player(LocalPlayer *player); // Frees one seat, and the game goes on.
void joined_game_drop_pending(LocalPlayer *player);

void joined_game_report_failure(Client *client, const char *what, const Destination *server,
                                const char *reason);
void joined_game_give_up(Client *client); // Ends the game, for the failure that was reported.
void joined_game_fail(Client *client, const char *reason); // Reports it and gives up.
// The same for the first player. Any other drops out, and the rest play on.
void joined_game_fail_player(Client *client, LocalPlayer *player, const char *reason);

// The seat whose holder, in the confirmed world, is this player; otherwise NO_SEAT.
uint16_t joined_game_seat(const Client *client, const LocalPlayer *player);
