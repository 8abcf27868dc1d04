#include "client/catch_up/timeline_feed.h"

void timeline_feed_message(Timeline *timeline, const Message *message, size_t size,
                           int64_t arrived_us) {
    timeline_note_packet(timeline, arrived_us, size,
                         message->kind == MESSAGE_TICKS ? message->ticks.tick : 0);
}

void timeline_feed_before_step(Timeline *timeline, const CatchUp *catch_up, const Replica *replica,
                               const Connection *connection, const CatchUpPass *pass) {
    if (!replica->world) return;
    if (!timeline_is_running(timeline) && catch_up_is_live(catch_up))
        timeline_begin(timeline, pass->now_us, replica->newest_tick, replica->world->tick);
    // The anchor says when a tick's input arrives, and the server ran it half a round trip before.
    timeline_note_server(timeline, connection->anchor_tick,
                         connection->anchor_us - connection_rtt_us(connection) / 2);
    timeline_advance(timeline, pass->now_us);
    // A whole catch-up may fit in this pass, in which case the state after the step would not show
    // it.
    if (pass->woke_from_stall && pass->overdue_ticks <= LIVE_BACKLOG_MAX_TICKS)
        timeline_note_flow(timeline, FLOW_BEHIND);
    if (replica->jumped_ticks > 0) timeline_note_snapshot(timeline, replica->world->tick);
}

void timeline_feed_after_step(Timeline *timeline, const CatchUp *catch_up, const Replica *replica,
                              const CatchUpPass *pass) {
    if (!replica->world) return;
    const bool silent =
        catch_up->view.phase == PHASE_WAITING && pass->overdue_ticks > LIVE_BACKLOG_MAX_TICKS;
    if (!catch_up_is_live(catch_up) && !catch_up->joining)
        timeline_note_flow(timeline, silent ? FLOW_SILENT : FLOW_BEHIND);
    timeline_note_run(timeline, replica->world->tick);
    if (!catch_up_is_live(catch_up)) return;
    // The time until the game is live again includes the steps of a catch-up's last pass.
    if (timeline_now(timeline).marks & MARK_CATCH_UP)
        timeline_advance(timeline, clock_now_us(replica->desc->clock));
    timeline_note_flow(timeline, FLOW_LIVE);
}
