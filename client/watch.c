#include "client/watch.h"

#include "client/ranking.h"

static Watch watch_of(const World *world, uint16_t seat) {
    return seat == NO_SEAT ? (Watch){0} : (Watch){true, seat, world->players[seat].serial};
}

uint16_t watch_seat(Watch *watch, const World *world) {
    const Player *player = &world->players[watch->seat];
    if (!watch->following || !player->present || player->serial != watch->serial)
        *watch = watch_of(world, ranking_leader(world));
    return watch->following ? watch->seat : NO_SEAT;
}

void watch_take_input(Watch *watch, const World *world, const PlatformInput *input) {
    const int step = input->fire_tapped - input->dash_tapped;
    uint16_t seat = watch_seat(watch, world);
    if (step == 0 || seat == NO_SEAT) return;
    do
        seat = (uint16_t)((seat + world->seat_count + step) % world->seat_count);
    while (!world->players[seat].present);
    *watch = watch_of(world, seat);
}
