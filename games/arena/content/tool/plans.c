#include "games/arena/content/tool/plans.h"

#include "games/arena/content/tool/wave_plans.h"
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
