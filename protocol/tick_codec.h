// Encodes a tick input. Inputs are delta-coded against those that the world saw last, so an idle
// seat costs one bit and a steadily turning one a few. Only the world that a tick input is for can
// decode it.
#pragma once

#include "protocol/message.h"
#include "shared/sim/world.h"

// A tick input that follows every CHECK_INTERVAL_TICKS'th tick carries the server's hash of that
// tick.
enum { CHECK_INTERVAL_TICKS = 30 };
static inline bool tick_is_checked(uint32_t tick) { return tick % CHECK_INTERVAL_TICKS == 0; }

// Writes or reads the tick input that follows `world`. `check` is the low half of that hash.
bool tick_input_wire(Wire *wire, const World *world, TickInput *tick_input, uint32_t *check);
