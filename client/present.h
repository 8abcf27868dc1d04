// What the player is shown: the transition screen, notices, and the scene for each frame.
#pragma once

#include "client/state.h"

void present_show(Client *client, const char *notice);
void present_notice(Client *client, const char *format, ...) PRINTF_LIKE(2); // And on the terminal.
void present_too_slow(Client *client);
void present_choose_screen(Client *client);
void present_choose_detail(Client *client); // From the last frame drawn.
void present_draw(Client *client);
void present_sound(Client *client); // Of the frame just drawn, if any. It uses up the events.
bool present_screenshot(Client *client, const char *path, Error *error);
// The groups of `stat` that are on, once a second, for those with no window.
void present_print_stats(Client *client);
