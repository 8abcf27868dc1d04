#include "client/catch_up/catch_up.h"

#include "client/prediction/input_clock.h"

enum {
    SILENCE_TICKS = 30, // With this many ticks overdue, prediction has run out.
    FAST_FORWARD_MAX_TICKS = 60 * TICKS_PER_SECOND,
    SKIP_AGAIN_TICKS = 3 * TICKS_PER_SECOND, // The backlog that a fresh snapshot may come with.
    PAUSE_DELAY_TICKS = 15, // A local game runs on for this long before it pauses for a stall.
};
// The longest run of steps between two drawn frames. `instant` uses SKIP_MAX_US instead.
#define BATCH_MAX_US (40 * MILLISECOND_US)
#define INSTANT_MAX_US (3 * SECOND_US) // If stepping would take longer, `instant` skips.

CatchUp catch_up_create(void) { return (CatchUp){.view.phase = PHASE_WAITING, .joining = true}; }

void catch_up_note_stall(CatchUp *catch_up) { catch_up->view.phase = PHASE_STALLED; }

static uint32_t live_backlog_max_ticks(const CatchUpPass *pass) {
    return LIVE_BACKLOG_MAX_TICKS + (uint32_t)pass->draw_ticks;
}

static void begin(CatchUp *catch_up, uint32_t first_tick, const CatchUpPass *pass) {
    const bool own_stall = catch_up->view.phase == PHASE_STALLED || pass->woke_from_stall;
    *catch_up = (CatchUp){.view.phase = PHASE_WAITING,
                          .joining = catch_up->joining,
                          .first_tick = first_tick,
                          .woke_us = own_stall ? pass->now_us : NEVER_US,
                          .too_slow = catch_up->too_slow};
}

// Every backlog is drained here. It steps ordinary ticks until the backlog is down to
// `backlog_ticks` or the time is up, so that the window and the network are served between batches.
static void step_down_to(Replica *replica, uint32_t backlog_ticks, uint32_t steps_max,
                         int64_t until_us, Events *events) {
    if (replica_backlog_ticks(replica) > steps_max)
        backlog_ticks = MAX(backlog_ticks, replica_backlog_ticks(replica) - steps_max);
    // A paused world has nothing to show, so all its ticks are stepped at once.
    while ((replica_backlog_ticks(replica) > backlog_ticks || replica->world->paused) &&
           replica_step(replica, events) && clock_now_us(replica->desc->clock) < until_us)
        continue;
}

// How long stepping would take to clear the backlog, while new ticks keep arriving.
static int64_t time_to_close_us(const Replica *replica) {
    const int64_t cost_us = replica->step_cost_us;
    if (cost_us >= TICK_US) return NEVER_US;
    return replica_backlog_ticks(replica) * cost_us * TICK_US / (TICK_US - cost_us);
}

// Whether to discard the backlog and fetch a snapshot.
static bool should_skip(const CatchUp *catch_up, const Replica *replica) {
    const Settings *settings = replica->desc->settings;
    const uint32_t backlog_ticks = replica_backlog_ticks(replica);
    // A machine that is too slow would fall behind each snapshot again.
    if (catch_up->too_slow) return false;
    if (backlog_ticks <= (catch_up->skipped ? SKIP_AGAIN_TICKS : LIVE_BACKLOG_MAX_TICKS))
        return false;
    if (catch_up->joining) return backlog_ticks > SKIP_AGAIN_TICKS;

    // With frame skipping off every tick is to be drawn, unless `skip` itself was chosen.
    if (!settings->client.frame_skip) return settings->client.catch_up == CATCH_UP_SKIP;
    switch (settings->client.catch_up) {
    case CATCH_UP_FAST_FORWARD:
        return settings->client.catch_up_speed == 0 &&
               (backlog_ticks > FAST_FORWARD_MAX_TICKS ||
                time_to_close_us(replica) > FAST_FORWARD_MAX_US);
    case CATCH_UP_INSTANT:
        return time_to_close_us(replica) > INSTANT_MAX_US;
    case CATCH_UP_NONE:
        return false;
    case CATCH_UP_SKIP:
        break;
    }
    return true;
}

static void fast_forward(CatchUp *catch_up, Replica *replica, const CatchUpPass *pass) {
    const double speed = replica->desc->settings->client.catch_up_speed;
    if (!catch_up->planned || catch_up->plan.chosen_speed != speed)
        catch_up->plan = fast_forward_plan(replica_backlog_ticks(replica), speed, pass->now_us);
    const uint32_t paused_before = replica->paused_ticks;
    // Aim at when this frame will be seen, so that slow drawing does not stretch the plan.
    const int64_t seen_us = pass->now_us + pass->draw_us;
    const uint32_t backlog_ticks = (uint32_t)fast_forward_backlog_ticks(&catch_up->plan, seen_us);
    step_down_to(replica, backlog_ticks, pass->steps_max, pass->now_us + BATCH_MAX_US, NULL);
    // Paused ticks are stepped at once, which leaves less backlog than the plan assumed.
    catch_up->planned = replica->paused_ticks == paused_before;
    // The speed that is shown is the plan's, unless this machine cannot keep to the plan.
    const double stepping_share = (double)BATCH_MAX_US / (double)(BATCH_MAX_US + pass->draw_us);
    const double top_speed = stepping_share * TICK_US / (double)(replica->step_cost_us + 1);
    const bool lagging = replica_backlog_ticks(replica) > backlog_ticks + LIVE_BACKLOG_MAX_TICKS;
    catch_up->view.speed =
        (float)(lagging ? top_speed : fast_forward_speed(&catch_up->plan, seen_us));
}

// Steps only the ticks that real time has made due. Time lost to a stall or to waiting stays lost.
static void keep_pace(CatchUp *catch_up, Replica *replica, const CatchUpPass *pass) {
    if (catch_up->pace.hz == 0 || pass->woke_from_stall)
        catch_up->pace = (Rate){TICKS_PER_SECOND, SECOND_US / 2};
    else
        rate_feed(&catch_up->pace, pass->now_us - catch_up->paced_us);
    catch_up->paced_us = pass->now_us;
    uint32_t due_ticks = 0;
    while (rate_take(&catch_up->pace))
        due_ticks++;
    step_down_to(replica, 0, MIN(due_ticks, pass->steps_max), pass->now_us + BATCH_MAX_US, NULL);
    catch_up->view.speed = 1;
}

static void step_flat_out(CatchUp *catch_up, Replica *replica, uint32_t steps_max,
                          int64_t until_us) {
    step_down_to(replica, 0, steps_max, until_us, NULL);
    catch_up->view.speed = (float)TICK_US / (float)(replica->step_cost_us + 1);
}

static void wait_for_server(CatchUp *catch_up) {
    catch_up->view.phase = PHASE_WAITING;
    catch_up->planned = false;
}

// A catch-up starts only once nearly all its tick inputs have arrived, so that it does not stop
// half way.
static bool lacks_tick_inputs(const CatchUp *catch_up, Replica *replica) {
    const uint32_t ready_ticks = replica_ready_ticks(replica);
    const bool running = catch_up->view.phase == PHASE_CATCHING_UP && ready_ticks > 0;
    return !running && replica_backlog_ticks(replica) - ready_ticks > LIVE_BACKLOG_MAX_TICKS;
}

// One pass of a catch-up, in the mode that the player has chosen.
static void advance(CatchUp *catch_up, Replica *replica, const CatchUpPass *pass) {
    const CatchUpMode mode = replica->desc->settings->client.catch_up;
    if (should_skip(catch_up, replica)) replica->snapshot_needed = true;
    if (mode != CATCH_UP_NONE || catch_up->view.phase != PHASE_CATCHING_UP) catch_up->pace.hz = 0;
    const bool lacking = lacks_tick_inputs(catch_up, replica);
    // A world that has stopped at a swap tries that tick again, which fails until the map is in.
    const bool at_swap = replica->maps->awaited.kind != SWAP_NONE && !replica_step(replica, NULL);
    if (replica->snapshot_needed || at_swap || lacking) {
        wait_for_server(catch_up);
        return;
    }
    catch_up->view.phase = PHASE_CATCHING_UP;
    const int64_t until_us = pass->now_us + (mode == CATCH_UP_INSTANT ? SKIP_MAX_US : BATCH_MAX_US);
    if (catch_up->joining || catch_up->skipped) // The ticks that follow a snapshot are not watched.
        step_flat_out(catch_up, replica, UINT32_MAX, until_us);
    else if (mode == CATCH_UP_FAST_FORWARD)
        fast_forward(catch_up, replica, pass);
    else if (mode == CATCH_UP_NONE)
        keep_pace(catch_up, replica, pass);
    else
        step_flat_out(catch_up, replica, pass->steps_max, until_us);
}

// Goes live. Returns whether the player missed more than ordinary frame skipping would hide.
static bool finish(CatchUp *catch_up, const Replica *replica, const CatchUpPass *pass,
                   CatchUpReport *report) {
    const uint32_t passed_ticks = replica->newest_tick - catch_up->first_tick;
    const uint32_t played_ticks = passed_ticks - MIN(catch_up->paused_ticks, passed_ticks);
    const uint32_t missed_ticks = MIN(catch_up->view.peak_backlog_ticks, played_ticks);
    const uint32_t tolerated_ticks =
        live_backlog_max_ticks(pass) + (catch_up->paused_ticks > 0 ? PAUSE_DELAY_TICKS : 0);
    const bool worth_reporting = !catch_up->joining && missed_ticks > tolerated_ticks;
    *report = (CatchUpReport){
        .method = catch_up->skipped ? CATCH_UP_SKIP : replica->desc->settings->client.catch_up,
        .behind_ticks = missed_ticks,
        .frames_drawn = catch_up->frames_drawn,
        .took_us = clock_now_us(replica->desc->clock) - catch_up->woke_us};
    *catch_up = (CatchUp){.view.phase = PHASE_LIVE};
    return worth_reporting;
}

static bool can_stay_live(const CatchUp *catch_up, const Replica *replica,
                          const CatchUpPass *pass) {
    return catch_up_is_live(catch_up) && !replica->snapshot_needed && replica->jumped_ticks == 0 &&
           replica_backlog_ticks(replica) <= live_backlog_max_ticks(pass) &&
           pass->overdue_ticks <= SILENCE_TICKS;
}

// Steps all the ticks that have arrived. False if the world has stopped at a swap of maps.
static bool step_live(CatchUp *catch_up, Replica *replica, const CatchUpPass *pass) {
    step_down_to(replica, 0, pass->steps_max, pass->now_us + BATCH_MAX_US, pass->events);
    replica->paused_ticks = 0;
    const SwapKind swap = replica->maps->awaited.kind;
    catch_up->joining = swap == SWAP_TRAVEL; // Server travel enters a new game.
    return swap == SWAP_NONE;
}

static void note_backlog(CatchUp *catch_up, Replica *replica, const CatchUpPass *pass) {
    // A further stall makes the fast-forward's plan out of date.
    if (pass->woke_from_stall) {
        catch_up->planned = false;
        catch_up->woke_us = pass->now_us;
        catch_up->frames_drawn = 0;
    }
    CatchUpView *view = &catch_up->view;
    view->backlog_ticks = replica_backlog_ticks(replica);
    view->peak_backlog_ticks =
        MAX(view->peak_backlog_ticks, view->backlog_ticks + replica->jumped_ticks);
    catch_up->skipped |= replica->jumped_ticks > 0;
    replica->jumped_ticks = 0;
}

// While the server is silent, the size of the backlog is unknown. A wait begins at SILENCE_TICKS
// overdue and ends only at a lower count, so that it does not flicker.
static bool is_server_silent(const CatchUp *catch_up, const CatchUpPass *pass) {
    const bool waiting = catch_up->view.phase == PHASE_WAITING;
    return pass->overdue_ticks > (waiting ? LIVE_BACKLOG_MAX_TICKS : SILENCE_TICKS);
}

static void note_steps(CatchUp *catch_up, Replica *replica, const CatchUpPass *pass) {
    CatchUpView *view = &catch_up->view;
    view->backlog_ticks = replica_backlog_ticks(replica);
    // With frame skipping off, the frame rate limits the speed.
    if (pass->steps_max != UINT32_MAX)
        view->speed = MIN(view->speed, (float)TICK_US / (float)MAX(pass->frame_us, 1));
    catch_up->paused_ticks += replica->paused_ticks;
    replica->paused_ticks = 0;
}

static bool has_caught_up(const CatchUp *catch_up, Replica *replica) {
    return catch_up->view.phase == PHASE_CATCHING_UP && replica_ready_ticks(replica) == 0 &&
           !replica->snapshot_needed && replica_backlog_ticks(replica) <= LIVE_BACKLOG_MAX_TICKS;
}

bool catch_up_tick(CatchUp *catch_up, Replica *replica, const CatchUpPass *pass,
                   CatchUpReport *report) {
    if (!replica->world) return false;
    if (can_stay_live(catch_up, replica, pass) && step_live(catch_up, replica, pass)) return false;

    if (catch_up_is_live(catch_up) || catch_up->view.phase == PHASE_STALLED)
        begin(catch_up, replica->world->tick - replica->jumped_ticks, pass);
    note_backlog(catch_up, replica, pass);
    if (is_server_silent(catch_up, pass)) {
        wait_for_server(catch_up);
        return false;
    }
    if (catch_up->woke_us == NEVER_US) { // An outage has ended.
        catch_up->woke_us = pass->now_us;
        catch_up->frames_drawn = 0;
    }
    catch_up->too_slow = replica->step_cost_us >= TICK_US;
    advance(catch_up, replica, pass);
    note_steps(catch_up, replica, pass);
    return has_caught_up(catch_up, replica) && finish(catch_up, replica, pass, report);
}
