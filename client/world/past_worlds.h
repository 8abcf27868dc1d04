// Copies of the confirmed world on its present map. With the tick log, they give any recent tick
// again: for `rewind`, and for finding where a desync began.
#pragma once

#include "protocol/tick_codec.h"
#include "protocol/tick_log.h"
#include "shared/record/raw_world.h"

enum { KEYFRAME_INTERVAL_TICKS = 5 * TICKS_PER_SECOND };
enum { KEYFRAMES_MAX = TICK_LOG_LENGTH / KEYFRAME_INTERVAL_TICKS };

typedef struct {
    uint32_t tick;
    Buffer raw; // Empty if there is no world.
} PastWorld;

// All zeros holds none.
typedef struct {
    PastWorld recent[CHECK_INTERVAL_TICKS + 1]; // By tick, in a ring.
    PastWorld keyframes[KEYFRAMES_MAX];
    uint32_t keyframe_count; // How many were ever saved. `keyframes` is a ring.
    uint32_t unbroken_tick;  // No snapshot has replaced the world since this tick.
    uint32_t catch_up_tick;  // Where the last catch-up began; 0 if there has been none.
    bool catching_up;
} PastWorlds;

void past_worlds_destroy(PastWorlds *past);
void past_worlds_note_new_map(PastWorlds *past, const World *world);
void past_worlds_note_snapshot(PastWorlds *past, const World *world);
// A catch-up keeps only its checked ticks, because a copy of each would slow it.
void past_worlds_note_step(PastWorlds *past, const World *world, bool live);

// The world of that tick, or NULL if it was not kept.
const PastWorld *past_worlds_recent(const PastWorlds *past, uint32_t tick);
// The last keyframe up to `tick`, and the first after it. NULL if there is none.
const PastWorld *past_worlds_keyframe_before(const PastWorlds *past, uint32_t tick);
const PastWorld *past_worlds_keyframe_after(const PastWorlds *past, uint32_t tick);

// Steps a copy with its next tick input. False if the log lacks that, or if it changes the map.
bool step_from_log(World *world, const TickLog *ticks, TickInput *tick_input, Events *events);
