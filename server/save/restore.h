// Restores a save: the commands that bring a new match to the saved match's state.
#pragma once

#include "server/players/bans.h"
#include "server/save/save.h"

typedef struct {
    TickCommand *commands;
    size_t count, sent_count;
    size_t missing_count; // How many of the save's objects the map no longer has.
} Restoration;

// Builds the commands for the match and its objects. Warns of saved objects that `level` lacks.
Restoration restoration_create(const Save *save, const Level *level, const Log *log);
void restoration_destroy(Restoration *restoration);

// Hands out the seats, for the match numbered `match_number`, which starts with the next tick.
void restoration_seat_players(const Restoration *restoration, const Save *save, Seats *seats,
                              Bans *bans, uint32_t match_number);
// Adds as many commands as fit. True once the last has been added.
bool restoration_fill_tick_input(Restoration *restoration, TickInput *tick_input);
