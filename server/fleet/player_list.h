// The people who hold seats, away or not. Bots are left out, since they give their seats up.
#pragma once

#include <jansson.h>

#include "shared/sim/world.h"

typedef struct {
    uint16_t seats, count;
    uint32_t arrival_count;        // How often a person has taken a seat.
    uint32_t holders[PLAYERS_MAX]; // By seat: the person's serial plus 1, or 0 for nobody.
    char names[PLAYERS_MAX][NAME_SIZE];
} PlayerList;

bool player_list_update(PlayerList *people, const World *world); // Returns whether it changed.
void player_list_copy(PlayerList *to, const PlayerList *from);   // All but `holders`.
// A new object whose keys are the names. No two players have the same name (unique_name.h).
json_t *player_list_name_set(const PlayerList *people);
