// Chooses the transition screen (Paused, Loading, Saving, Connecting or Precaching), its text, and
// the banner that announces a travel.
#pragma once

#include "client/joined_game.h"
#include "client/state.h"
#include "client/travel/client_travel.h"

typedef struct {
    Screen screen;
    char detail[sizeof(Error)]; // What is being waited for, or why the client is in no game.
    float progress;             // Of a download, from 0 to 1; negative if there is none.
    char banner[sizeof(Error)];
} Transition;

typedef struct {
    ClientState state;
    const JoinedGame *game;       // NULL in the states that have none.
    const ClientTravel *travel;   // NULL unless travelling.
    const Connection *connection; // The first player's.
    const char *server, *reason;  // The server's name, and why the client left or failed.
    int64_t now_us;
} TransitionPass;

void transition_update(Transition *transition, const TransitionPass *pass, const Log *log);
