#include "shared/sim/history.h"

static bool is_same_place(Vec a, Vec b) { return vec_is_zero(vec_sub(a, b)); }

// A body's velocity is what the step moved it by, so any other change of place is a teleport.
static void record(PositionHistory *history, uint32_t tick, const Body *body) {
    const Vec last = history_place(history, tick - 1);
    const bool continuous =
        is_same_place(last, body_last_place(body)) || is_same_place(last, body_place(body));
    history->tick_count = continuous ? (uint8_t)MIN(history->tick_count + 1, HISTORY_TICKS) : 1;
    history->x_subpx[tick % HISTORY_TICKS] = body->x_subpx;
    history->y_subpx[tick % HISTORY_TICKS] = body->y_subpx;
}

void history_record(World *world) {
    if (!world->histories) return;
    const uint32_t tick = world->tick;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        if (world_player_is_alive(world, seat) && !world->players[seat].away)
            record(&world->histories[seat], tick, world_player_body(world, seat));
        else
            world->histories[seat].tick_count = 0;
    }
}

bool history_rewind(const World *world, uint16_t seat, uint8_t lag_ticks, Body *past) {
    const PositionHistory *history = &world->histories[seat];
    // The second test finds a teleport earlier in this tick, which the history has yet to record.
    if (history->tick_count <= lag_ticks ||
        !is_same_place(history_place(history, world->tick - 1),
                       body_place(world_player_body(world, seat))))
        return false;
    const uint32_t tick = world->tick - lag_ticks;
    const Vec place = history_place(history, tick);
    *past = body_at(place, (Vec){0, 0});
    body_set_velocity(past, vec_sub(place, history_place(history, tick - 1)));
    return true;
}

Vec history_place_before(const World *world, uint16_t seat, uint32_t age_ticks) {
    const PositionHistory *history = &world->histories[seat];
    if (history->tick_count == 0) return body_place(world_player_body(world, seat));
    return history_place(history, world->tick - MIN(age_ticks, history->tick_count - 1u));
}
