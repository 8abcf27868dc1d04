// Stalls that the client brings on itself: --stall, F9, and a window that is minimised or has lost
// the focus. It then acts on no packets, just as if its main thread were stuck.
#pragma once

#include "client/platform.h"
#include "protocol/event_queue.h"
#include "protocol/session.h"

typedef struct {
    int64_t until_us;
    int64_t redraw_us;     // When to redraw the count of held packets.
    uint64_t planned_done; // A bit for each --stall that has begun.
    bool under_way;
    EventQueue held; // What has arrived during the stall. It is freed once it has been read.
    Session reader;  // A copy of the first player's session, to decrypt and count held ticks.
} Stall;

void stall_for(Stall *stall, int64_t length_us, int64_t now_us);
// Starts the plan's stalls that are due, and returns when the next one is.
int64_t stall_follow_plan(Stall *stall, const StallPlan *plan, int64_t joined_us, int64_t now_us);
bool stall_is_due_to_window(StallOn when, const PlatformInput *window);

// Queues the packets that have arrived without acting on them, and counts them on the timeline, so
// that a window that can still draw shows the backlog. Call it on each pass of the stall.
void stall_hold_packets(Stall *stall, Transport *transport, const Session *session,
                        Timeline *timeline, int64_t now_us);
bool stall_release_packet(Stall *stall, NetEvent *event); // Oldest first; false after the last.
static inline bool stall_holds_packets(const Stall *stall) { return stall->held.ring.data != NULL; }
void stall_destroy(Stall *stall);
