#include "client/prediction/input_clock.h"

#define REPORT_LIFE_US (2 * SECOND_US)
#define HOVER_US (TICK_US / 4)
#define SNAP_AHEAD_US (4 * TICK_US) // Late inputs hurt more than early ones.
#define SNAP_BACK_US (10 * TICK_US)

enum {
    FIRST_MARGIN_TICKS = 1,
    SLEW_PERCENT = 5,
    OUTLIERS_MIN = 2,
    REPORTS_PER_OUTLIER = 64,
    OUTLIERS_MAX = OUTLIERS_MIN + STEERING_HISTORY / REPORTS_PER_OUTLIER,
};

void input_clock_start(InputClock *clock, uint32_t newest_server_tick, int64_t rtt_us) {
    const uint32_t tick = newest_server_tick + (uint32_t)(rtt_us / TICK_US) + FIRST_MARGIN_TICKS;
    *clock =
        (InputClock){.rate = {TICKS_PER_SECOND, SECOND_US}, .tick = tick, .first_tick = tick + 1};
    rate_feed(&clock->rate, rtt_us % TICK_US);
}

bool input_clock_is_out_of_range(const InputClock *clock, uint32_t newest_server_tick,
                                 int64_t rtt_us, uint8_t draw_ticks) {
    const int64_t early_ticks = (int64_t)clock->tick - newest_server_tick - rtt_us / TICK_US;
    return early_ticks < -EARLY_MAX_TICKS / 2 - draw_ticks || early_ticks >= EARLY_MAX_TICKS;
}

// The target is the lead that satisfies all but a few recent reports, so that a single hitch does
// not add delay for seconds afterwards.
static void choose_target(InputClock *clock, int64_t now_us) {
    int64_t largest_us[OUTLIERS_MAX + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < MIN(clock->report_count, STEERING_HISTORY); i++) {
        // A client that draws slowly gets one report a frame, so the newest few count whatever
        // their age.
        const bool newest = (clock->report_count - 1 - i) % STEERING_HISTORY <= OUTLIERS_MIN;
        if (!newest && now_us - clock->reports[i].time_us > REPORT_LIFE_US) continue;
        const int64_t wanted_us = clock->reports[i].wanted_us;
        uint32_t place = MIN(count, OUTLIERS_MAX + 1);
        for (; place > 0 && largest_us[place - 1] < wanted_us; place--)
            if (place <= OUTLIERS_MAX) largest_us[place] = largest_us[place - 1];
        if (place <= OUTLIERS_MAX) largest_us[place] = wanted_us;
        count++;
    }
    if (count > OUTLIERS_MIN)
        clock->target_us = largest_us[OUTLIERS_MIN + count / REPORTS_PER_OUTLIER];
}

void input_clock_report(InputClock *clock, uint32_t server_tick, int32_t early_ticks,
                        int64_t now_us) {
    // At either limit the report only says "at least this far", and names no tick.
    const bool clipped = early_ticks == EARLY_MAX_TICKS || early_ticks == -EARLY_MAX_TICKS;
    const int64_t tick = (int64_t)server_tick + early_ticks;
    if (clipped || tick < clock->first_tick || tick > clock->tick ||
        tick + STEERING_HISTORY <= clock->tick)
        return;
    const int64_t then_us = clock->steered_at_tick_us[tick % STEERING_HISTORY];
    const uint32_t slot = clock->report_count++ % STEERING_HISTORY;
    clock->reports[slot].time_us = now_us;
    // The server counts whole ticks, so the clock aims at the edge between 0 and 1 tick early.
    const int64_t past_edge_us = early_ticks > 0 ? TICK_US - HOVER_US : HOVER_US;
    clock->reports[slot].wanted_us = then_us + past_edge_us - early_ticks * TICK_US;
    choose_target(clock, now_us);
}

void input_clock_feed(InputClock *clock, int64_t elapsed_us) {
    const int64_t error_us = clock->target_us - clock->steered_us;
    const int64_t slew_us = elapsed_us * SLEW_PERCENT / 100;
    const bool snap = error_us > SNAP_AHEAD_US || error_us < -SNAP_BACK_US;
    const int64_t steer_us = snap ? error_us : CLAMP(error_us, -slew_us, slew_us);
    clock->steered_us += steer_us;
    rate_feed(&clock->rate, elapsed_us + steer_us);
}

void input_clock_miss_owed(InputClock *clock) {
    // If the last run of missed ticks is not over, extending it could keep every input back.
    if (clock->tick < clock->missed_tick || !rate_behind(&clock->rate)) return;
    clock->missed_tick = clock->tick + (uint32_t)(clock->rate.owed / SECOND_US) - 1;
}

bool input_clock_take(InputClock *clock) {
    if (!rate_take(&clock->rate)) return false;
    clock->steered_at_tick_us[++clock->tick % STEERING_HISTORY] = clock->steered_us;
    return true;
}

float input_clock_blend(const InputClock *clock) {
    return (float)CLAMP(clock->rate.owed, 0, SECOND_US) / (float)SECOND_US;
}
