// The schemas of the arena's input and state. Each range is one in which it is safe to step and
// draw.
#include "games/arena/rules/play.h"

const Field ARENA_INPUT_FIELDS[] = {
    INPUT_ANGLE(ArenaInput, aim),
    INPUT_HELD(ArenaInput, move, 0, MOVE_DIRECTIONS),
    INPUT_CHOICE(ArenaInput, weapon, WEAPON_COUNT - 1),
    INPUT_BUTTON(ArenaInput, fire),
    INPUT_TAP(ArenaInput, dash),
    INPUT_VIEW_LAG(ArenaInput, view_lag_ticks),
    INPUT_SILENT(ArenaInput, silent),
    FIELD_END,
};

static Range map_x_cell(const World *world) { return (Range){0, world->level->width_cells - 1}; }
static Range map_y_cell(const World *world) { return (Range){0, world->level->height_cells - 1}; }
static Range projectile_counts(const World *world) { return (Range){0, projectiles_max(world)}; }

static const Field DOOR_FIELDS[] = {
    FIELD_DERIVED(DoorState, object),
    FIELD_BOOL(DoorState, shut),
    FIELD_INT(DoorState, sliding_ticks, 0, DOOR_SLIDE_TICKS),
    FIELD_END,
};

static const Field PAWN_FIELDS[] = {
    FIELD_BODY_INTERPOLATED(Pawn, body),
    FIELD_INT(Pawn, grace_ticks, 0, GRACE_TICKS),
    FIELD_INT(Pawn, unnoticed_ticks, 0, GRACE_TICKS),
    FIELD_INT(Pawn, health, 0, PAWN_HEALTH_MAX),
    FIELD_INT(Pawn, weapon, 0, WEAPON_COUNT - 1),
    FIELD_ARRAY(Pawn, ammo, 0, UINT8_MAX),
    FIELD_ANY(Pawn, reload_ticks),
    FIELD_INT(Pawn, dash_ticks, 0, DASH_TICKS),
    FIELD_INT(Pawn, dash_cooldown_ticks, 0, DASH_COOLDOWN_TICKS),
    FIELD_INT(Pawn, shield_ticks, 0, SHIELD_TICKS),
    FIELD_INT(Pawn, hurt_ticks, 0, HURT_TICKS),
    FIELD_INT(Pawn, respawn_ticks, 0, RESPAWN_TICKS),
    FIELD_INT(Pawn, found_weapon, 0, WEAPON_COUNT - 1),
    FIELD_INT(Pawn, duel_ticks, 0, DUEL_TICKS),
    FIELD_ANY(Pawn, silent_ticks),
    FIELD_INT(Pawn, health_floor, 0, PAWN_HEALTH_MAX),
    FIELD_END,
};

static const Field SCENT_FIELDS[] = {
    FIELD_INT_IN(Scent, x_cell, map_x_cell),
    FIELD_INT_IN(Scent, y_cell, map_y_cell),
    FIELD_BOOL(Scent, fresh),
    FIELD_END,
};

static const Field CREATURE_FIELDS[] = {
    FIELD_BODY(Creature, body),
    FIELD_DERIVED(Creature, nest),
    FIELD_ANY(Creature, respawn_ticks),
    FIELD_INT(Creature, heading, 0, AIM_STEPS - 1),
    FIELD_INT(Creature, health, 0, CREATURE_HEALTH),
    FIELD_INT(Creature, hurt_ticks, 0, HURT_TICKS),
    FIELD_INT(Creature, bite_ticks, 0, BITE_TICKS),
    FIELD_BOOL(Creature, hunting),
    FIELD_END,
};

static const Field PICKUP_FIELDS[] = {
    FIELD_DERIVED(Pickup, marker),
    FIELD_ANY(Pickup, respawn_ticks),
    FIELD_END,
};

static const Field WEIGHT_FIELDS[] = {
    FIELD_BODY(Weight, body),
    FIELD_DERIVED(Weight, object),
    FIELD_DERIVED(Weight, holder),
    FIELD_END,
};

static const Field PROJECTILE_FIELDS[] = {
    FIELD_BODY_AS(Projectile, body, false, PROJECTILE_SPEED_MAX),
    FIELD_INT_IN(Projectile, owner, world_seat_range),
    FIELD_INT(Projectile, weapon, 0, WEAPON_COUNT - 1),
    FIELD_INT(Projectile, life_ticks, 1, UINT8_MAX),
    FIELD_END,
};

static uint32_t count_doors(const World *world) {
    return level_count_objects(world->level, CLASS_DOOR);
}
static uint32_t count_creatures(const World *world) { return creatures_in(world->level); }
static uint32_t count_weights(const World *world) {
    return (uint32_t)level_count_objects(world->level, CLASS_ANCHOR) +
           level_count_objects(world->level, CLASS_BALL);
}
static uint32_t count_projectiles(const World *world) { return arena_of(world)->projectile_count; }

static uint32_t count_pickups(const World *world) {
    uint32_t count = 0;
    for (uint16_t i = 0; i < world->level->object_count; i++)
        count += object_is_pickup(&world->level->objects[i]);
    return count;
}

// Causes come before their effects, so that the first difference between two worlds is a useful
// one.
const Field ARENA_STATE_FIELDS[] = {
    FIELD_ROWS(Arena, doors, DOOR_FIELDS, count_doors, NULL),
    FIELD_PER_SEAT(Arena, pawns, PAWN_FIELDS),
    FIELD_PER_SEAT(Arena, scents, SCENT_FIELDS),
    FIELD_ROWS(Arena, creatures, CREATURE_FIELDS, count_creatures, NULL),
    FIELD_ROWS(Arena, pickups, PICKUP_FIELDS, count_pickups, NULL),
    FIELD_ROWS(Arena, weights, WEIGHT_FIELDS, count_weights, NULL),
    FIELD_INT_IN(Arena, projectile_count, projectile_counts),
    FIELD_ROWS(Arena, projectiles, PROJECTILE_FIELDS, projectiles_max, count_projectiles),
    FIELD_DERIVED(Arena, creature_count),
    FIELD_DERIVED(Arena, pickup_count),
    FIELD_DERIVED(Arena, door_count),
    FIELD_DERIVED(Arena, weight_count),
    FIELD_DERIVED(Arena, cache),
    FIELD_END,
};
