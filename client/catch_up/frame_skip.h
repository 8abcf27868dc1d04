// Frame skipping. The game runs at a fixed rate whatever drawing costs. Each pass of the main loop
// steps all the ticks that have arrived, and sends at most one input. If another input is already
// due, the pass skips its frame and the next begins at once. This module times the passes and the
// draws, and makes that choice. A gap that is too long to close in this way is a stall, which
// catch_up.h deals with.
#pragma once

#include "client/catch_up/catch_up.h"
#include "client/prediction/input_stream.h"

// A draw that takes longer than this is allowed for in the inputs and in the live backlog.
#define SLOW_DRAW_US (100 * MILLISECOND_US)

typedef struct {
    Pacer pacer;
    int64_t now_us, elapsed_us; // When this pass began, and how long after the last.
    bool woke_from_stall;       // There was a stall of any kind since the last pass.
    bool frame_held_stall;      // There was a stall since the last frame was drawn.
    bool stepped;               // A tick has been run since the last frame was drawn.
    int64_t drawn_us;           // When the pass that drew the last frame began.
    int64_t last_frame_us;      // That frame's length, for choosing detail; 0 if it must not count.
    MedianFilter draw_time;     // What a draw is expected to take.
    int64_t steady_draw_us;     // The part of the last pass's draw that was expected; else 0.
} FrameSkip;

FrameSkip frame_skip_start(int64_t now_us, uint32_t frames_per_second);
// `stalled` says that the client chose to stall in the last pass.
void frame_skip_begin_pass(FrameSkip *timing, int64_t now_us, uint32_t frames_per_second,
                           bool stalled);
// Whether more work is due now, so that this pass should skip its frame.
bool frame_skip_is_behind(const CatchUp *catch_up, const InputStream *inputs,
                          const Settings *settings);
// How many ticks this pass may run. With client.frame_skip off, each tick waits for its frame.
uint32_t frame_skip_steps_max(const FrameSkip *timing, const Settings *settings);
void frame_skip_note_steps(FrameSkip *timing, uint32_t count);
bool frame_skip_should_draw(FrameSkip *timing, bool behind, int64_t now_us);
// `froze` says that the whole process was stopped during the draw.
void frame_skip_note_draw(FrameSkip *timing, int64_t took_us, bool froze, bool live);
// The draw time, or the frame cap's period if that is longer.
int64_t frame_skip_expected_frame_us(const FrameSkip *timing);
// How many ticks a draw is expected to take, or 0 if it is no longer than SLOW_DRAW_US.
uint8_t frame_skip_slow_draw_ticks(const FrameSkip *timing);
// When the next input tick or the next frame is due.
int64_t frame_skip_wake_us(const FrameSkip *timing, bool behind, const InputStream *inputs);
