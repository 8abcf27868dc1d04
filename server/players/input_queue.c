#include "server/players/input_queue.h"

// An honest view lag exceeds the measured lag by the time that an input waits in the queue, and by
// the client's interpolation buffer.
enum { VIEW_LAG_ALLOWANCE_TICKS = 4 };

void input_queue_start(InputQueue *queue, const Field *schema, Input last) {
    *queue = (InputQueue){.schema = schema,
                          .applied.held = input_neutral(schema, last),
                          .silent_ticks = NEUTRAL_AFTER_TICKS,
                          .view_lag = input_find(schema, INPUT_KIND_VIEW_LAG)};
}

void input_queue_note_lag(InputQueue *queue, uint32_t lag_ticks) {
    queue->lags_ticks[queue->next_lag_sample] = (uint8_t)MIN(lag_ticks, VIEW_LAG_MAX_TICKS);
    queue->next_lag_sample = (uint8_t)((queue->next_lag_sample + 1) % LAG_SAMPLES);
    uint8_t largest_ticks = 0;
    for (size_t i = 0; i < LAG_SAMPLES; i++)
        largest_ticks = MAX(largest_ticks, queue->lags_ticks[i]);
    queue->view_lag_max_ticks = (uint8_t)(largest_ticks + VIEW_LAG_ALLOWANCE_TICKS);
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
        // An input too early or too late to queue only serves to correct the client's clock.
        if (early != newest_early - age) continue;
        queue->slots[tick % INPUT_QUEUE_TICKS].tick = tick;
        queue->slots[tick % INPUT_QUEUE_TICKS].sample = inputs->samples[age];
        queue->newest_tick = MAX(queue->newest_tick, tick);
    }
    // Buttons held before a silence must stay released until the new input's tick comes.
    if (queue->silent_ticks >= NEUTRAL_AFTER_TICKS)
        queue->applied.held = input_neutral(queue->schema, queue->applied.held);
    queue->silent_ticks = 0;
    queue->grace_ticks = queue->draw_ticks = inputs->draw_ticks;
}

// A count can go back when a client re-bases its clock; that is no tap.
static void count_taps(uint8_t *seen, uint8_t count, uint8_t *owed) {
    const unsigned taps = (unsigned)(count - *seen) % PRESS_COUNT_SPAN;
    if (taps >= PRESS_COUNT_SPAN / 2) return;
    *seen = count;
    *owed = (uint8_t)MIN(*owed + taps, PRESS_COUNT_SPAN);
}

static void apply(InputQueue *queue, uint32_t tick, const InputSample *sample) {
    // Taps made during an outage count as one, so that they do not all take effect at once.
    const uint32_t outage_ticks = NEUTRAL_AFTER_TICKS + (uint32_t)queue->draw_ticks;
    const bool after_outage = queue->applied_tick == 0 || tick - queue->applied_tick > outage_ticks;
    for (const Field *field = queue->schema; field->name; field++) {
        if (!input_field_is_press(field)) continue;
        uint8_t *seen = &queue->applied.press_counts.bytes[field->offset];
        uint8_t *owed = &queue->presses_owed.bytes[field->offset];
        const uint8_t count = sample->press_counts.bytes[field->offset];
        if (after_outage) {
            // The first sample of a connection only says where its counts begin.
            *owed = queue->applied_tick > 0 && count != *seen;
            *seen = count;
        }
        count_taps(seen, count, owed);
    }
    queue->applied.held = sample->held;
    queue->applied_tick = tick;
}

Input input_queue_take(InputQueue *queue, uint32_t tick) {
    const uint32_t oldest = MAX(queue->applied_tick + 1, tick - MIN(tick, EARLY_MAX_TICKS));
    for (uint32_t due = oldest; due <= MIN(tick, queue->newest_tick); due++)
        if (queue->slots[due % INPUT_QUEUE_TICKS].tick == due)
            apply(queue, due, &queue->slots[due % INPUT_QUEUE_TICKS].sample);

    Input input = queue->applied.held;
    if (queue->silent_ticks >= NEUTRAL_AFTER_TICKS)
        input = input_neutral(queue->schema, input);
    else if (queue->grace_ticks > 0)
        queue->grace_ticks--;
    else
        queue->silent_ticks++;
    if (queue->view_lag && input_get(&input, queue->view_lag) > queue->view_lag_max_ticks)
        input_set(&input, queue->view_lag, queue->view_lag_max_ticks);
    return input_take_presses(queue->schema, input, &queue->presses_owed);
}
