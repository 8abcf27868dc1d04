// Composes each frame's Scene from the client's modules, and hands it to the platform. The Scene
// is all that the view ever sees of a client.
#pragma once

#include "client/internal.h"

void draw_choose_screen(Client *client); // Updates the transition screen and the banner.
void draw_frame(Client *client);
// Redraws the frame before a stall, with a fresh count of the packets that have piled up. The
// statistics do not count it as a frame.
void draw_stall_again(Client *client);
// Plays the sounds of the frame just drawn, if there was one, and clears its events.
void draw_play_sound(Client *client);
bool draw_screenshot(Client *client, const char *path, Error *error);
Lobby draw_lobby(const Client *client); // What the menus show of the connection.
