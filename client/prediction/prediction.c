#include "client/prediction/prediction.h"

#include <math.h>
#include <string.h>

#include "shared/base/memory.h"
#include "shared/sim/step.h"

static void release_level(Prediction *prediction) {
    world_destroy(prediction->world);
    world_destroy(prediction->coming);
    smoothing_destroy(prediction->smoothing);
}

void prediction_change_level(Prediction *prediction, const World *confirmed) {
    release_level(prediction);
    prediction->world = world_clone(confirmed);
    prediction->coming = world_clone(confirmed);
    prediction->base_tick = confirmed->tick;
    prediction->smoothing = smoothing_create(confirmed);
}

Prediction *prediction_create(const World *confirmed) {
    Prediction *prediction = NEW(Prediction, 1);
    prediction->played_tick = confirmed->tick;
    prediction->tick_input.predicted = true;
    prediction_change_level(prediction, confirmed);
    return prediction;
}

void prediction_destroy(Prediction *prediction) {
    if (!prediction) return;
    release_level(prediction);
    memory_free(prediction);
}

static bool is_own_effect(const Game *game, const Event *event, uint16_t seat) {
    return seat != NO_SEAT && event->actor == seat && game->events[event->kind].predicted;
}

void prediction_drop_played(const Game *game, Events *events, uint16_t first, uint16_t seat) {
    uint16_t kept = first = MIN(first, events->count);
    for (uint16_t i = first; i < events->count; i++)
        if (!is_own_effect(game, &events->items[i], seat)) events->items[kept++] = events->items[i];
    events->count = kept;
}

// The coming tick is stepped again for every frame, and a press between two frames may add events
// to it. So each kind of event is played once for each tick.
static void play_effects(Prediction *prediction, const PredictionPass *pass, uint32_t tick,
                         Events *events) {
    const Events *caused = &prediction->step_events;
    if (tick > prediction->played_tick)
        memset(prediction->played_kinds, 0, sizeof prediction->played_kinds);
    prediction->played_tick = tick;
    for (uint8_t own = 0; own < pass->own_count; own++) {
        const uint32_t played_kinds = prediction->played_kinds[own];
        for (uint16_t i = 0; i < caused->count && events->count < EVENTS_MAX; i++) {
            const Event *event = &caused->items[i];
            const uint32_t kind = UINT32_C(1) << event->kind;
            if (!is_own_effect(pass->confirmed->game, event, pass->own[own].seat) ||
                played_kinds & kind)
                continue;
            events->items[events->count++] = *event;
            prediction->played_kinds[own] |= kind;
        }
    }
}

static void step(Prediction *prediction, World *world, const PredictionPass *pass, Events *events) {
    const uint32_t tick = world->tick + 1;
    TickInput *tick_input = &prediction->tick_input;
    const Field *schema = world->game->input;
    // Others keep holding what they held, buttons too, but a new press is never guessed.
    tick_input->input_count = world->seat_count;
    for (uint16_t seat = 0; seat < tick_input->input_count; seat++)
        tick_input->inputs[seat] = input_guess(schema, world->inputs[seat]);
    for (const OwnPlayer *own = pass->own; own < pass->own + pass->own_count; own++) {
        if (own->seat == NO_SEAT) continue;
        const Input *input =
            world == prediction->coming ? &own->live : input_stream_at(own->inputs, tick);
        // No button is guessed for one's own player, because its sound could not be taken back.
        Input *guess = &tick_input->inputs[own->seat];
        *guess = input ? *input : input_without_presses(schema, *guess);
    }

    const bool unplayed = tick >= prediction->played_tick;
    prediction->step_events.count = 0;
    world_step(world, tick_input, unplayed ? &prediction->step_events : NULL);
    if (unplayed) play_effects(prediction, pass, tick, events);
}

static float largest_correction_px(const Prediction *prediction, const PredictionPass *pass) {
    float largest_px = 0;
    for (uint16_t seat = 0; seat < prediction->world->seat_count; seat++) {
        const bool past = pass->interpolating && seat != pass->own->seat;
        largest_px = fmaxf(largest_px, smoothing_correction_px(prediction->smoothing,
                                                               prediction->world, seat, past));
    }
    return largest_px;
}

void prediction_update(Prediction *prediction, const PredictionPass *pass, Events *events) {
    World *world = prediction->world;
    const World *confirmed = pass->confirmed;
    const int64_t spare_us = MAX(TICK_US - pass->step_cost_us, 0) / 2;
    const int64_t affordable_ticks = MIN(spare_us / (pass->step_cost_us + 1), PREDICTION_MAX_TICKS);
    const int64_t grown_ticks = prediction->reach_ticks + 1 + pass->elapsed_us / (2 * TICK_US);
    prediction->reach_ticks = (uint32_t)MIN(grown_ticks, affordable_ticks);
    const uint32_t sent_tick = pass->own->inputs->clock.tick;
    const uint32_t reached_tick = confirmed->tick + prediction->reach_ticks;
    const uint32_t target_tick = MIN(sent_tick, reached_tick);
    prediction->correction_px = 0;
    smoothing_fade(prediction->smoothing, pass->elapsed_us);

    if (prediction->base_tick != confirmed->tick) {
        const uint32_t shown_tick = world->tick;
        smoothing_set_past(prediction->smoothing, pass->others_age_ticks);
        smoothing_remember(prediction->smoothing, world);
        world_copy(world, confirmed);
        prediction->base_tick = confirmed->tick;
        while (world->tick < MIN(shown_tick, target_tick))
            step(prediction, world, pass, events);
        if (world->tick == shown_tick) {
            smoothing_correct(prediction->smoothing, world, shown_tick - confirmed->tick);
            prediction->correction_px = largest_correction_px(prediction, pass);
        }
    }
    while (world->tick < target_tick)
        step(prediction, world, pass, events);

    prediction->has_coming = world->tick == sent_tick && sent_tick < reached_tick;
    if (!prediction->has_coming) return;
    world_copy(prediction->coming, world);
    step(prediction, prediction->coming, pass, events);
}
