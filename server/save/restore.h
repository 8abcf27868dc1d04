// From a save to a running match: the commands that take a fresh match to where the saved one was.
#pragma once

#include "server/save/save.h"
#include "server/server.h"

typedef struct {
    TickCommand *commands;
    size_t count, sent_count;
    size_t gone_count; // Of the save's objects, which the map no longer has.
} Restoration;

// Hands out the seats and the script's table. `level` is that of the match numbered `match_number`,
// which starts with the next frame.
Restoration restoration_begin(Server *server, const Save *save, const Level *level,
                              uint32_t match_number);
// Adds as many commands as fit. True once all of the save, the seats too, is in a frame.
bool restoration_fill_tick_input(Restoration *restoration, const Seats *seats,
                                 TickInput *tick_input);
void restoration_destroy(Restoration *restoration);
