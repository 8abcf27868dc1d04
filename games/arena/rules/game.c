// The arena as the engine sees it: its Game, and the order of one tick.
#include "games/arena/actions.h"
#include "games/arena/bots/bots.h"
#include "games/arena/rules/play.h"

// Whatever is dead with no time to wait comes back in the match's first step.
static void start(World *world, Events *events) {
    Arena *arena = arena_of(world);
    arena->projectile_count = 0;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (!world->players[seat].away)
            arena->pawns[seat].health = arena->pawns[seat].respawn_ticks = 0;
    creatures_reset(world);
    pickups_reset(world);
    tethers_reset(world);
    doors_reset(&(Play){.world = world, .events = events});
}

// Bodies move last. So one index of them serves the whole tick, and each ends it with the velocity
// that it moved by.
static void step(World *world, bool predicted, Events *events) {
    const Play play = {world, events, predicted || match_is_over(world), predicted};
    tethers_update_frames(world);
    doors_slide(world);
    bodies_index(world);
    pawns_respawn(&play);
    pickups_offer(&play);
    pawns_act(&play);
    creatures_act(world);
    bodies_jostle(&play);
    projectiles_fly(&play);
    tethers_swing(&play);
    bodies_move(world);
}

static void on_player(World *world, uint16_t seat, PlayerChange change) {
    Pawn *pawn = &arena_of(world)->pawns[seat];
    switch (change) {
    case PLAYER_JOINED:
        pawn->grace_ticks = world->players[seat].bot ? 0 : GRACE_TICKS;
        return;
    case PLAYER_CAME_BACK:
        return;
    case PLAYER_LEFT:
        *pawn = (Pawn){0};
        break;
    case PLAYER_WENT_AWAY:
        body_set_velocity(&pawn->body, (Vec){0, 0});
        break;
    case PLAYER_CHANGED_TEAM:
        // A person who has begun to play waits as the dead do, so that this is no quick way to
        // heal.
        if (pawn->health > 0 && pawn->grace_ticks == 0 && !world->players[seat].bot)
            pawn->respawn_ticks = RESPAWN_TICKS;
        pawn->health = 0;
        break;
    }
    // Otherwise the seat's next holder, or its new team, would score with these shots.
    projectiles_remove_owned(world, seat);
}

static void on_command(World *world, const TickCommand *command, Events *events) {
    switch ((ArenaAction)command->action) {
    case ARENA_SPAWN:
        nest_spawn(world, command->object, command->amount);
        pickup_set_wait(world, command->object, 0);
        break;
    case ARENA_OPEN_DOOR:
    case ARENA_SHUT_DOOR:
        door_set(&(Play){.world = world, .events = events}, command->object,
                 command->action == ARENA_SHUT_DOOR);
        break;
    case ARENA_SET_NEST:
        nest_set_count(world, command->object, command->amount);
        break;
    case ARENA_SET_PICKUP:
        pickup_set_wait(world, command->object, command->amount);
        break;
    }
}

static const Body *player_body(const World *world, uint16_t seat) {
    return &arena_of(world)->pawns[seat].body;
}

static int64_t health(const World *world, uint16_t seat) {
    return arena_of(world)->pawns[seat].health;
}
static bool is_alive(const World *world, uint16_t seat) { return health(world, seat) > 0; }

static int64_t constraint_builds(const World *world, uint16_t seat) {
    (void)seat;
    return arena_of(world)->cache->constraint_builds;
}

static const EventType EVENTS[] = {
    [EVENT_SHOT] = {"shot", .predicted = true},
    [EVENT_DASH] = {"dash", .predicted = true},
    [EVENT_IMPACT] = {"impact", .predicted = true},
    [EVENT_EXPLOSION] = {"explosion", .predicted = true},
    [EVENT_HIT] = {.name = "hit"},
    [EVENT_KILL] = {"kill", .important = true},
    [EVENT_CREATURE_KILL] = {"creature_kill", .important = true},
    [EVENT_PICKUP] = {.name = "pickup"},
    [EVENT_SPAWN] = {.name = "spawn"},
    [EVENT_DOOR] = {.name = "door"},
    {.name = NULL},
};

const Game arena_game = {
    .name = "arena",
    .maps = "foundry,glacier,expanse",
    .input = ARENA_INPUT_FIELDS,
    .actions = ARENA_ACTIONS,
    .state = ARENA_STATE_FIELDS,
    .state_size = sizeof(Arena),
    .start = start,
    .step = step,
    .on_player = on_player,
    .player_body = player_body,
    .is_alive = is_alive,
    .events = EVENTS,
    .object_classes = ARENA_CLASSES,
    .check_level = arena_check_level,
    .tally_names = {[TALLY_KILLS] = "kills", [TALLY_DEATHS] = "deaths"},
    .bots = {arena_bots_think, arena_bots_create, arena_bots_destroy},
    .cache = {cache_create, cache_copy, cache_rebuild, cache_destroy},
    .player_gauges = (const Gauge[]){{"health", health}, {NULL, NULL}},
    .world_gauges = (const Gauge[]){{"constraint_builds", constraint_builds}, {NULL, NULL}},
    .pack_inventory = pawn_pack_inventory,
    .on_arrival = pawn_arrive,
    .on_travel = pawn_travel,
    .on_command = on_command,
};
