// The core's side of the menus and of the window's console.
#pragma once

#include "client/state.h"

void front_obey(Client *client, const FrontInput *input);
Lobby front_lobby(const Client *client);
void front_note_arrival(Client *client); // In a new game.
