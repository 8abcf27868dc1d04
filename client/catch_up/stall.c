#include "client/catch_up/stall.h"

#include "client/catch_up/timeline_feed.h"

void stall_for(Stall *stall, int64_t length_us, int64_t now_us) {
    stall->until_us = MAX(stall->until_us, now_us + length_us);
}

int64_t stall_follow_plan(Stall *stall, const StallPlan *plan, int64_t joined_us, int64_t now_us) {
    _Static_assert(STALLS_MAX <= 64, "each has a bit of planned_done");
    int64_t next_us = NEVER_US;
    for (int32_t i = 0; i < plan->count; i++) {
        const uint64_t bit = UINT64_C(1) << i;
        const int64_t due_us = joined_us + plan->items[i].at_us;
        if (stall->planned_done & bit) continue;
        if (due_us > now_us) {
            next_us = MIN(next_us, due_us);
        } else {
            stall->planned_done |= bit;
            stall_for(stall, plan->items[i].length_us, now_us);
        }
    }
    return next_us;
}

bool stall_is_due_to_window(StallOn when, const PlatformInput *window) {
    return when != STALL_ON_NEVER &&
           (window->minimised || (when == STALL_ON_FOCUS && !window->focused));
}

void stall_hold_packets(Stall *stall, Transport *transport, const Session *session,
                        Timeline *timeline, int64_t now_us) {
    if (!stall_holds_packets(stall)) {
        stall->held = event_queue_create(STALL_QUEUE_SIZE);
        stall->reader = *session;
    }
    timeline_note_flow(timeline, FLOW_STALLED);
    for (NetEvent event; transport->receive(transport, &event);) {
        event_queue_push(&stall->held, &event);
        const size_t size = event.size;
        Message message;
        if (event.kind == NET_PACKET && event.link == stall->reader.link &&
            session_read(&stall->reader, &event, &message) == READ_MESSAGE)
            timeline_feed_message(timeline, &message, size, event.time_us);
    }
    timeline_advance(timeline, now_us);
}

bool stall_release_packet(Stall *stall, NetEvent *event) {
    if (event_queue_pop(&stall->held, event)) return true;
    if (stall_holds_packets(stall)) stall_destroy(stall);
    return false;
}

void stall_destroy(Stall *stall) {
    event_queue_destroy(&stall->held);
    stall->held = (EventQueue){0};
    stall->reader = (Session){0};
}
