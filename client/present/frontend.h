// The core's side of the front end, which is the menus and the window's console.
#pragma once

#include "client/state.h"

void frontend_take_input(Client *client, const FrontendInput *input);
Lobby frontend_lobby(const Client *client);
void frontend_note_arrival(Client *client); // In a new game.
