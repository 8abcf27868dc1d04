#include "games/arena/content/tool/plans.h"

#include <string.h>

#include "shared/base/util.h"

// Sets a cell and the one half a turn round, so that neither side has the better of the other.
static void set_turned(Plan *plan, int x, int y, char cell) {
    plan->cells[y][x] = plan->cells[plan->height - 1 - y][plan->width - 1 - x] = cell;
}

void plan_set_mirrored(Plan *plan, int x, int y, char cell) {
    set_turned(plan, x, y, cell);
    set_turned(plan, plan->width - 1 - x, y, cell);
}

static void add_tethers_turned(Plan *plan, PlanTether tether) {
    const int right = plan->width - 1, bottom = plan->height - 1;
    plan->tethers[plan->tether_count++] = tether;
    plan->tethers[plan->tether_count++] =
        (PlanTether){right - tether.anchor_x, bottom - tether.anchor_y, right - tether.ball_x,
                     bottom - tether.ball_y};
}

// A casting hall in the middle, a nest in each corner, and a gallery that loops round them.
static void plan_foundry(Plan *plan) {
    // clang-format off
    static const char quarter[22][28 + 1] = {
        "############################",
        "############################",
        "##c________####,,,,,,,,,####",
        "##_________####,S,,,,,,,,,,,",
        "##_________/,|,,,,,,c,,,,,,,",
        "##____N____/,|,,,,,,c,,,,s,,",
        "##_________/,|,,,,,,,,,,,,,,",
        "##_________####,,,,,,,,,,,,,",
        "##_+______c####///######////",
        "#####///#######...######....",
        "#####,,,#######.............",
        "#####---#####c..............",
        "##,,,,,,,,###...S...........",
        "##,S,,,,,,,,/.......FF======",
        "##,,,,,,,,,,/.......FF......",
        "##,,,,cc,,,,/.......=.......",
        "##,,,,,,,,###.......=...##..",
        "##::::,,,,###..##...=..r##..",
        "##::::,,,,###..##...=.......",
        "##:S::,,,,###.......=.......",
        "####::,,,,,,/.......=.......",
        "####::,,,,,,/....c..=.......",
    };
    // clang-format on
    *plan = (Plan){.width = 56,
                   .height = 44,
                   .nest_creatures = 6,
                   .theme = &THEME_FOUNDRY,
                   .portals = {{MAP_GLACIER, 27, 1, 0, 1}, {MAP_EXPANSE, 28, 42, 0, -1}}};
    for (int y = 0; y < plan->height / 2; y++)
        for (int x = 0; x < plan->width / 2; x++)
            plan_set_mirrored(plan, x, y, quarter[y][x]);
    add_tethers_turned(plan, (PlanTether){27, 13, 25, 11});
    add_tethers_turned(plan, (PlanTether){8, 21, 7, 18});
}

// A frozen lake with the rockets out on the ice, a shore that winds round it, two caves with nests
// and two quiet grottoes.
static void plan_glacier(Plan *plan) {
    // clang-format off
    static const char half[20][52 + 1] = {
        "####################################################",
        "####################################################",
        "#####______###########......############.....#######",
        "###_________########....S.....#########.......######",
        "##____N______######............#######.........#####",
        "##___________//.|......cc.......######.........#####",
        "##___________//.|......c.....s...######.......######",
        "###_+_______###.|..S..............#######...########",
        "####______######|....###....,,.......####---########",
        "######///########...#####...,,...S..............####",
        "######---#######.....###..::,,::.................###",
        "####.......###..........::::,,::::....FF.....S....##",
        "###..S..............::::::::,,::::::..FF..........##",
        "##..........S.....::::::::::::::::::....==........##",
        "##.....cc........::::c:::::::::##::::....==....#####",
        "##......c.......::::::::::::::###:::::....==...#####",
        "###.......S....:::::::::::::::##::::::.....==...####",
        "####...##.....::::FF::::::::::::::::::......=....###",
        "####...###..,,,,::FF:::::::::::::r::::...c........##",
        "###.....##..,,,,::::::::::::::::::::::...c...+..S.##",
    };
    // clang-format on
    *plan = (Plan){.width = 52,
                   .height = 40,
                   .nest_creatures = 8,
                   .theme = &THEME_ICE,
                   .portals = {{MAP_EXPANSE, 42, 2, 0, 1}, {MAP_FOUNDRY, 9, 37, 0, -1}}};
    for (int y = 0; y < plan->height / 2; y++)
        for (int x = 0; x < plan->width; x++)
            set_turned(plan, x, y, half[y][x]);
    add_tethers_turned(plan, (PlanTether){25, 15, 28, 13});
    add_tethers_turned(plan, (PlanTether){20, 21, 22, 19});
}

// Open ground in 8 x 8 lots, each with a spawn and a little cover, and two roads that cross. 24
// lots hold a nest of 20, which under 64 load bots keeps about 256 creatures alive.
static void plan_expanse(Plan *plan) {
    enum { LOT_SIDE = 16, FEATURE_SIDE = 8, MARGIN = (LOT_SIDE - FEATURE_SIDE) / 2 };
    // clang-format off
    static const char features[][FEATURE_SIDE][FEATURE_SIDE + 1] = {
        {"...___..", ".c_____.", ".._____.", "._______",
         ".___N___", "._______", ".._____.", "...___.."},
        {"...==...", "...==...", "..,,,,..", "==,FF,==",
         "==,FF,==", "..,,,,..", "...==..+", "...==..."},
        {"####,,,,", "####,,,,", "##,,,,,,", "##,,s,,,",
         ",,,,,,,,", ",,,,,,,,", ",,,,,,,c", ",,,,,,cc"},
        {"##----##", "##....##", "..::::..", "..:r::..",
         "..::::..", "..::::..", "........", "..////.."},
        {"........", ".cc.....", ".c......", "........",
         "....+...", "......##", "......##", "........"},
    };
    static const int lots[4][4] = {{0, 2, 4, 0},
                                   {3, 1, 0, 2},
                                   {4, 0, 3, 0},
                                   {1, 2, 0, 1}};
    // clang-format on
    *plan = (Plan){.width = 128,
                   .height = 128,
                   .nest_creatures = 20,
                   .theme = &THEME_RUINS,
                   .portals = {{MAP_FOUNDRY, 2, 63, 1, 0}, {MAP_GLACIER, 125, 64, -1, 0}}};
    for (int y = 0; y < plan->height / 2; y++) {
        for (int x = 0; x < plan->width / 2; x++) {
            const int across = x % LOT_SIDE - MARGIN, down = y % LOT_SIDE - MARGIN;
            char cell = PLAN_GROUND;
            if (MIN(x, y) < 2)
                cell = PLAN_WALL;
            else if (MIN(across, down) >= 0 && MAX(across, down) < FEATURE_SIDE)
                cell = features[lots[y / LOT_SIDE][x / LOT_SIDE]][down][across];
            else if (MAX(x, y) >= plan->width / 2 - 2)
                cell = PLAN_PATH;
            else if (across == FEATURE_SIDE + 1 && down == -1)
                cell = PLAN_SPAWN;
            plan_set_mirrored(plan, x, y, cell);
        }
    }
}

// The stages of the wave mode, in the order in which they are played.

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
static void plan_outpost(Plan *plan) {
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
static void plan_caverns(Plan *plan) {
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
static void plan_sanctum(Plan *plan) {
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

void plan_make(Plan *plan, ShippedMap map) {
    static void (*const PLANNERS[SHIPPED_MAP_COUNT])(Plan *) = {
        [MAP_FOUNDRY] = plan_foundry, [MAP_GLACIER] = plan_glacier, [MAP_EXPANSE] = plan_expanse,
        [MAP_OUTPOST] = plan_outpost, [MAP_CAVERNS] = plan_caverns, [MAP_SANCTUM] = plan_sanctum};
    PLANNERS[map](plan);
    plan->name = SHIPPED_MAP_NAMES[map];
    if (plan->waves) return;
    plan->tileset = map;
    // Each portal is at the back of a floor of 3 x 3 cells, cut into the wall if need be.
    for (size_t i = 0; i < COUNT_OF(plan->portals); i++) {
        const PlanPortal *portal = &plan->portals[i];
        const int x = portal->x + portal->facing_x, y = portal->y + portal->facing_y;
        for (int cell = 0; cell < 9; cell++)
            plan->cells[y + cell / 3 - 1][x + cell % 3 - 1] = PLAN_PATCH;
    }
}
