#include "shared/sim/match.h"

#include <string.h>

static void add_points(int32_t *score, int32_t points) {
    const int64_t sum = (int64_t)*score + points;
    *score = (int32_t)CLAMP(sum, -SCORE_MAX, SCORE_MAX);
}

void match_add_team_score(World *world, Team team, int32_t points) {
    if (team != TEAM_NONE) add_points(&world->match.team_scores[team], points);
}

void match_add_own_score(World *world, uint16_t seat, int32_t points) {
    add_points(&world->players[seat].standing.score, points);
}

void match_add_score(World *world, uint16_t seat, int32_t points) {
    match_add_own_score(world, seat, points);
    match_add_team_score(world, world->players[seat].team, points);
}

void match_add_tally(World *world, uint16_t seat, uint8_t tally) {
    uint16_t *count = &world->players[seat].standing.tallies[tally];
    if (*count < UINT16_MAX) ++*count;
}

// The bytes after the end of the text are zeroed, because they are hashed too.
void match_announce(World *world, const char *text, int32_t ticks) {
    Banner *banner = &world->match.banner;
    *banner = (Banner){.ticks = (uint16_t)CLAMP(ticks, 0, BANNER_TICKS_MAX)};
    memcpy(banner->text, text, strnlen(text, BANNER_SIZE - 1));
}

void match_set_caption(World *world, const char *text) {
    memset(world->match.caption, 0, BANNER_SIZE);
    memcpy(world->match.caption, text, strnlen(text, BANNER_SIZE - 1));
}

void match_end(World *world, Outcome outcome) {
    if (match_is_over(world)) return;
    world->match.intermission_ticks = INTERMISSION_TICKS;
    world->match.outcome = (uint8_t)outcome;
}

// By how much blue outnumbers red.
typedef struct {
    int32_t players, people;
} BlueLead;

static BlueLead count_teams(const World *world) {
    BlueLead lead = {0};
    for (const Player *player = world->players; player < world->players + world->seat_count;
         player++) {
        const int32_t side = (player->team == TEAM_BLUE) - (player->team == TEAM_RED);
        lead.players += side;
        if (!player->bot) lead.people += side;
    }
    return lead;
}

// The smaller team. Of two equal ones, that with fewer people, and then that which is losing.
static Team weaker_team(const World *world) {
    const BlueLead lead = count_teams(world);
    const int32_t *scores = world->match.team_scores;
    const bool blue_is_stronger = lead.players != 0  ? lead.players > 0
                                  : lead.people != 0 ? lead.people > 0
                                                     : scores[TEAM_BLUE] > scores[TEAM_RED];
    return blue_is_stronger ? TEAM_RED : TEAM_BLUE;
}

// In co-operative play everyone is blue, and so everyone's ally.
void match_assign_team(World *world, uint16_t seat, Team wanted) {
    uint8_t *team = &world->players[seat].team;
    if (world->match.mode == MODE_COOP) *team = TEAM_BLUE;
    if (world->match.mode == MODE_TEAMS)
        *team = (uint8_t)(wanted != TEAM_NONE ? wanted : weaker_team(world));
}

// A bot if the team has one. A person is moved only while dead or between matches, so that nobody
// is taken out of play.
static uint16_t find_player_to_move(const World *world, Team from, bool between_matches) {
    uint16_t person = NO_SEAT;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        if (world->players[seat].team != from) continue;
        if (world->players[seat].bot) return seat;
        if (between_matches || !world_player_is_alive(world, seat)) person = seat;
    }
    return person;
}

bool match_allows_team_change(const World *world, uint16_t seat, Team team) {
    if (world->match.mode != MODE_TEAMS || match_is_over(world) || team == TEAM_NONE ||
        team == world->players[seat].team)
        return false;
    const int32_t lead = count_teams(world).players;
    if ((team == TEAM_BLUE ? lead : -lead) < 0) return true;
    const uint16_t other = find_player_to_move(world, team, false);
    return other != NO_SEAT && world->players[other].bot;
}

void match_change_team(World *world, uint16_t seat, Team team) {
    world->players[seat].team = (uint8_t)team;
    world->game->on_player(world, seat, PLAYER_CHANGED_TEAM);
}

static void balance_teams(World *world, bool between_matches) {
    if (world->match.mode != MODE_TEAMS) return;
    for (int32_t lead = count_teams(world).players; abs(lead) > 1; lead += lead > 0 ? -2 : 2) {
        const uint16_t seat =
            find_player_to_move(world, lead > 0 ? TEAM_BLUE : TEAM_RED, between_matches);
        if (seat == NO_SEAT) return;
        match_change_team(world, seat, lead > 0 ? TEAM_RED : TEAM_BLUE);
    }
}

static void begin_next_match(World *world, Events *events) {
    world->match = (Match){.number = world->match.number + 1,
                           .limit_ticks = world->match.limit_ticks,
                           .mode = world->match.mode};
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        world->players[seat].standing = standing_in_next_match(world->players[seat].standing);
    balance_teams(world, true);
    world->game->start(world, events);
}

// A prediction runs the clock up to either end of a match, but never across.
void match_tick(World *world, bool predicted, Events *events) {
    Match *match = &world->match;
    if (match->banner.ticks > 0) match->banner.ticks--;
    if (match->intermission_ticks > 1) {
        match->intermission_ticks--;
    } else if (match->intermission_ticks == 1) {
        if (!predicted) begin_next_match(world, events);
    } else if (match->limit_ticks == 0 || match->elapsed_ticks < match->limit_ticks - 1) {
        match->elapsed_ticks++;
    } else if (!predicted) {
        match->elapsed_ticks = match->limit_ticks;
        match_end(world, OUTCOME_NONE);
    }
    // Nobody changes teams during the intermission, so the result on show stays as it is.
    if (!predicted && !match_is_over(world)) balance_teams(world, false);
}
