#include "shared/stats/charts.h"

#define FIRST_SLOT_US (10 * MILLISECOND_US)

const char *const CAUSE_NAMES[CAUSE_COUNT] = {"game", "render", "gpu"};
const int32_t HITCH_FROM_MS[HITCH_BUCKETS] = {5000, 2500, 2000, 1500, 1000, 750,
                                              500,  300,  200,  150,  100};

Cause frame_cause(const FrameTime *frame) {
    Cause worst = CAUSE_GAME;
    for (Cause cause = CAUSE_RENDER; cause < CAUSE_COUNT; cause++)
        if (frame->cause_us[cause] > frame->cause_us[worst]) worst = cause;
    return worst;
}

int64_t charts_slot_us(const Charts *charts) { return FIRST_SLOT_US << charts->halvings; }

size_t charts_worst_count(const Charts *charts) {
    return (size_t)MIN(charts->hitch_count, WORST_HITCHES);
}

static void tally(FrameTally *tally, const FrameTime *frame) {
    tally->count++;
    tally->time_us += frame->length_us;
}

static bool is_under(const FrameTime *frame, int64_t fps) {
    return frame->length_us * fps > SECOND_US;
}

// A hitch must also take 1.75 times as long as the frame before, or every frame of a game that is
// slow all along would be one.
static bool is_hitch(const Charts *charts, const FrameTime *frame) {
    return is_under(frame, HITCH_FPS) && charts->all.count > 0 &&
           4 * frame->length_us >= 7 * charts->last.length_us;
}

static void add_hitch(Charts *charts, const FrameTime *frame) {
    size_t bucket = 0;
    while (bucket < HITCH_BUCKETS - 1 && frame->length_us < HITCH_FROM_MS[bucket] * MILLISECOND_US)
        bucket++;
    charts->hitches[bucket].count++;
    charts->hitches[bucket].by_cause[frame_cause(frame)]++;
    charts->hitch_count++;
    charts->last_hitch = *frame;

    size_t place = WORST_HITCHES;
    for (; place > 0 && charts->worst[place - 1].length_us < frame->length_us; place--)
        if (place < WORST_HITCHES) charts->worst[place] = charts->worst[place - 1];
    if (place < WORST_HITCHES) charts->worst[place] = *frame;
}

static TimelineSlot merge(TimelineSlot a, TimelineSlot b) {
    TimelineSlot merged = a.worst_us >= b.worst_us ? a : b;
    merged.marks = a.marks | b.marks;
    return merged;
}

static void add_to_timeline(Charts *charts, const FrameTime *frame) {
    TimelineSlot *slots = charts->timeline;
    for (; frame->ended_us / charts_slot_us(charts) >= TIMELINE_SLOTS; charts->halvings++)
        for (size_t i = 0; i < TIMELINE_SLOTS; i++)
            slots[i] =
                2 * i < TIMELINE_SLOTS ? merge(slots[2 * i], slots[2 * i + 1]) : (TimelineSlot){0};
    const int64_t slot_us = charts_slot_us(charts), last = frame->ended_us / slot_us;
    // A stall lasts its whole frame, so any other mark is placed at the end of the frame.
    const uint8_t early_marks = frame->marks & MARK_STALL ? MARK_STALL : frame->marks;
    for (int64_t i = (frame->ended_us - frame->length_us) / slot_us; i <= last; i++)
        slots[i] = merge(slots[i], (TimelineSlot){frame->length_us, frame_cause(frame),
                                                  i == last ? frame->marks : early_marks});
}

void charts_add(Charts *charts, const FrameTime *frame) {
    const int64_t fps = SECOND_US / MAX(frame->length_us, 1);
    tally(&charts->fps[MIN(fps / FPS_PER_BUCKET, FPS_BUCKETS - 1)], frame);
    if (is_under(frame, SLOW_FPS)) tally(&charts->bound[frame_cause(frame)], frame);
    if (is_hitch(charts, frame)) add_hitch(charts, frame);
    add_to_timeline(charts, frame);
    tally(&charts->all, frame);
    charts->last = *frame;
}
