// From a save to a running match: the commands that take a new match to where the saved one was.
#pragma once

#include "server/admin/bans.h"
#include "server/save/save.h"

typedef struct {
    TickCommand *commands;
    size_t count, sent_count;
    size_t gone_count; // Of the save's objects, which the map no longer has.
} Restoration;

// The commands for the match and for the objects of `level`. Warns of objects that are gone.
Restoration restoration_create(const Save *save, const Level *level, const Log *log);
void restoration_destroy(Restoration *restoration);

// Hands out the seats, for the match numbered `match_number`, which starts with the next tick.
void restoration_seat_players(const Restoration *restoration, const Save *save, Seats *seats,
                              Bans *bans, uint32_t match_number);
// Adds as many commands as fit. True once the last has been added.
bool restoration_fill_tick_input(Restoration *restoration, TickInput *tick_input);
