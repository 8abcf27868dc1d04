#include "games/arena/content/tool/tmx.h"

#include "games/arena/content/tool/tileset.h"
#include "shared/base/random.h"
#include "shared/base/util.h"

static const struct {
    PlanCell cell;
    StampKind stamp;
} FLOORS[] = {
    {PLAN_GROUND, STAMP_GROUND}, {PLAN_PATH, STAMP_PATH},       {PLAN_LAIR, STAMP_LAIR},
    {PLAN_PATCH, STAMP_PATCH},   {PLAN_CHANNEL, STAMP_CHANNEL}, {PLAN_THRESHOLD, STAMP_THRESHOLD},
    {PLAN_GATE, STAMP_LAIR},     {PLAN_EXIT_DOOR, STAMP_PATH},  {PLAN_EXIT, STAMP_PATCH}};

static const struct {
    PlanCell cell;
    StampKind stamp;
    const char *class;
    const char *name; // A named one is dormant until the script wakes it.
} MARKERS[] = {{PLAN_SPAWN, STAMP_SPAWN_PAD, "spawn", NULL},
               {PLAN_NEST, STAMP_NEST, "nest", NULL},
               {PLAN_HEALTH, STAMP_PICKUP_PAD, "health", NULL},
               {PLAN_SCATTER, STAMP_PICKUP_PAD, "scatter", NULL},
               {PLAN_ROCKET, STAMP_PICKUP_PAD, "rocket", NULL},
               {PLAN_WAVE_NEST, STAMP_NEST, "nest", "wave"},
               {PLAN_SUPPLY_HEALTH, STAMP_PICKUP_PAD, "health", "supply"},
               {PLAN_SUPPLY_SCATTER, STAMP_PICKUP_PAD, "scatter", "supply"},
               {PLAN_SUPPLY_ROCKET, STAMP_PICKUP_PAD, "rocket", "supply"}};

static const struct {
    PlanCell cell;
    const char *class, *name;
} AREAS[] = {
    {PLAN_GATE, "door", "gate"}, {PLAN_EXIT_DOOR, "door", "exit"}, {PLAN_EXIT, "trigger", "exit"}};

// A random number that is always the same for one cell.
static uint32_t dice(int x, int y) {
    Random random = {(uint64_t)y * PLAN_SIDE_MAX + (uint64_t)x};
    return random_next(&random);
}

static bool is_wall(const Plan *plan, int x, int y) { return plan_at(plan, x, y) == PLAN_WALL; }

static bool is_solid(const Plan *plan, int x, int y) {
    const PlanCell cell = plan_at(plan, x, y);
    return cell == PLAN_WALL || cell == PLAN_BLOCK || cell == PLAN_BEACON;
}

static bool is_beacon_corner(const Plan *plan, int x, int y) {
    return plan_at(plan, x, y) == PLAN_BEACON && plan_at(plan, x + 1, y + 1) == PLAN_BEACON;
}

// Lamps hang at even spaces on walls that face south.
static bool has_lamp(const Plan *plan, int x, int y) {
    if (MIN(x, plan->width - 1 - x) % 4 != 1) return false;
    for (int i = -1; i <= 1; i++)
        if (!is_wall(plan, x + i, y) || is_wall(plan, x + i, y + 1)) return false;
    return true;
}

static uint32_t lamp_variant(const Plan *plan, int x, int y) {
    return plan_at(plan, x, y + 1) == PLAN_PATH;
}

static uint8_t wall_neighbours(const Plan *plan, int x, int y) {
    uint8_t neighbours = 0;
    for (int i = 0; i < NEIGHBOURS; i++)
        if (is_wall(plan, x + NEIGHBOUR_X[i], y + NEIGHBOUR_Y[i])) neighbours |= (uint8_t)(1 << i);
    return neighbours;
}

// The floor under a thing is the first plain one beside it.
static StampKind floor_at(const Plan *plan, int x, int y) {
    for (size_t i = 0; i < COUNT_OF(FLOORS); i++)
        if (plan_at(plan, x, y) == FLOORS[i].cell) return FLOORS[i].stamp;
    for (size_t i = 0; i < COUNT_OF(FLOORS); i++)
        for (int side = 0; side < NEIGHBOURS; side += 2)
            if (plan_at(plan, x + NEIGHBOUR_X[side], y + NEIGHBOUR_Y[side]) == FLOORS[i].cell)
                return FLOORS[i].stamp;
    return STAMP_GROUND;
}

static uint16_t floor_tile(const Plan *plan, int x, int y) {
    if (is_wall(plan, x, y)) return 0;
    const StampKind kind = floor_at(plan, x, y);
    return stamp_tile(kind, dice(x / stamp_side(kind), y / stamp_side(kind)), x, y);
}

static uint16_t fringe_tile(const Plan *plan, int x, int y) {
    if (!plan->theme->painters[STAMP_FRINGE] || is_wall(plan, x, y) ||
        floor_at(plan, x, y) == STAMP_GROUND)
        return 0;
    uint32_t sides = 0;
    for (int i = 0; i < NEIGHBOURS; i += 2) {
        const int next_x = x + NEIGHBOUR_X[i], next_y = y + NEIGHBOUR_Y[i];
        if (!is_wall(plan, next_x, next_y) && floor_at(plan, next_x, next_y) == STAMP_GROUND)
            sides |= 1u << i / 2;
    }
    return sides ? stamp_tile(STAMP_FRINGE, sides, 0, 0) : 0;
}

static uint16_t marking_tile(const Plan *plan, int x, int y) {
    for (size_t i = 0; i < COUNT_OF(MARKERS); i++) {
        const int side = stamp_side(MARKERS[i].stamp);
        for (int part = 0; part < side * side; part++) {
            const int across = part % side, down = part / side;
            if (plan_at(plan, x - across + side / 2, y - down + side / 2) == MARKERS[i].cell)
                return stamp_tile(MARKERS[i].stamp, 0, across, down);
        }
    }
    const int side = stamp_side(STAMP_EMBLEM);
    const int across = x - (plan->width - side) / 2, down = y - (plan->height - side) / 2;
    if (MIN(across, down) >= 0 && MAX(across, down) < side)
        return stamp_tile(STAMP_EMBLEM, 0, across, down);
    const uint16_t fringe = fringe_tile(plan, x, y);
    if (fringe) return fringe;
    const bool stained = !is_solid(plan, x, y) && dice(x, y) % 29 == 0;
    return stained ? stamp_tile(STAMP_STAIN, dice(y, x), 0, 0) : 0;
}

static uint16_t shadow_tile(const Plan *plan, int x, int y) {
    const uint32_t sides = (is_solid(plan, x, y - 1) ? SHADOW_NORTH : 0u) |
                           (is_solid(plan, x - 1, y) ? SHADOW_WEST : 0u) |
                           (is_solid(plan, x - 1, y - 1) ? SHADOW_NORTH_WEST : 0u);
    return sides && !is_solid(plan, x, y) ? stamp_tile(STAMP_SHADOW, sides, 0, 0) : 0;
}

static uint16_t light_tile(const Plan *plan, int x, int y) {
    for (int down = 0; down < stamp_side(STAMP_BEACON_LIGHT); down++)
        for (int across = 0; across < stamp_side(STAMP_BEACON_LIGHT); across++)
            if (is_beacon_corner(plan, x - across + 1, y - down + 1))
                return stamp_tile(STAMP_BEACON_LIGHT, 0, across, down);
    for (int down = 0; down < stamp_side(STAMP_LAMP_LIGHT); down++) {
        for (int across = 0; across < stamp_side(STAMP_LAMP_LIGHT); across++) {
            const int lamp_x = x - across + 1, lamp_y = y - down - 1;
            if (has_lamp(plan, lamp_x, lamp_y))
                return stamp_tile(STAMP_LAMP_LIGHT, lamp_variant(plan, lamp_x, lamp_y), across,
                                  down);
        }
    }
    return 0;
}

static uint16_t solid_tile(const Plan *plan, int x, int y) {
    switch (plan_at(plan, x, y)) {
    case PLAN_WALL:
        return wall_tile(wall_neighbours(plan, x, y));
    case PLAN_BLOCK:
        return stamp_tile(STAMP_BLOCK, dice(x, y), 0, 0);
    case PLAN_BEACON:
        return stamp_tile(STAMP_BEACON, 0, plan_at(plan, x - 1, y) == PLAN_BEACON,
                          plan_at(plan, x, y - 1) == PLAN_BEACON);
    default:
        return 0;
    }
}

static uint16_t fitting_tile(const Plan *plan, int x, int y) {
    if (has_lamp(plan, x, y)) return stamp_tile(STAMP_LAMP, lamp_variant(plan, x, y), 0, 0);
    const bool roof = is_wall(plan, x, y) && wall_neighbours(plan, x, y) == UINT8_MAX;
    return roof && dice(x, y) % 4 == 0 ? stamp_tile(STAMP_ROOF, dice(y, x), 0, 0) : 0;
}

static uint16_t overhead_tile(const Plan *plan, int x, int y) {
    const PlanCell cell = plan_at(plan, x, y);
    if (cell != PLAN_BEAM_ACROSS && cell != PLAN_BEAM_DOWN) return 0;
    return stamp_tile(STAMP_BEAM, cell == PLAN_BEAM_DOWN, 0, 0);
}

static const struct {
    const char *name;
    uint16_t (*tile_at)(const Plan *plan, int x, int y);
    bool above;
} LAYERS[] = {{"floor", floor_tile, false},     {"markings", marking_tile, false},
              {"shadows", shadow_tile, false},  {"light", light_tile, false},
              {"walls", solid_tile, false},     {"fittings", fitting_tile, false},
              {"overhead", overhead_tile, true}};

static void print_layer(FILE *file, const Plan *plan, size_t index) {
    fprintf(file, " <layer id=\"%zu\" name=\"%s\" width=\"%d\" height=\"%d\">\n", index + 1,
            LAYERS[index].name, plan->width, plan->height);
    if (LAYERS[index].above)
        fputs(
            "  <properties><property name=\"above\" type=\"bool\" value=\"true\"/></properties>\n",
            file);
    fputs("  <data encoding=\"csv\">", file);
    for (int y = 0; y < plan->height; y++)
        for (int x = 0; x < plan->width; x++)
            fprintf(file, "%s%s%d", x || y ? "," : "", x ? "" : "\n",
                    LAYERS[index].tile_at(plan, x, y));
    fputs("\n</data>\n </layer>\n", file);
}

static int centre_px(int cell) { return cell * TILE_PX + TILE_PX / 2; }

// Each is named for where it leads, so that a traveller arrives on the portal that leads back.
static void print_portal(FILE *file, const Plan *plan, const PlanPortal *portal, int id) {
    const char *to = SHIPPED_MAP_NAMES[portal->to];
    fprintf(file,
            "  <object id=\"%d\" name=\"%s\" type=\"portal\" x=\"%d\" y=\"%d\"><properties>"
            "<property name=\"url\" value=\"%s#%s\"/></properties><point/></object>\n",
            id, to, centre_px(portal->x), centre_px(portal->y), to, plan->name);
}

// The anchor takes `id`, and the ball the next.
static void print_tether(FILE *file, const PlanTether *tether, int id) {
    fprintf(file, "  <object id=\"%d\" type=\"anchor\" x=\"%d\" y=\"%d\"><point/></object>\n", id,
            centre_px(tether->anchor_x), centre_px(tether->anchor_y));
    fprintf(
        file,
        "  <object id=\"%d\" type=\"ball\" x=\"%d\" y=\"%d\"><properties>"
        "<property name=\"tether\" type=\"object\" value=\"%d\"/></properties><point/></object>\n",
        id + 1, centre_px(tether->ball_x), centre_px(tether->ball_y), id);
}

static void print_marker(FILE *file, const Plan *plan, size_t kind, int x, int y, int id) {
    const char *name = MARKERS[kind].name;
    const bool is_nest = MARKERS[kind].stamp == STAMP_NEST;
    fprintf(file, "  <object id=\"%d\"", id);
    if (name) fprintf(file, " name=\"%s\"", name);
    // Tiled writes an object's class as `type`, in all versions but 1.9.
    fprintf(file, " type=\"%s\" x=\"%d\" y=\"%d\">", MARKERS[kind].class, centre_px(x),
            centre_px(y));
    if (name || is_nest) fputs("<properties>", file);
    if (is_nest)
        fprintf(file, "<property name=\"count\" type=\"int\" value=\"%d\"/>", plan->nest_creatures);
    if (name) fputs("<property name=\"dormant\" type=\"bool\" value=\"true\"/>", file);
    if (name || is_nest) fputs("</properties>", file);
    fputs("<point/></object>\n", file);
}

// One for each rectangle of like cells, found by its top left corner. They take the ids after `id`.
static void print_areas(FILE *file, const Plan *plan, int id) {
    for (size_t i = 0; i < COUNT_OF(AREAS); i++) {
        const PlanCell kind = AREAS[i].cell;
        for (int cell = 0; cell < plan->width * plan->height; cell++) {
            const int x = cell % plan->width, y = cell / plan->width;
            if (plan_at(plan, x, y) != kind || plan_at(plan, x - 1, y) == kind ||
                plan_at(plan, x, y - 1) == kind)
                continue;
            int width = 1, height = 1;
            while (plan_at(plan, x + width, y) == kind)
                width++;
            while (plan_at(plan, x, y + height) == kind)
                height++;
            fprintf(file,
                    "  <object id=\"%d\" name=\"%s\" type=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" "
                    "height=\"%d\"/>\n",
                    ++id, AREAS[i].name, AREAS[i].class, x * TILE_PX, y * TILE_PX, width * TILE_PX,
                    height * TILE_PX);
        }
    }
}

static void print_markers(FILE *file, const Plan *plan) {
    fprintf(file, " <objectgroup id=\"%zu\" name=\"markers\">\n", COUNT_OF(LAYERS) + 1);
    int id = 0;
    for (size_t i = 0; i < COUNT_OF(MARKERS); i++) {
        for (int cell = 0; cell < plan->width * plan->height; cell++) {
            const int x = cell % plan->width, y = cell / plan->width;
            if (plan_at(plan, x, y) == MARKERS[i].cell) print_marker(file, plan, i, x, y, ++id);
        }
    }
    for (size_t i = 0; !plan->waves && i < COUNT_OF(plan->portals); i++)
        print_portal(file, plan, &plan->portals[i], ++id);
    for (int i = 0; i < plan->tether_count; i++)
        print_tether(file, &plan->tethers[i], id + 1 + 2 * i);
    print_areas(file, plan, id + 2 * plan->tether_count);
    fputs(" </objectgroup>\n", file);
}

void tmx_print(FILE *file, const Plan *plan) {
    // No plan has more objects than cells, so that count is safe as the next free id.
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<map version=\"1.8\" orientation=\"orthogonal\" renderorder=\"right-down\""
            " width=\"%d\" height=\"%d\" tilewidth=\"%d\" tileheight=\"%d\" infinite=\"0\""
            " backgroundcolor=\"#%06x\" nextlayerid=\"%zu\" nextobjectid=\"%d\">\n",
            plan->width, plan->height, TILE_PX, TILE_PX, plan->theme->background_rgb,
            COUNT_OF(LAYERS) + 2, plan->width * plan->height);
    if (plan->waves)
        fputs(" <properties><property name=\"mode\" value=\"coop\"/>"
              "<property name=\"script\" value=\"waves\"/></properties>\n",
              file);
    fprintf(file, " <tileset firstgid=\"1\" source=\"../art/%s.tsx\"/>\n",
            SHIPPED_MAP_NAMES[plan->tileset]);
    for (size_t i = 0; i < COUNT_OF(LAYERS); i++)
        print_layer(file, plan, i);
    print_markers(file, plan);
    fputs("</map>\n", file);
}
