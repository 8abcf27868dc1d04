#include "shared/sim/names.h"

const char *const TEAM_NAMES[TEAM_COUNT + 1] = {
    [TEAM_NONE] = "none", [TEAM_BLUE] = "blue", [TEAM_RED] = "red"};
const char *const OUTCOME_NAMES[OUTCOME_COUNT + 1] = {
    [OUTCOME_NONE] = "none", [OUTCOME_WON] = "won", [OUTCOME_LOST] = "lost"};

const char *team_name_or_null(Team team) { return team == TEAM_NONE ? NULL : TEAM_NAMES[team]; }

const char *outcome_name_or_null(Outcome outcome) {
    return outcome == OUTCOME_NONE ? NULL : OUTCOME_NAMES[outcome];
}
