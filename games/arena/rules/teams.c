// Who plays on which side.
#include "games/arena/rules/play.h"

// By how much blue outnumbers red.
typedef struct {
    int32_t players, people;
} BlueLead;

static BlueLead count_sides(const World *world) {
    BlueLead lead = {0};
    for (const Player *player = world->players; player < world->players + world->seat_count;
         player++) {
        const int32_t side = (player->team == TEAM_BLUE) - (player->team == TEAM_RED);
        lead.players += side;
        if (!player->bot) lead.people += side;
    }
    return lead;
}

// The smaller side. Of two equal ones, that with fewer people, and then that which is losing.
static Team weaker_side(const World *world) {
    const BlueLead lead = count_sides(world);
    const int32_t *scores = world->match.team_scores;
    const bool blue_is_stronger = lead.players != 0  ? lead.players > 0
                                  : lead.people != 0 ? lead.people > 0
                                                     : scores[TEAM_BLUE] > scores[TEAM_RED];
    return blue_is_stronger ? TEAM_RED : TEAM_BLUE;
}

// In co-operative play everyone is blue, and so everyone's ally.
void teams_enlist(World *world, uint16_t seat, Team wanted) {
    uint8_t *team = &world->players[seat].team;
    if (world->match.mode == MODE_COOP) *team = TEAM_BLUE;
    if (world->match.mode == MODE_TEAMS)
        *team = (uint8_t)(wanted != TEAM_NONE ? wanted : weaker_side(world));
}

// A bot if there is one. A person is never taken out of a fight, and so must be dead.
static uint16_t find_mover(const World *world, Team from) {
    uint16_t dead = NO_SEAT;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        if (world->players[seat].team != from) continue;
        if (world->players[seat].bot) return seat;
        if (world->pawns[seat].health == 0) dead = seat;
    }
    return dead;
}

// The result on show stays as it is, so nobody moves in an intermission.
void teams_balance(World *world) {
    if (world->match.mode != MODE_TEAMS || world->match.intermission_ticks > 0) return;
    for (int32_t lead = count_sides(world).players; abs(lead) > 1; lead += lead > 0 ? -2 : 2) {
        const uint16_t seat = find_mover(world, lead > 0 ? TEAM_BLUE : TEAM_RED);
        if (seat == NO_SEAT) return;
        world->players[seat].team = lead > 0 ? TEAM_RED : TEAM_BLUE;
        world->pawns[seat].health = 0;
        projectiles_remove_owned(world, seat);
    }
}
