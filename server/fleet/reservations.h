// The seats that allocations have reserved for players who have yet to join. An allocation reserves
// a seat by adding 1 to Agones' counter, so any rise that this server did not ask for is one.
#pragma once

#include "shared/sim/world.h"
#include "shared/system/clock.h"

#define RESERVATION_US MINUTE_US

typedef struct {
    int64_t expected_count; // What the counter shows if there has been no allocation since.
    uint32_t arrival_count; // The player list's, at the last update.
    uint16_t count;
    int64_t expiries_us[PLAYERS_MAX]; // Oldest first.
} Reservations;

// Adds the new reservations that `counter_count` shows. Then ends those that have expired, and the
// oldest for each person who has arrived.
void reservations_update(Reservations *reservations, int64_t counter_count, uint32_t arrival_count,
                         int64_t now_us);
