#include "games/arena/content/tool/wave_plans.h"

#include <string.h>

#include "shared/base/util.h"

enum { WAVE_NEST_CREATURES = 40 };

// From its north-west quarter. The way out is to the north, and its image is only an alcove.
static void unfold(Plan *plan, const char *const *quarter, size_t row_count) {
    plan->waves = true;
    plan->nest_creatures = WAVE_NEST_CREATURES;
    plan->width = 2 * (int)strlen(quarter[0]);
    plan->height = 2 * (int)row_count;
    for (int y = 0; y < plan->height / 2; y++)
        for (int x = 0; x < plan->width / 2; x++)
            plan_set_mirrored(plan, x, y, quarter[y][x]);
    for (int y = plan->height / 2; y < plan->height; y++) {
        for (char *cell = plan->cells[y]; cell < plan->cells[y] + plan->width; cell++)
            if (*cell == PLAN_EXIT || *cell == PLAN_EXIT_DOOR) *cell = PLAN_PATH;
    }
}

// A courtyard where two roads cross, with a lair behind a gate in each corner.
void plan_outpost(Plan *plan) {
    // clang-format off
    static const char *const quarter[] = {
        "######################",
        "######################",
        "##################EEEE",
        "##_______#########EEEE",
        "##_______#########EEEE",
        "##___W___###########,,",
        "##_______###########XX",
        "##_______###........,,",
        "####___####...c.....,,",
        "####DDD###....cc..h.,,",
        "###.................,,",
        "##.........FF.......,,",
        "##..g......FF===....,,",
        "##.....##......=...,,,",
        "##.....##......=.,,S,,",
        "##..............,,,,,,",
        "##,,,,,,,,,,,,,,S,,,,,",
        "##,+,,,,,,c,,,,,,,,,,,",
    };
    // clang-format on
    *plan = (Plan){.theme = &THEME_RUINS, .tileset = MAP_EXPANSE};
    unfold(plan, quarter, COUNT_OF(quarter));
}

// A frozen pool in a cave. Tunnels lead from the lairs, so the swarm arrives in streams.
void plan_caverns(Plan *plan) {
    // clang-format off
    static const char *const quarter[] = {
        "##########################",
        "##########################",
        "####_____#############EEEE",
        "###_______############EEEE",
        "##____W____###########EEEE",
        "##_________#############,,",
        "###_______####.....#####XX",
        "####____#####...h...###.,,",
        "#####DDD####............,,",
        "#####...###....##.......,,",
        "####..........####..c...,,",
        "####...........##.....::::",
        "#####...cc..........::::::",
        "#######..c..FF....::::::::",
        "########....FF...::::S::::",
        "##___####.......:::::::k::",
        "#_____####..g...::c:::::::",
        "#______D//.....::::S::::::",
        "#__W___D//.....:::::::::::",
        "#______D//..+..:::::::::::",
    };
    // clang-format on
    *plan = (Plan){.theme = &THEME_ICE, .tileset = MAP_GLACIER};
    unfold(plan, quarter, COUNT_OF(quarter));
}

// A keep with four doorways, inside a ring of halls onto which eight lairs open.
void plan_sanctum(Plan *plan) {
    // clang-format off
    static const char *const quarter[] = {
        "############################",
        "############################",
        "##_______###_______#####EEEE",
        "##_______###_______#####EEEE",
        "##___W___###___W___#####EEEE",
        "##_______###_______#######,,",
        "##_______#####___#########XX",
        "####___#######DDD######...,,",
        "####DDD###,,,,,,,,,,,,,,,,,,",
        "##,,,,,,,,,,,,,,,,,,,,,,,,,,",
        "##,,,,,,,,,,c,,,,,,,,c,,,,,,",
        "##,,g,,,,,,,,,,,,,,,,,,,,,,,",
        "##,,,,,FF,,,,############///",
        "##,,,,,FF,,,,####h.......---",
        "##::,,,,,,,,,###............",
        "##::::,,,,,,,##....FF=======",
        "##::::,,cc,,,##....FF.......",
        "##:+::,,,,,,,##....=...S....",
        "##::::,,,,,,,##..k.=........",
        "##::::,,,,,,,/|....=.S......",
        "####::,,,,,,,/|....=........",
        "####::,,,,,,,/|....=........",
    };
    // clang-format on
    *plan = (Plan){.theme = &THEME_FOUNDRY, .tileset = MAP_FOUNDRY};
    unfold(plan, quarter, COUNT_OF(quarter));
}
