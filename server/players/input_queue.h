// One connection's inputs, from their arrival to the tick that uses them.
#pragma once

#include "protocol/message.h"

enum { INPUT_QUEUE_TICKS = 2 * (EARLY_MAX_TICKS + 1) };
enum { NEUTRAL_AFTER_TICKS = 14 }; // Of silence: just under 250 ms.

typedef struct {
    struct {
        uint32_t tick;
        InputSample sample;
    } slots[INPUT_QUEUE_TICKS];
    uint32_t newest_tick, applied_tick;
    InputSample applied;
    uint8_t fire_taps_owed, dash_taps_owed;
    uint8_t draw_ticks;    // As the client last announced; see Inputs.
    uint8_t grace_ticks;   // What is left of them.
    uint32_t silent_ticks; // Since the grace ran out.

    bool has_early;      // Whether anything new came since the last tick, and
    int32_t early_ticks; // how early the latest of it was.
    uint32_t late_count;
} InputQueue;

// Until the first input comes, the pawn keeps the aim and weapon of `last`.
void input_queue_start(InputQueue *queue, Input last);
void input_queue_put(InputQueue *queue, const Inputs *inputs, uint32_t next_tick);
// The input for `tick`. One that came late takes effect now, and each tap exactly once.
Input input_queue_take(InputQueue *queue, uint32_t tick);
