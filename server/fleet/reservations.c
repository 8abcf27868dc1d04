#include "server/fleet/reservations.h"

#include <string.h>

#include "shared/base/util.h"

static void end_oldest(Reservations *reservations, uint32_t count) {
    count = MIN(count, reservations->count);
    reservations->count = (uint16_t)(reservations->count - count);
    memmove(reservations->expiries_us, reservations->expiries_us + count,
            reservations->count * sizeof reservations->expiries_us[0]);
}

void reservations_update(Reservations *reservations, int64_t counter_count, uint32_t arrival_count,
                         int64_t now_us) {
    for (int64_t seen = reservations->expected_count;
         seen < counter_count && reservations->count < PLAYERS_MAX; seen++)
        reservations->expiries_us[reservations->count++] = now_us + RESERVATION_US;
    reservations->expected_count = counter_count;

    while (reservations->count > 0 && reservations->expiries_us[0] <= now_us)
        end_oldest(reservations, 1);
    end_oldest(reservations, arrival_count - reservations->arrival_count);
    reservations->arrival_count = arrival_count;
}
