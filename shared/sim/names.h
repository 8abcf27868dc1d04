// What events, saves and scripts call teams and outcomes. Saves hold these, so they never change.
#pragma once

#include "shared/sim/tick_input.h"

// Each starts with "none" and ends with NULL.
extern const char *const TEAM_NAMES[TEAM_COUNT + 1], *const OUTCOME_NAMES[OUTCOME_COUNT + 1];

// These give NULL for none, which becomes JSON's null or Lua's nil.
const char *team_name_or_null(Team team);
const char *outcome_name_or_null(Outcome outcome);
