// The match that every game gets from the engine: scores, teams, a clock, an intermission that
// shows the result, and then the next match.
#pragma once

#include "shared/sim/world.h"

// For a game's rules. They should call none of these in a predicted step.
void match_add_score(World *world, uint16_t seat, int32_t points);     // To the player's team too.
void match_add_own_score(World *world, uint16_t seat, int32_t points); // Not to the team.
void match_add_team_score(World *world, Team team, int32_t points);
void match_add_tally(World *world, uint16_t seat, uint8_t tally); // Adds one.
void match_announce(World *world, const char *text, int32_t ticks);
void match_set_caption(World *world, const char *text);
void match_end(World *world, Outcome outcome); // Before its time is up.

static inline bool match_is_over(const World *world) { return world->match.intermission_ticks > 0; }

// Whether a player may move to `team` now. The teams must stay even, or a bot must be able to even
// them.
bool match_allows_team_change(const World *world, uint16_t seat, Team team);

// For world_step().
void match_change_team(World *world, uint16_t seat, Team team);
void match_assign_team(World *world, uint16_t seat, Team wanted);
void match_tick(World *world, bool predicted, Events *events);
