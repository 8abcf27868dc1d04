#include "content/tool/plans.h"

#include "shared/base/util.h"

// Both maps mirror their top left quarter, so that no corner has the better of another.
static void set_mirrored(Plan *plan, int x, int y, char cell) {
    const int far_x = plan->width - 1 - x, far_y = plan->height - 1 - y;
    plan->cells[y][x] = plan->cells[y][far_x] = cell;
    plan->cells[far_y][x] = plan->cells[far_y][far_x] = cell;
}

// A casting hall in the middle, a nest in each corner, and a gallery that loops round them.
void plan_foundry(Plan *plan) {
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
    *plan = (Plan){.width = 56, .height = 44, .nest_creatures = 6};
    for (int y = 0; y < plan->height / 2; y++)
        for (int x = 0; x < plan->width / 2; x++)
            set_mirrored(plan, x, y, quarter[y][x]);
}

// Open ground in 8 x 8 lots, each with a spawn and a little cover. 16 hold a nest of 16.
void plan_expanse(Plan *plan) {
    enum { LOT_SIDE = 16, FEATURE_SIDE = 8, MARGIN = (LOT_SIDE - FEATURE_SIDE) / 2 };
    // clang-format off
    static const char features[][FEATURE_SIDE][FEATURE_SIDE + 1] = {
        {"________", "_c______", "________", "________",
         "____N___", "________", "________", "________"},
        {"...==...", "...==...", "..,,,,..", "==,FF,==",
         "==,FF,==", "..,,,,..", "...==..+", "...==..."},
        {"####,,,,", "####,,,,", "##,,,,,,", "##,,s,,,",
         ",,,,,,,,", ",,,,,,,,", ",,,,,,,c", ",,,,,,cc"},
        {"##----##", "##....##", "..::::..", "..:r::..",
         "..::::..", "..::::..", "........", "..////.."},
        {"........", ".cc.....", ".c......", "........",
         "....+...", "......##", "......##", "........"},
    };
    static const int lots[4][4] = {{0, 2, 4, 1},
                                   {3, 1, 0, 2},
                                   {4, 0, 3, 4},
                                   {1, 2, 0, 1}};
    // clang-format on
    *plan = (Plan){.width = 128, .height = 128, .nest_creatures = 16};
    for (int y = 0; y < plan->height / 2; y++) {
        for (int x = 0; x < plan->width / 2; x++) {
            const int across = x % LOT_SIDE - MARGIN, down = y % LOT_SIDE - MARGIN;
            char cell = PLAN_SLAB;
            if (MIN(x, y) < 2)
                cell = PLAN_WALL;
            else if (MIN(across, down) >= 0 && MAX(across, down) < FEATURE_SIDE)
                cell = features[lots[y / LOT_SIDE][x / LOT_SIDE]][down][across];
            else if (across == FEATURE_SIDE + 1 && down == -1)
                cell = PLAN_SPAWN;
            set_mirrored(plan, x, y, cell);
        }
    }
}
