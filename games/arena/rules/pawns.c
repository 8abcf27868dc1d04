// A player's pawn: coming to life, running and dashing.
#include "games/arena/rules/play.h"

// The square of the distance to the nearest enemy. A creature counts as a pawn that is some times
// farther off. In a crowd, only 32 of each are considered.
static int64_t safety_of(const World *world, uint16_t seat, Vec place) {
    const GridItem *near[32];
    const uint32_t count = grid_gather(&arena_of(world)->cache->prey, place, SPAWN_SAFE_DISTANCE,
                                       near, COUNT_OF(near));
    int64_t safety = INT64_MAX;
    for (uint32_t i = 0; i < count; i++)
        if (!actor_is_ally(world, near[i]->id, seat))
            safety = MIN(safety, distance_squared(near[i]->place, place));
    const int64_t scale = SPAWN_SAFE_DISTANCE / SPAWN_CREATURE_DISTANCE;
    for (uint32_t i = grid_gather(&arena_of(world)->cache->bodies, place, SPAWN_CREATURE_DISTANCE,
                                  near, COUNT_OF(near));
         i-- > 0;)
        if (actor_is_creature(near[i]->id))
            safety = MIN(safety, scale * scale * distance_squared(near[i]->place, place));
    return safety;
}

static const LevelObject *choose_spawn(World *world, uint16_t seat) {
    const ArenaCache *cache = arena_of(world)->cache;
    const uint32_t first = random_below(&world->random, cache->spawn_count);
    const uint32_t choices = MIN(cache->spawn_count, SPAWN_CHOICES);
    const LevelObject *best = NULL;
    int64_t best_safety = -1;
    for (uint32_t i = 0; i < choices && best_safety < INT64_MAX; i++) {
        // Spread over the list, since spawns that are neighbours in it often are on the map too.
        const uint32_t spawn = (first + i * cache->spawn_count / choices) % cache->spawn_count;
        const LevelObject *marker = &world->level->objects[cache->spawns[spawn]];
        const int64_t safety = safety_of(world, seat, object_centre(marker));
        if (safety <= best_safety) continue;
        best = marker;
        best_safety = safety;
    }
    return best;
}

void pawn_revive(World *world, uint16_t seat, Cell cell) {
    Pawn *pawn = &arena_of(world)->pawns[seat];
    *pawn = (Pawn){.grace_ticks = pawn->grace_ticks,
                   .unnoticed_ticks = GRACE_TICKS,
                   .health = PAWN_HEALTH_MAX,
                   .shield_ticks = SHIELD_TICKS};
    for (size_t weapon = 0; weapon < WEAPON_COUNT; weapon++)
        pawn->ammo[weapon] = WEAPONS[weapon].ammo_at_spawn;
    bodies_place(world, seat, cell);
}

static void spawn(const Play *play, uint16_t seat) {
    pawn_revive(play->world, seat, object_cell(choose_spawn(play->world, seat)));
    bodies_admit(play->world, seat);
    play_report(play, body_place(&arena_of(play->world)->pawns[seat].body),
                (Event){.kind = EVENT_SPAWN, .actor = seat, .target = NO_SEAT});
}

// A prediction spawns nobody, since it could only guess the place.
void pawns_respawn(const Play *play) {
    World *world = play->world;
    if (play->predicted) return;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        Pawn *pawn = &arena_of(world)->pawns[seat];
        if (pawn->health > 0 || !world->players[seat].present || world->players[seat].away)
            continue;
        count_down(&pawn->respawn_ticks, 1);
        if (pawn->respawn_ticks == 0) spawn(play, seat);
    }
}

static void run(const Play *play, uint16_t seat) {
    Pawn *pawn = &arena_of(play->world)->pawns[seat];
    const ArenaInput *input = arena_input(play->world, seat);
    const uint16_t angle = input->move ? angle_of_move(input->move) : input->aim;
    if (input->dash && pawn->dash_cooldown_ticks == 0) {
        pawn->dash_ticks = DASH_TICKS;
        pawn->dash_cooldown_ticks = DASH_COOLDOWN_TICKS;
        body_set_velocity(&pawn->body, vec_from_angle(angle, DASH_SPEED));
        play_report(play, body_place(&pawn->body),
                    (Event){.kind = EVENT_DASH, .actor = seat, .target = NO_SEAT, .angle = angle});
    }
    // A dash has no grip: it can be neither steered nor stopped.
    if (pawn->dash_ticks == 0)
        body_steer(&pawn->body, vec_from_angle(angle, input->move ? PAWN_SPEED : 0),
                   PAWN_GRIP_PERCENT);
}

// Someone who has just joined may be reading the hint. Their shield lasts until they first
// move, fire or dash, so it gives them no advantage.
static void wear_shield(Pawn *pawn, const Player *player, const ArenaInput *input) {
    if (pawn->grace_ticks == 0)
        count_down(&pawn->shield_ticks, 1);
    else if (input->move || input->fire || input->dash)
        pawn->grace_ticks = 0;
    else if (!player->away)
        pawn->grace_ticks--;
}

// Creatures notice a new pawn when it fires, or soon after it first moves.
static void attract_notice(Pawn *pawn, const ArenaInput *input) {
    if (pawn->unnoticed_ticks == 0) return;
    const int32_t most_ticks = input->fire                  ? 0
                               : input->move || input->dash ? SHIELD_TICKS
                                                            : GRACE_TICKS;
    pawn->unnoticed_ticks = (uint16_t)MIN(pawn->unnoticed_ticks - 1, most_ticks);
}

void pawns_act(const Play *play) {
    World *world = play->world;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        Pawn *pawn = &arena_of(world)->pawns[seat];
        count_down(&pawn->hurt_ticks, 1);
        wear_shield(pawn, &world->players[seat], arena_input(world, seat));
        attract_notice(pawn, arena_input(world, seat));
        stall_count_silence(pawn, arena_input(world, seat));
        count_down(&pawn->duel_ticks, 1);
        count_down(&pawn->reload_ticks, 1);
        count_down(&pawn->dash_ticks, 1);
        count_down(&pawn->dash_cooldown_ticks, 1);
        if (!actor_in_play(world, seat)) continue;
        run(play, seat);
        weapons_use(play, seat);
    }
}
