// One connection's inputs, from their arrival to the tick that uses them.
#pragma once

#include "protocol/message.h"

enum { INPUT_QUEUE_TICKS = 2 * (EARLY_MAX_TICKS + 1) };
enum { LAG_SAMPLES = 4 }; // One comes with each ping, so these cover a second.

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

    const Field *view_lag; // NULL if the game has no lag compensation.
    uint8_t lags_ticks[LAG_SAMPLES];
    uint8_t next_lag_sample;
    uint8_t view_lag_max_ticks; // The most view lag that those samples allow.

    bool has_early;      // Whether a new input has come since the last Ticks message.
    int32_t early_ticks; // How early the least early of those inputs was. Negative if it was late.
    uint32_t late_count;
} InputQueue;

// Until the first input comes, the player keeps the angles and choices of `last`.
void input_queue_start(InputQueue *queue, const Field *schema, Input last);
void input_queue_put(InputQueue *queue, const Inputs *inputs, uint32_t next_tick);
// Records how far the client's confirmed world was behind the server's when a ping arrived. A
// client cannot claim much more view lag than it has lately had.
void input_queue_note_lag(InputQueue *queue, uint32_t lag_ticks);
// The input for `tick`. One that came late takes effect now, and each tap exactly once.
Input input_queue_take(InputQueue *queue, uint32_t tick);
