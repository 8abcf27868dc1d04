#include "client/ranking.h"

static int32_t score_of(const World *world, uint16_t seat) {
    return world->players[seat].standing.score;
}

bool ranking_is_ahead(const World *world, uint16_t seat, uint16_t other) {
    const int32_t score = score_of(world, seat), other_score = score_of(world, other);
    return score != other_score ? score > other_score : seat < other;
}

int ranking_place(const World *world, uint16_t seat) {
    int place = 1;
    for (uint16_t other = 0; other < world->seat_count; other++)
        place += world->players[other].present && ranking_is_ahead(world, other, seat);
    return place;
}

uint16_t ranking_leader(const World *world) {
    uint16_t leader = NO_SEAT;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world->players[seat].present &&
            (leader == NO_SEAT || ranking_is_ahead(world, seat, leader)))
            leader = seat;
    return leader;
}

Winner ranking_winner(const World *world) {
    const Winner draw = {TEAM_NONE, NO_SEAT};
    if (world->match.mode == MODE_TEAMS) {
        const int32_t blue = world->match.team_scores[TEAM_BLUE],
                      red = world->match.team_scores[TEAM_RED];
        return blue == red ? draw : (Winner){blue > red ? TEAM_BLUE : TEAM_RED, NO_SEAT};
    }
    const uint16_t leader = ranking_leader(world);
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (seat != leader && world->players[seat].present &&
            score_of(world, seat) == score_of(world, leader))
            return draw;
    return (Winner){TEAM_NONE, leader};
}
