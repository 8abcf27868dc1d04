// The input clock says which tick an input is for. It runs just far enough ahead of the server for
// inputs to arrive a tick early. The server reports how early each one arrived, and the clock
// steers by those reports.
#pragma once

#include "protocol/message.h"
#include "shared/base/pacing.h"

enum { STEERING_HISTORY = 128 };
#define TICK_US (SECOND_US / TICKS_PER_SECOND)

typedef struct {
    Rate rate;
    uint32_t tick;        // The newest tick that is due.
    uint32_t first_tick;  // The first tick since the clock was last started.
    uint32_t missed_tick; // Up to this one, ticks fell due during a slow draw.
    int64_t steered_us;   // The total adjustment so far. More is further ahead.
    // A report is a round trip old, so it is compared with the adjustment that was in force on its
    // own tick. Comparing it with the present adjustment would make the clock overshoot.
    int64_t steered_at_tick_us[STEERING_HISTORY];
    struct {
        int64_t time_us, wanted_us;
    } reports[STEERING_HISTORY];
    uint32_t report_count;
    int64_t target_us;
} InputClock;

// Restarts the clock, with its first tick due at once.
void input_clock_start(InputClock *clock, uint32_t newest_server_tick, int64_t rtt_us);
// Whether the clock is too far off for reports to correct, so that it must be restarted. A slow
// draw may leave it `draw_ticks` further behind.
bool input_clock_is_out_of_range(const InputClock *clock, uint32_t newest_server_tick,
                                 int64_t rtt_us, uint8_t draw_ticks);
void input_clock_report(InputClock *clock, uint32_t server_tick, int32_t early_ticks,
                        int64_t now_us);
// Adds elapsed time, and steers. A small error is corrected gradually, and a large one at once.
void input_clock_feed(InputClock *clock, int64_t elapsed_us);
// Marks all but the newest of the ticks that are owed as missed. An input for one would come late,
// and steer the clock ahead by the length of a whole draw.
void input_clock_miss_owed(InputClock *clock);
bool input_clock_take(InputClock *clock);         // Moves on to the next tick, if it is due.
float input_clock_blend(const InputClock *clock); // How far from `tick` to the next, from 0 to 1.
