// The scores and the clock: a match, an intermission that shows its result, and the next match.
#include "games/arena/rules/play.h"

static void add_points(int32_t *score, int32_t points) {
    const int64_t sum = (int64_t)*score + points;
    *score = (int32_t)CLAMP(sum, -SCORE_MAX, SCORE_MAX);
}

void match_add_team_score(World *world, Team team, int32_t points) {
    if (team != TEAM_NONE) add_points(&world->match.team_scores[team], points);
}

void match_add_score(World *world, uint16_t seat, int32_t points) {
    add_points(&world->players[seat].standing.score, points);
    match_add_team_score(world, world->players[seat].team, points);
}

void match_end(World *world, Outcome outcome) {
    if (world->match.intermission_ticks > 0) return;
    world->match.intermission_ticks = INTERMISSION_TICKS;
    world->match.outcome = (uint8_t)outcome;
}

// Whatever is dead with no time to wait comes back within this same tick.
static void begin_next_match(const Play *play) {
    World *world = play->world;
    world->match = (Match){.number = world->match.number + 1,
                           .limit_ticks = world->match.limit_ticks,
                           .mode = world->match.mode};
    world->projectile_count = 0;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        world->players[seat].standing = standing_in_next_match(world->players[seat].standing);
        if (world->players[seat].away) continue;
        world->pawns[seat].health = 0;
        world->pawns[seat].respawn_ticks = 0;
    }
    creatures_reset(world);
    pickups_reset(world);
    tethers_reset(world);
    doors_reset(play);
}

// A prediction runs the clock up to either end of a match, but never across.
void match_run_clock(const Play *play, bool predicted) {
    Match *match = &play->world->match;
    if (match->banner.ticks > 0) match->banner.ticks--;
    if (match->intermission_ticks > 1) {
        match->intermission_ticks--;
    } else if (match->intermission_ticks == 1) {
        if (!predicted) begin_next_match(play);
    } else if (match->limit_ticks == 0 || match->elapsed_ticks < match->limit_ticks - 1) {
        match->elapsed_ticks++;
    } else if (!predicted) {
        match->elapsed_ticks = match->limit_ticks;
        match_end(play->world, OUTCOME_NONE);
    }
}
