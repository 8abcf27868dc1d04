#include "client/detail.h"

#include "shared/base/util.h"
#include "shared/system/clock.h"

#define SPAN_US (500 * MILLISECOND_US)
#define RISE_WAIT_US (3 * SECOND_US)
#define PROBATION_US (20 * SECOND_US)
#define CAP_SHARE 0.9   // A frame rate this close to its cap counts as reaching the cap.
#define RISE_MARGIN 1.1 // Detail rises only at this multiple of a threshold.

enum { AGGRESSIVE_GAP_FPS = 5, MISTAKES_MAX = 7 };

const char *const DETAIL_NAMES[DETAIL_COUNT] = {"full", "dropped", "aggressive LOD"};

static Detail level_for(double fps, int32_t min_desired_fps, uint32_t cap_fps, double margin) {
    if (fps >= cap_fps * CAP_SHARE && cap_fps <= min_desired_fps * margin) return DETAIL_FULL;
    const int32_t aggressive_fps = CLAMP(min_desired_fps - AGGRESSIVE_GAP_FPS, 1, 100);
    if (fps < aggressive_fps * margin) return DETAIL_AGGRESSIVE_LOD;
    return fps < min_desired_fps * margin ? DETAIL_DROPPED : DETAIL_FULL;
}

static void fall(DetailGovernor *governor, Detail level) {
    const bool mistaken = governor->probation_us > 0;
    governor->mistake_count = mistaken ? (uint8_t)MIN(governor->mistake_count + 1, MISTAKES_MAX)
                                       : governor->mistake_count / 2;
    governor->level = level;
    governor->probation_us = governor->spare_us = 0;
}

static void rise(DetailGovernor *governor) {
    governor->level--;
    governor->probation_us = PROBATION_US;
    governor->spare_us = 0;
}

// Fast frames at low detail do not prove that full detail would be fast too. So detail falls
// promptly, and waits twice as long to rise after each rise that failed.
static void judge_span(DetailGovernor *governor, int32_t min_desired_fps, uint32_t cap_fps) {
    const double fps = governor->frame_count / seconds_from_us(governor->span_us);
    const Detail needed = level_for(fps, min_desired_fps, cap_fps, 1);
    const Detail needed_twice = MIN(needed, governor->last_needed); // Ignores a single hitch.
    const bool spare = level_for(fps, min_desired_fps, cap_fps, RISE_MARGIN) < governor->level;
    governor->last_needed = needed;
    governor->probation_us -= governor->span_us;
    governor->spare_us = spare ? governor->spare_us + governor->span_us : 0;
    if (needed_twice > governor->level)
        fall(governor, needed_twice);
    else if (governor->spare_us >= RISE_WAIT_US << governor->mistake_count)
        rise(governor);
}

bool detail_note_frame(DetailGovernor *governor, int64_t frame_us, int32_t min_desired_fps,
                       uint32_t cap_fps) {
    governor->frame_count++;
    governor->span_us += frame_us;
    if (governor->span_us < SPAN_US) return false;
    const Detail before = governor->level;
    judge_span(governor, CLAMP(min_desired_fps, 1, 100), cap_fps);
    governor->frame_count = 0;
    governor->span_us = 0;
    return governor->level != before;
}
