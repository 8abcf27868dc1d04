// Decides which state to ask Agones for. Agones scales down and replaces servers that are Ready,
// and leaves alone those that are Allocated.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    STATE_OTHER, // Unknown, between two states, unhealthy or shut down.
    STATE_STARTING,
    STATE_READY,
    STATE_ALLOCATED,
} FleetState;

typedef enum { MOVE_NONE, MOVE_READY, MOVE_ALLOCATE } FleetMove;

typedef struct {
    int64_t idle_limit_us; // 0 for none.
    bool asked, announced; // Whether Ready has been sent, and whether it has been accepted.
    int64_t needed_us;     // When there was last a reason to be Allocated.
    uint64_t allocation;
} LifeCycle;

typedef struct {
    FleetState state;
    uint64_t allocation; // Changes when a matchmaker picks this server again.
    bool has_people, has_reservations;
} Situation;

FleetState fleet_state_named(const char *name);
FleetMove life_cycle_move(LifeCycle *life, Situation now, int64_t now_us);
