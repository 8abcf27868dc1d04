#include "client/present/spectator.h"

#include "client/ranking.h"

static Spectator following(const World *world, uint16_t seat) {
    return seat == NO_SEAT ? (Spectator){0} : (Spectator){true, seat, world->players[seat].serial};
}

uint16_t spectator_target(Spectator *spectator, const World *world) {
    const Player *player = &world->players[MIN(spectator->seat, world->players_max - 1)];
    if (!spectator->following || spectator->seat >= world->seat_count || !player->present ||
        player->serial != spectator->serial)
        *spectator = following(world, ranking_leader(world));
    return spectator->following ? spectator->seat : NO_SEAT;
}

void spectator_take_input(Spectator *spectator, const World *world, int step) {
    uint16_t seat = spectator_target(spectator, world);
    if (step == 0 || seat == NO_SEAT) return;
    do
        seat = (uint16_t)((seat + world->seat_count + step) % world->seat_count);
    while (!world->players[seat].present);
    *spectator = following(world, seat);
}
