// Encodes a tick input. Inputs are delta-coded against those that the world saw last, so an idle
// seat costs one bit and a steadily turning one a few. Only the world that a tick input is for can
// decode it.
#pragma once

#include "protocol/message.h"
#include "shared/sim/world.h"

// The server hashes its world at this interval, and sends the hash in the next tick input.
enum { CHECK_INTERVAL_TICKS = 30 };
static inline bool tick_is_checked(uint32_t tick) { return tick % CHECK_INTERVAL_TICKS == 0; }

// Writes or reads the tick input that follows `world`. `check` is the hash's low 32 bits.
bool tick_input_wire(Wire *wire, const World *world, TickInput *tick_input, uint32_t *check);
