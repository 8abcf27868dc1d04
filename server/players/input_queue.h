// One connection's inputs, from their arrival to the tick that uses them.
#pragma once

#include "protocol/message.h"

enum { INPUT_QUEUE_TICKS = 2 * (EARLY_MAX_TICKS + 1) };
enum { NEUTRAL_AFTER_TICKS = 14 }; // Of silence: just under 250 ms.

typedef struct {
    const Field *schema;
    struct {
        uint32_t tick;
        InputSample sample;
    } slots[INPUT_QUEUE_TICKS];
    uint32_t newest_tick, applied_tick;
    InputSample applied;
    Input presses_owed;    // For each button and tap, how many presses have yet to take effect.
    uint8_t draw_ticks;    // As the client last announced; see Inputs.
    uint8_t grace_ticks;   // What is left of draw_ticks.
    uint32_t silent_ticks; // Without input, since grace_ticks reached 0.

    bool has_early;      // Whether anything new came since the last tick, and
    int32_t early_ticks; // how early the latest of it was.
    uint32_t late_count;
} InputQueue;

// Until the first input comes, the player keeps the angles and choices of `last`.
void input_queue_start(InputQueue *queue, const Field *schema, Input last);
void input_queue_put(InputQueue *queue, const Inputs *inputs, uint32_t next_tick);
// The input for `tick`. One that came late takes effect now, and each tap exactly once.
Input input_queue_take(InputQueue *queue, uint32_t tick);
