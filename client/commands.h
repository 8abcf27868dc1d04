// The client's console commands, whether they are typed, bound to a key or chosen in a menu.
#pragma once

#include "client/internal.h"

// Runs or queues what the keys, the chat box, the menus and the window's console have asked for.
void commands_take_input(Client *client, const PlatformInput *input);

SettingCheck commands_check_setting; // Its context is the Client.

void commands_run(Client *client);        // Runs the queued commands that are due.
void commands_tick_admin(Client *client); // Repeats an `admin` call, and reports its failure.
