#include "server/fleet/life_cycle.h"

#include <string.h>

#include "shared/base/util.h"

FleetState fleet_state_named(const char *name) {
    static const struct {
        const char *name;
        FleetState state;
    } STATES[] = {{"Starting", STATE_STARTING},
                  {"Scheduled", STATE_STARTING},
                  {"Ready", STATE_READY},
                  {"Reserved", STATE_READY},
                  {"Allocated", STATE_ALLOCATED}};
    for (size_t i = 0; i < COUNT_OF(STATES); i++)
        if (strcmp(name, STATES[i].name) == 0) return STATES[i].state;
    return STATE_OTHER;
}

FleetMove life_cycle_move(LifeCycle *life, Situation now, int64_t now_us) {
    // An unknown state counts as in use, so that a silent sidecar never makes the server Ready.
    if (now.has_people || now.has_reservations || now.state != STATE_ALLOCATED ||
        now.allocation != life->allocation)
        life->needed_us = now_us;
    life->allocation = now.allocation;

    // A Ready whose reply was lost may have led to an allocation, which a second Ready would undo.
    if (life->asked && now.state == STATE_ALLOCATED) life->announced = true;
    life->asked = true;
    if (!life->announced || now.state == STATE_STARTING) return MOVE_READY;
    if (now.state == STATE_READY && now.has_people) return MOVE_ALLOCATE;
    const bool idle = life->idle_limit_us > 0 && now_us - life->needed_us >= life->idle_limit_us;
    return idle ? MOVE_READY : MOVE_NONE;
}
