// Doors. A world that has any keeps its own copy of the walls and writes the shut ones into it, so
// nothing that moves, sees or finds a way needs to know of them.
#include "games/arena/rules/play.h"
#include "shared/base/memory.h"

static const LevelObject *object_of_door(const World *world, uint8_t index) {
    return &world->level->objects[arena_of(world)->doors[index].object];
}

static void stamp(World *world, uint8_t index) {
    const Arena *arena = arena_of(world);
    const Level *level = world->level;
    const Area area = object_of_door(world, index)->area;
    const bool shut = arena->doors[index].shut;
    arena->cache->stamped_shut[index] = shut;
    for (int32_t y = area.y_cell; y < area.y_cell + area.height_cells; y++)
        for (int32_t x = area.x_cell; x < area.x_cell + area.width_cells; x++)
            arena->cache->solid[y * level->width_cells + x] = shut || level_solid(level, x, y);
    vicinity_update_walls(&arena->cache->vicinity, &world->walls, area);
    pathfinder_set_blocked(arena->cache->pathfinder, level, area, shut);
}

void doors_derive(World *world) {
    const Arena *arena = arena_of(world);
    for (uint8_t i = 0; i < arena->door_count; i++)
        if (arena->cache->stamped_shut[i] != arena->doors[i].shut) stamp(world, i);
}

void doors_create(World *world) {
    const Arena *arena = arena_of(world);
    const Level *level = world->level;

    if (arena->door_count == 0) return;
    world->walls.solid = arena->cache->solid =
        bytes_copy(level->solid, level_cell_count(level)).data;
    for (uint8_t i = 0; i < arena->door_count; i++)
        arena->doors[i].shut = !door_starts_open(object_of_door(world, i));
    doors_derive(world);
}

// The nearest open cell from which the doorway can be walked into. If walls and other doors enclose
// the doorway, this returns the first spawn.
static Vec floor_beside(const World *world, Area area, Vec place) {
    Vec best = object_centre(&world->level->objects[arena_of(world)->cache->spawns[0]]);
    int64_t best_distance = INT64_MAX;
    const int32_t right = area.x_cell + area.width_cells, bottom = area.y_cell + area.height_cells;
    for (int32_t y = area.y_cell - 1; y <= bottom; y++) {
        const int32_t inner_y = CLAMP(y, area.y_cell, bottom - 1);
        const bool beside = y == inner_y;
        for (int32_t x = area.x_cell - beside; x < right + beside;
             x += beside ? area.width_cells + 1 : 1) {
            const int64_t distance = distance_squared(cell_centre((Cell){x, y}), place);
            if (distance >= best_distance || walls_solid(&world->walls, x, y) ||
                level_solid(world->level, CLAMP(x, area.x_cell, right - 1), inner_y))
                continue;
            best = cell_centre((Cell){x, y});
            best_distance = distance;
        }
    }
    return best;
}

static void set_aside(const World *world, Area area, Body *body) {
    if (body_is_in(body, area))
        *body = body_at(floor_beside(world, area, body_place(body)), (Vec){0, 0});
}

static void clear_doorway(World *world, Area area) {
    const Arena *arena = arena_of(world);
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world->players[seat].present) set_aside(world, area, &arena->pawns[seat].body);
    for (uint16_t i = 0; i < arena->creature_count; i++)
        if (arena->creatures[i].health > 0) set_aside(world, area, &arena->creatures[i].body);
    for (uint8_t i = 0; i < arena->weight_count; i++)
        if (weight_is_ball(&arena->weights[i])) set_aside(world, area, &arena->weights[i].body);
    projectiles_remove_in(world, area);
}

static void move_door(const Play *play, uint8_t index, bool shut) {
    World *world = play->world;
    const Arena *arena = arena_of(world);
    DoorState *door = &arena->doors[index];
    const Area area = object_of_door(world, index)->area;
    if (door->shut == shut) return;
    *door = (DoorState){door->object, shut, (uint8_t)(DOOR_SLIDE_TICKS - door->sliding_ticks)};
    stamp(world, index);
    if (shut) clear_doorway(world, area);
    arena->cache->scent_field_stale = true;
    play_report(play, area_centre(area),
                (Event){.kind = EVENT_DOOR,
                        .actor = NO_SEAT,
                        .target = NO_SEAT,
                        .object = door->object,
                        .detail = shut});
}

void door_set(const Play *play, uint16_t object, bool shut) {
    const Arena *arena = arena_of(play->world);
    for (uint8_t i = 0; i < arena->door_count; i++)
        if (arena->doors[i].object == object) move_door(play, i, shut);
}

void doors_reset(const Play *play) {
    const Arena *arena = arena_of(play->world);
    for (uint8_t i = 0; i < arena->door_count; i++)
        move_door(play, i, !door_starts_open(object_of_door(play->world, i)));
}

void doors_slide(World *world) {
    const Arena *arena = arena_of(world);
    for (uint8_t i = 0; i < arena->door_count; i++)
        count_down(&arena->doors[i].sliding_ticks, 1);
}
