// Keeps Agones' record of this server up to date. Each round reads the record and corrects what
// differs, so a lost request or a restarted sidecar needs no handling of its own.
#pragma once

#include <stdatomic.h>

#include "server/fleet/life_cycle.h"
#include "server/fleet/player_list.h"
#include "server/fleet/reservations.h"
#include "server/fleet/sidecar.h"
#include "shared/log/log.h"
#include "shared/system/clock.h"

#define REPORT_PERIOD_US SECOND_US

// The attempts to give the counter or the list this server's number of seats as its capacity.
typedef struct {
    uint32_t try_count; // Since Agones last showed that capacity.
    int64_t retry_us;
} CapacityChange;

typedef struct {
    Sidecar *sidecar;
    Log log;
    Clock clock;
    LifeCycle life;
    atomic_bool advanced; // Set by the tick's thread, and cleared by each health report.
    atomic_bool leaving;  // Set by the tick's thread, to cut a round short.
    int64_t health_due_us;
    bool has_seen_counter;
    Reservations reservations;
    CapacityChange counter_capacity, list_capacity;

    Reply worst;   // The worst reply of this round.
    Error failure; // The cause of that reply.
    Error warned;  // The failure that the log last showed; empty once it has passed.
    int64_t quiet_until_us;
    bool warned_of_no_list;
} Reporter;

void reporter_run_round(Reporter *reporter, const PlayerList *people);
void reporter_shut_down(Reporter *reporter);
