// Runs a server for real: opens its ports, chooses and cooks its first map, and loops until it is
// told to stop.
#pragma once

#include "server/fleet/fleet.h"
#include "shared/level/url.h"
#include "shared/system/app.h"

// Refuses settings that contradict each other or the game.
bool host_check_settings(const Settings *settings, Error *error);
// `url` is the command line's. `fleet` is NULL outside a fleet.
bool host_run(App *app, Fleet *fleet, Url *url, Error *error);
