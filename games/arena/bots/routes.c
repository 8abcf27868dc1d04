#include "games/arena/bots/routes.h"

#include <string.h>

#include "shared/base/memory.h"
#include "shared/geometry/paths.h"

// A route covers the whole map, so a large map gets routes to only a sample of its markers.
enum { ROUTES_MAX = 256, ROUTES_BUDGET_BYTES = 64 << 20 };
enum { LOOK_AHEAD_CELLS = 3 };

struct Routes {
    const Level *level;
    Pathfinder *pathfinder;
    uint32_t busy_tick;         // When a route was last found.
    bool shut[LEVEL_DOORS_MAX]; // The doors as the routes know them.
    uint16_t count;
    Destination destinations[ROUTES_MAX];
    PathField *fields[ROUTES_MAX];
    bool found[ROUTES_MAX]; // Whether a field holds its route.
};

Routes *routes_create(const Level *level) {
    Routes *routes = NEW(Routes, 1);
    routes->level = level;
    routes->pathfinder = pathfinder_create(level);
    const size_t affordable = ROUTES_BUDGET_BYTES / path_field_size_bytes(level);
    const size_t count_max = CLAMP(affordable, 1, ROUTES_MAX);
    const LevelObject *end = level->objects + level->object_count;
    size_t marker_count = 0, markers_seen = 0;
    for (const LevelObject *object = level->objects; object < end; object++)
        marker_count += object_is_marker(object);
    uint16_t pickup_count = 0;
    for (const LevelObject *object = level->objects; object < end; object++) {
        if (!object_is_marker(object)) continue;
        const bool is_due = routes->count * marker_count <= markers_seen++ * count_max;
        const uint16_t pickup = object_is_pickup(object) ? pickup_count++ : NO_PICKUP;
        if (is_due && object->class_index != CLASS_NEST)
            routes->destinations[routes->count++] = (Destination){object, pickup};
    }
    for (uint16_t i = 0; i < routes->count; i++)
        routes->fields[i] = path_field_create(level);
    return routes;
}

void routes_destroy(Routes *routes) {
    for (uint16_t i = 0; i < routes->count; i++)
        path_field_destroy(routes->fields[i]);
    pathfinder_destroy(routes->pathfinder);
    memory_free(routes);
}

uint16_t routes_count(const Routes *routes) { return routes->count; }

Destination routes_destination(const Routes *routes, uint16_t route) {
    return routes->destinations[route];
}

static void heed_doors(Routes *routes, const Arena *arena) {
    const DoorState *doors = arena->doors;
    const Level *level = routes->level;
    for (uint8_t i = 0; i < arena->door_count; i++) {
        if (routes->shut[i] == doors[i].shut) continue;
        routes->shut[i] = doors[i].shut;
        pathfinder_set_blocked(routes->pathfinder, level, level->objects[doors[i].object].area,
                               doors[i].shut);
        memset(routes->found, 0, sizeof routes->found);
    }
}

bool routes_prepare(Routes *routes, uint16_t route, const World *world) {
    heed_doors(routes, arena_of(world));
    if (routes->found[route]) return true;
    if (world->tick == routes->busy_tick) return false;
    routes->busy_tick = world->tick;
    routes->found[route] = true;
    pathfinder_add_goal(routes->pathfinder, object_cell(routes->destinations[route].marker));
    pathfinder_spread(routes->pathfinder, routes->fields[route], UINT32_MAX);
    return true;
}

// Heading for the farthest cell in sight rounds the corners, as a person would.
bool routes_follow(const Routes *routes, uint16_t route, const Walls *walls, Vec from,
                   Vec *waypoint) {
    const PathField *field = routes->fields[route];
    Cell cell = cell_at(from);
    if (!path_field_step(field, &cell)) return false;
    *waypoint = cell_centre(cell);
    for (int32_t i = 1; i < LOOK_AHEAD_CELLS; i++) {
        path_field_step(field, &cell);
        if (walls_between(walls, from, cell_centre(cell))) break;
        *waypoint = cell_centre(cell);
    }
    return true;
}
