// Composes each frame's Scene, and hands it to the platform to be drawn and then heard.
#pragma once

#include "client/state.h"

void present_choose_detail(Client *client); // From the last frame drawn.
void present_draw(Client *client);
void present_sound(Client *client); // Of the frame just drawn, if any. It uses up the events.
bool present_screenshot(Client *client, const char *path, Error *error);
