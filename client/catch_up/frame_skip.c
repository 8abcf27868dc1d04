#include "client/catch_up/frame_skip.h"

// A longer gap between passes, less the usual draw, is a stall.
#define STALL_MIN_US (250 * MILLISECOND_US)

FrameSkip frame_skip_start(int64_t now_us, uint32_t frames_per_second) {
    return (FrameSkip){
        .pacer = pacer_start(now_us, frames_per_second), .now_us = now_us, .drawn_us = now_us};
}

void frame_skip_begin_pass(FrameSkip *timing, int64_t now_us, uint32_t frames_per_second,
                           bool stalled) {
    timing->pacer.frames.hz = frames_per_second;
    timing->now_us = now_us;
    timing->elapsed_us = pacer_begin_pass(&timing->pacer, now_us);
    timing->woke_from_stall = stalled || timing->elapsed_us - timing->steady_draw_us > STALL_MIN_US;
    timing->frame_held_stall |= timing->woke_from_stall;
}

bool frame_skip_is_behind(const CatchUp *catch_up, const InputStream *inputs,
                          const Settings *settings) {
    if (catch_up->joining || !settings->client.frame_skip) return false;
    if (catch_up_is_live(catch_up)) return inputs->sending && rate_behind(&inputs->clock.rate);
    // A fast-forward is meant to be watched, so only `instant` skips frames for its backlog.
    return settings->client.catch_up == CATCH_UP_INSTANT &&
           catch_up->view.phase == PHASE_CATCHING_UP;
}

uint32_t frame_skip_steps_max(const FrameSkip *timing, const Settings *settings) {
    return settings->client.frame_skip ? UINT32_MAX : !timing->stepped;
}

void frame_skip_note_steps(FrameSkip *timing, uint32_t count) {
    timing->pacer.counting.ticks += count;
    timing->stepped |= count > 0;
}

bool frame_skip_should_draw(FrameSkip *timing, bool behind, int64_t now_us) {
    timing->steady_draw_us = 0; // It stays 0 unless this pass draws.
    return pacer_should_draw(&timing->pacer, behind, now_us);
}

int64_t frame_skip_expected_frame_us(const FrameSkip *timing) {
    return MAX(median_filter_us(&timing->draw_time), SECOND_US / MAX(timing->pacer.frames.hz, 1));
}

void frame_skip_note_draw(FrameSkip *timing, int64_t took_us, bool froze, bool live) {
    // A draw during which the process froze is ignored. The median removes a single slow draw.
    if (!froze) median_filter_add(&timing->draw_time, took_us);
    timing->steady_draw_us = MIN(took_us, median_filter_us(&timing->draw_time));

    // Outside live play the time between frames goes to ticks and loading, which less detail would
    // not shorten.
    const int64_t frame_us =
        live ? timing->now_us - timing->drawn_us : frame_skip_expected_frame_us(timing);
    timing->last_frame_us = timing->frame_held_stall ? 0 : frame_us;
    timing->frame_held_stall = timing->stepped = false;
    timing->drawn_us = timing->now_us;
}

uint8_t frame_skip_slow_draw_ticks(const FrameSkip *timing) {
    const int64_t draw_us = median_filter_us(&timing->draw_time);
    return draw_us > SLOW_DRAW_US ? (uint8_t)MIN(draw_us / TICK_US, DRAW_MAX_TICKS) : 0;
}

int64_t frame_skip_wake_us(const FrameSkip *timing, bool behind, const InputStream *inputs) {
    if (behind) return timing->now_us;
    const Pacer *pacer = &timing->pacer;
    const int64_t frame_us = pacer_deadline_us(pacer, &pacer->frames);
    const int64_t tick_us =
        inputs->sending ? pacer_deadline_us(pacer, &inputs->clock.rate) : NEVER_US;
    return MIN(frame_us, tick_us);
}
