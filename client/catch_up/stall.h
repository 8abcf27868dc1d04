// Stalls that the client brings on itself: --stall, F9, and a window that is minimised or has lost
// the focus. It then reads no packets, just as if its main thread were stuck.
#pragma once

#include "client/platform.h"

typedef struct {
    int64_t until_us;
    uint64_t planned_done; // A bit for each --stall.
    bool under_way;
} Stall;

void stall_for(Stall *stall, int64_t length_us, int64_t now_us);
// Starts those of the plan that are due, and says when the next is.
int64_t stall_follow_plan(Stall *stall, const StallPlan *plan, int64_t joined_us, int64_t now_us);
bool stall_is_due_to_window(StallOn when, const PlatformInput *window);
