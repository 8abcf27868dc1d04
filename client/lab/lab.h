// The stall lab: several real clients side by side in one window, on a local server.
//
//     scenes.c       what each scene compares, and its captions
//     experiment.c   a scene as it runs: servers, clients and phases
//     pane.c         one client
//     view/          the window's layout, drawing and controls
#pragma once

#include "client/view/window.h"
#include "shared/system/app.h"

// Runs until the user leaves the lab or ends the program, which sets `app->console.quit`. It turns
// client.lab off, and leaves the settings that its controls change as it found them.
bool lab_run(App *app, Window *window, Error *error);
