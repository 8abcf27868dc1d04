#include "games/arena/rules/map_objects.h"

#include <assert.h>

#include "shared/base/memory.h"

// What in the area must never be in a wall, or NULL.
static const char *occupant_of(const Level *level, Area area) {
    for (const LevelObject *at = level->objects; at < level->objects + level->object_count; at++) {
        if (!area_holds(area, at->area.x_cell, at->area.y_cell)) continue;
        if (object_is_marker(at)) return "a spawn, nest or pickup";
        if (at->class_index == CLASS_BALL) return "a ball";
    }
    for (uint8_t i = 0; i < level->portal_count; i++)
        if (area_holds(area, level->portals[i].x_cell, level->portals[i].y_cell)) return "a portal";
    return NULL;
}

static bool check_door(const Level *level, const LevelObject *door, Error *error) {
    if (MAX(door->area.width_cells, door->area.height_cells) > DOOR_SIDE_MAX_CELLS)
        return FAIL(error, "the door '%s' is over %d cells long", door->tag.name,
                    DOOR_SIDE_MAX_CELLS);
    for (const LevelObject *other = level->objects; other < door; other++)
        if (other->class_index == CLASS_DOOR && areas_overlap(door->area, other->area))
            return FAIL(error, "the door '%s' overlaps the door '%s'", door->tag.name,
                        other->tag.name);
    const char *occupant = occupant_of(level, door->area);
    return !occupant || FAIL(error, "the door '%s' covers %s", door->tag.name, occupant);
}

static bool check_ball(const Level *level, const LevelObject *ball, Error *error) {
    const Area holder = level->objects[ball->properties[BALL_HOLDER]].area;
    const int32_t across = ball->area.x_cell - holder.x_cell;
    const int32_t down = ball->area.y_cell - holder.y_cell;
    const int32_t square = across * across + down * down;
    return (square > 0 && square <= TETHER_LENGTH_MAX_CELLS * TETHER_LENGTH_MAX_CELLS) ||
           FAIL(error, "a ball must be from 1 to %d cells from what holds it",
                TETHER_LENGTH_MAX_CELLS);
}

static const ObjectLimit DOORS = {LEVEL_DOORS_MAX, "doors"};
static const ObjectLimit TETHER_ENDS = {LEVEL_TETHER_ENDS_MAX, "balls and anchors"};

// clang-format off
#define DORMANT [MARKER_DORMANT] = {.name = "dormant", .type = PROPERTY_BOOL}

const ObjectClass ARENA_CLASSES[] = {
    // With no script to open it, as in a map made for another game, a door must not bar the way.
    [CLASS_DOOR] = {"door", OBJECT_BARRIER, .limit = &DOORS, .check = check_door,
                    .properties = {[DOOR_STARTS_OPEN] = {"open", PROPERTY_BOOL,
                        .true_without_script = true, .false_name = "shut"}}},
    [CLASS_ANCHOR] = {"anchor", OBJECT_POINT_ANYWHERE, .limit = &TETHER_ENDS, .refuses_map = true},
    [CLASS_BALL] = {"ball", OBJECT_POINT, .limit = &TETHER_ENDS, .check = check_ball,
                    .refuses_map = true,
                    .properties = {[BALL_HOLDER] = {"tether", PROPERTY_REFERENCE,
                        .target_classes = 1 << CLASS_ANCHOR | 1 << CLASS_BALL}}},
    [CLASS_NEST] = {"nest", .properties = {DORMANT, [NEST_SIZE] = {"count", PROPERTY_INTEGER,
                        .fallback = 8, .min = 1, .max = NEST_CREATURES_MAX}}},
    [CLASS_HEALTH] = {"health", .properties = {DORMANT}},
    [CLASS_OF_WEAPON(WEAPON_SCATTER)] = {"scatter", .properties = {DORMANT}},
    [CLASS_OF_WEAPON(WEAPON_ROCKET)] = {"rocket", .properties = {DORMANT}},
    {.name = NULL},
};
// clang-format on

static_assert(COUNT_OF(ARENA_CLASSES) == ARENA_CLASS_COUNT + 1,
              "each weapon but the first needs a row in ARENA_CLASSES");

uint32_t creatures_in(const Level *level) {
    uint32_t count = 0;
    for (uint16_t i = 0; i < level->object_count; i++)
        if (level->objects[i].class_index == CLASS_NEST) count += nest_size(&level->objects[i]);
    return count;
}

bool arena_check_level(const Level *level, Error *error) {
    const uint32_t count = creatures_in(level);
    return count <= LEVEL_CREATURES_MAX ||
           FAIL(error, "its nests hold %u creatures, and the limit is %d", count,
                LEVEL_CREATURES_MAX);
}
