// The schema: every field that a snapshot holds, with the range in which it is safe to step.
// Causes come before effects, so that the first difference between two worlds is a useful one.
// What follows from the level (a creature's nest, a pickup's marker, their counts) is left out.
#include <assert.h>

#include "games/arena/rules/play.h"
#include "shared/sim/schema.h"

#define MEMBER(Type, member, field_type)                                                           \
    .name = #member, .offset = offsetof(Type, member), .size = sizeof(((Type *)0)->member),        \
    .type = (field_type)
// clang-format off
#define UP_TO(Type, member, max) {MEMBER(Type, member, FIELD_UNSIGNED), .range = {0, (max)}}
#define AROUND_0(Type, member, max) {MEMBER(Type, member, FIELD_SIGNED), .range = {-(max), (max)}}
#define WITHIN(Type, member, function) {MEMBER(Type, member, FIELD_UNSIGNED), .range_in = (function)}
#define TEXT(Type, member) {MEMBER(Type, member, FIELD_TEXT)}
#define TABLE(name, rows, Type, fields) {name, rows, sizeof(Type), fields, COUNT_OF(fields)}
// clang-format on
#define ANY(Type, member) UP_TO(Type, member, INT64_MAX)
#define FLAG(Type, member) UP_TO(Type, member, 1)
#define BODY(Type, speed_max)                                                                      \
    WITHIN(Type, body.x_subpx, map_x_subpx), WITHIN(Type, body.y_subpx, map_y_subpx),              \
        AROUND_0(Type, body.vx_subpx, speed_max), AROUND_0(Type, body.vy_subpx, speed_max)

static_assert(sizeof(bool) == 1, "a field's size is part of the encoding");

static Range below(int64_t count) { return (Range){0, count - 1}; }
static Range map_x_cell(const World *world) { return below(world->level->width_cells); }
static Range map_y_cell(const World *world) { return below(world->level->height_cells); }
static Range map_x_subpx(const World *world) {
    return below(world->level->width_cells * CELL_SUBPX);
}
static Range map_y_subpx(const World *world) {
    return below(world->level->height_cells * CELL_SUBPX);
}
static Range seats(const World *world) { return below(world->seat_count); }
static Range seat_counts(const World *world) { return (Range){0, world->players_max}; }
static Range input_counts(const World *world) {
    return (Range){world->seat_count, world->players_max};
}
static Range projectile_counts(const World *world) { return (Range){0, projectiles_max(world)}; }

static const Field HEAD_FIELDS[] = {
    UP_TO(World, players_max, PLAYERS_MAX),
    ANY(World, tick),
    FLAG(World, paused),
    WITHIN(World, seat_count, seat_counts),
    WITHIN(World, input_count, input_counts),
    ANY(World, match.number),
    ANY(World, match.elapsed_ticks),
    ANY(World, match.limit_ticks),
    UP_TO(World, match.intermission_ticks, INTERMISSION_TICKS),
    UP_TO(World, match.mode, MODE_COUNT - 1),
    AROUND_0(World, match.team_scores[TEAM_BLUE], SCORE_MAX),
    AROUND_0(World, match.team_scores[TEAM_RED], SCORE_MAX),
    UP_TO(World, match.outcome, OUTCOME_COUNT - 1),
    UP_TO(World, match.banner.ticks, BANNER_TICKS_MAX),
    TEXT(World, match.banner.text),
};

static const Field PLAYER_FIELDS[] = {
    FLAG(Player, present),
    FLAG(Player, bot),
    FLAG(Player, away),
    ANY(Player, serial),
    UP_TO(Player, input.aim, AIM_STEPS - 1),
    UP_TO(Player, input.move, MOVE_DIRECTIONS),
    UP_TO(Player, input.weapon, WEAPON_SLOTS - 1),
    FLAG(Player, input.fire),
    FLAG(Player, input.dash),
    UP_TO(Player, aim_turn, AIM_STEPS - 1),
    AROUND_0(Player, standing.score, SCORE_MAX),
    AROUND_0(Player, standing.earlier_score, SCORE_MAX),
    ANY(Player, standing.kills),
    ANY(Player, standing.deaths),
    UP_TO(Player, team, TEAM_COUNT - 1),
    TEXT(Player, name),
};

static const Field DOOR_FIELDS[] = {
    FLAG(DoorState, shut),
    UP_TO(DoorState, sliding_ticks, DOOR_SLIDE_TICKS),
};

static const Field PAWN_FIELDS[] = {
    BODY(Pawn, CELL_SUBPX),
    UP_TO(Pawn, grace_ticks, GRACE_TICKS),
    UP_TO(Pawn, health, PAWN_HEALTH_MAX),
    UP_TO(Pawn, weapon, WEAPON_COUNT - 1),
    ANY(Pawn, ammo[WEAPON_PULSE]),
    ANY(Pawn, ammo[WEAPON_SCATTER]),
    ANY(Pawn, ammo[WEAPON_ROCKET]),
    ANY(Pawn, reload_ticks),
    UP_TO(Pawn, dash_ticks, DASH_TICKS),
    UP_TO(Pawn, dash_cooldown_ticks, DASH_COOLDOWN_TICKS),
    UP_TO(Pawn, shield_ticks, SHIELD_TICKS),
    UP_TO(Pawn, hurt_ticks, HURT_TICKS),
    UP_TO(Pawn, respawn_ticks, RESPAWN_TICKS),
    UP_TO(Pawn, found_weapon, WEAPON_COUNT - 1),
};

static const Field SCENT_FIELDS[] = {
    WITHIN(Scent, x_cell, map_x_cell),
    WITHIN(Scent, y_cell, map_y_cell),
    FLAG(Scent, fresh),
};

static const Field CREATURE_FIELDS[] = {
    BODY(Creature, CELL_SUBPX),
    ANY(Creature, respawn_ticks),
    UP_TO(Creature, heading, AIM_STEPS - 1),
    UP_TO(Creature, health, CREATURE_HEALTH),
    UP_TO(Creature, hurt_ticks, HURT_TICKS),
    UP_TO(Creature, bite_ticks, BITE_TICKS),
    FLAG(Creature, hunting),
};

static const Field PICKUP_FIELDS[] = {ANY(Pickup, respawn_ticks)};

static const Field WEIGHT_FIELDS[] = {BODY(Weight, CELL_SUBPX)};

static const Field POOL_FIELDS[] = {WITHIN(World, projectile_count, projectile_counts)};

static const Field PROJECTILE_FIELDS[] = {
    BODY(Projectile, PROJECTILE_SPEED_MAX),
    WITHIN(Projectile, owner, seats),
    UP_TO(Projectile, weapon, WEAPON_COUNT - 1),
    {MEMBER(Projectile, life_ticks, FIELD_UNSIGNED), .range = {1, UINT8_MAX}},
};

static const Field TAIL_FIELDS[] = {ANY(World, random.state)};

static Rows itself(const World *world) { return (Rows){(World *)world, 1}; }
static Rows players(const World *world) { return (Rows){world->players, world->input_count}; }
static Rows doors(const World *world) { return (Rows){world->doors, world->level->door_count}; }
static Rows pawns(const World *world) { return (Rows){world->pawns, world->seat_count}; }
static Rows scents(const World *world) { return (Rows){world->scents, world->seat_count}; }
static Rows creatures(const World *world) {
    return (Rows){world->creatures, world->creature_count};
}
static Rows pickups(const World *world) { return (Rows){world->pickups, world->pickup_count}; }
static Rows weights(const World *world) {
    return (Rows){world->weights, world->level->tether_end_count};
}
static Rows projectiles(const World *world) {
    return (Rows){world->projectiles, world->projectile_count};
}

const Table SCHEMA[] = {
    TABLE(NULL, itself, World, HEAD_FIELDS),
    TABLE("players", players, Player, PLAYER_FIELDS),
    TABLE("doors", doors, DoorState, DOOR_FIELDS),
    TABLE("pawns", pawns, Pawn, PAWN_FIELDS),
    TABLE("scents", scents, Scent, SCENT_FIELDS),
    TABLE("creatures", creatures, Creature, CREATURE_FIELDS),
    TABLE("pickups", pickups, Pickup, PICKUP_FIELDS),
    TABLE("weights", weights, Weight, WEIGHT_FIELDS),
    TABLE(NULL, itself, World, POOL_FIELDS),
    TABLE("projectiles", projectiles, Projectile, PROJECTILE_FIELDS),
    TABLE(NULL, itself, World, TAIL_FIELDS),
};
const size_t SCHEMA_TABLE_COUNT = COUNT_OF(SCHEMA);
