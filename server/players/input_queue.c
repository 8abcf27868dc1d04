#include "server/players/input_queue.h"

void input_queue_start(InputQueue *queue, Input last) {
    *queue = (InputQueue){.applied.held = input_neutral(last), .silent_ticks = NEUTRAL_AFTER_TICKS};
}

void input_queue_put(InputQueue *queue, const Inputs *inputs, uint32_t next_tick) {
    const int32_t half_span = INPUT_TICK_SPAN / 2;
    const int32_t newest_early =
        (int32_t)((inputs->tick - next_tick + INPUT_TICK_SPAN / 2) % INPUT_TICK_SPAN) - half_span;
    for (int32_t age = 0; age < inputs->count; age++) {
        const int32_t early = CLAMP(newest_early - age, -EARLY_MAX_TICKS, EARLY_MAX_TICKS);
        const int64_t wanted_tick = (int64_t)next_tick + early;
        const uint32_t tick = (uint32_t)wanted_tick;
        if (wanted_tick < 1 || queue->slots[tick % INPUT_QUEUE_TICKS].tick == tick) continue;

        queue->early_ticks = queue->has_early ? MIN(queue->early_ticks, early) : early;
        queue->has_early = true;
        queue->late_count += early < 0;
        // One that is out of reach only steers the client's clock.
        if (early != newest_early - age) continue;
        queue->slots[tick % INPUT_QUEUE_TICKS].tick = tick;
        queue->slots[tick % INPUT_QUEUE_TICKS].sample = inputs->samples[age];
        queue->newest_tick = MAX(queue->newest_tick, tick);
    }
    // What was held before a silence must not come back while the fresh input awaits its tick.
    if (queue->silent_ticks >= NEUTRAL_AFTER_TICKS)
        queue->applied.held = input_neutral(queue->applied.held);
    queue->silent_ticks = 0;
    queue->grace_ticks = queue->draw_ticks = inputs->draw_ticks;
}

// A count can go back when a client re-bases its clock; that is no tap.
static void count_taps(uint8_t *seen, uint8_t count, uint8_t *owed) {
    const unsigned taps = (unsigned)(count - *seen) % TAP_SPAN;
    if (taps >= TAP_SPAN / 2) return;
    *seen = count;
    *owed = (uint8_t)MIN(*owed + taps, TAP_SPAN);
}

static void apply(InputQueue *queue, uint32_t tick, const InputSample *sample) {
    // Of the taps made during an outage only the last is kept, so that they are no burst.
    const uint32_t outage_ticks = NEUTRAL_AFTER_TICKS + (uint32_t)queue->draw_ticks;
    if (queue->applied_tick == 0 || tick - queue->applied_tick > outage_ticks) {
        const bool counting = queue->applied_tick > 0; // The first sample says where counts begin.
        queue->fire_taps_owed = counting && sample->fire_taps != queue->applied.fire_taps;
        queue->dash_taps_owed = counting && sample->dash_taps != queue->applied.dash_taps;
        queue->applied = *sample;
    }
    count_taps(&queue->applied.fire_taps, sample->fire_taps, &queue->fire_taps_owed);
    count_taps(&queue->applied.dash_taps, sample->dash_taps, &queue->dash_taps_owed);
    queue->applied.held = sample->held;
    queue->applied_tick = tick;
}

static bool spend(uint8_t *owed) {
    if (*owed == 0) return false;
    --*owed;
    return true;
}

Input input_queue_take(InputQueue *queue, uint32_t tick) {
    const uint32_t oldest = MAX(queue->applied_tick + 1, tick - MIN(tick, EARLY_MAX_TICKS));
    for (uint32_t due = oldest; due <= MIN(tick, queue->newest_tick); due++)
        if (queue->slots[due % INPUT_QUEUE_TICKS].tick == due)
            apply(queue, due, &queue->slots[due % INPUT_QUEUE_TICKS].sample);

    Input input = queue->applied.held;
    if (queue->silent_ticks >= NEUTRAL_AFTER_TICKS)
        input = input_neutral(input);
    else if (queue->grace_ticks > 0)
        queue->grace_ticks--;
    else
        queue->silent_ticks++;
    input.fire |= spend(&queue->fire_taps_owed);
    input.dash = spend(&queue->dash_taps_owed);
    return input;
}
