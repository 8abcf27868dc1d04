#include "client/prediction/prediction.h"

#include <math.h>
#include <string.h>

#include "shared/base/memory.h"

#define SMOOTHING_US 28e3f // A correction is half gone after 1.7 times this, and 95% after 4.7.
// Further than this is a respawn, not a wrong guess: a dash, and running the other way meanwhile.
#define SNAP_PX 96.0f
#define SNAP_PX_PER_TICK 6.0f

static void release_level(Prediction *prediction) {
    world_destroy(prediction->world);
    world_destroy(prediction->coming);
    memory_free(prediction->offsets);
    memory_free(prediction->drifts);
}

void prediction_change_level(Prediction *prediction, const World *confirmed) {
    release_level(prediction);
    prediction->world = world_clone(confirmed);
    prediction->coming = world_clone(confirmed);
    prediction->base_tick = confirmed->tick;
    prediction->body_count = (size_t)confirmed->players_max + confirmed->creature_count;
    prediction->offsets = NEW(Offset, prediction->body_count);
    prediction->drifts = NEW(Offset, prediction->body_count);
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

static const Body *body_at(const World *world, size_t index) {
    return index < world->players_max ? &world->pawns[index].body
                                      : &world->creatures[index - world->players_max].body;
}

// What was shown and what is now known of the same tick differ; the view fades that out.
static void note_corrections(Prediction *prediction, const Body *shown) {
    const uint32_t guessed_ticks = prediction->world->tick - prediction->base_tick;
    const float snap_px = SNAP_PX + SNAP_PX_PER_TICK * (float)guessed_ticks;
    for (size_t i = 0; i < prediction->body_count; i++) {
        const Body *was = &shown[i], *is = body_at(prediction->world, i);
        if (was->x_subpx == is->x_subpx && was->y_subpx == is->y_subpx) continue;
        const float x_px = (float)(was->x_subpx - is->x_subpx) / SUBPX_PER_PX;
        const float y_px = (float)(was->y_subpx - is->y_subpx) / SUBPX_PER_PX;
        const float size_px = hypotf(x_px, y_px);
        Offset *offset = &prediction->offsets[i];
        if (size_px > snap_px) {
            *offset = prediction->drifts[i] = (Offset){0};
            continue;
        }
        *offset = (Offset){offset->x_px + x_px, offset->y_px + y_px};
        if (i < prediction->world->players_max)
            prediction->correction_px = fmaxf(prediction->correction_px, size_px);
    }
}

// A critically damped spring, solved exactly, so the frame rate makes no difference. It starts
// gently and ends soon, where a plain decay would jerk the body and then trail behind it.
static void relax(float *offset_px, float *drift_px, float periods, float kept) {
    const float pull_px = (*offset_px + *drift_px) * periods;
    *offset_px = (*offset_px + pull_px) * kept;
    *drift_px = (*drift_px - pull_px) * kept;
    if (fabsf(*offset_px) + fabsf(*drift_px) < 0.01f) *offset_px = *drift_px = 0;
}

static void fade_corrections(Prediction *prediction, int64_t elapsed_us) {
    const float periods = (float)elapsed_us / SMOOTHING_US, kept = expf(-periods);
    for (size_t i = 0; i < prediction->body_count; i++) {
        relax(&prediction->offsets[i].x_px, &prediction->drifts[i].x_px, periods, kept);
        relax(&prediction->offsets[i].y_px, &prediction->drifts[i].y_px, periods, kept);
    }
}

static bool is_own_effect(const Event *event, uint16_t seat) {
    return seat != NO_SEAT && event->actor == seat && event_is_cosmetic(event);
}

void prediction_drop_played(Events *events, uint16_t first, uint16_t seat) {
    uint16_t kept = first = MIN(first, events->count);
    for (uint16_t i = first; i < events->count; i++)
        if (!is_own_effect(&events->items[i], seat)) events->items[kept++] = events->items[i];
    events->count = kept;
}

// The coming tick is stepped again for every frame, and a press in between adds to what it causes.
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
            if (!is_own_effect(event, pass->own[own].seat) || played_kinds & kind) continue;
            events->items[events->count++] = *event;
            prediction->played_kinds[own] |= kind;
        }
    }
}

static void step(Prediction *prediction, World *world, const PredictionPass *pass, Events *events) {
    const uint32_t tick = world->tick + 1;
    TickInput *tick_input = &prediction->tick_input;
    // Others keep holding what they held, the trigger too, but a new press is never guessed.
    tick_input->input_count = world->seat_count;
    for (uint16_t seat = 0; seat < tick_input->input_count; seat++) {
        tick_input->inputs[seat] = world->players[seat].input;
        tick_input->inputs[seat].dash = false;
    }
    for (const OwnPlayer *own = pass->own; own < pass->own + pass->own_count; own++) {
        if (own->seat == NO_SEAT) continue;
        const Input *input =
            world == prediction->coming ? &own->live : input_stream_at(own->inputs, tick);
        if (input)
            tick_input->inputs[own->seat] = *input;
        else
            tick_input->inputs[own->seat].fire =
                false; // It would be heard, and cannot be taken back.
    }

    const bool unplayed = tick >= prediction->played_tick;
    prediction->step_events.count = 0;
    world_step(world, tick_input, unplayed ? &prediction->step_events : NULL);
    if (unplayed) play_effects(prediction, pass, tick, events);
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
    fade_corrections(prediction, pass->elapsed_us);

    if (prediction->base_tick != confirmed->tick) {
        const uint32_t shown_tick = world->tick;
        Body *shown = SCRATCH(pass->arena, Body, prediction->body_count);
        for (size_t i = 0; i < prediction->body_count; i++)
            shown[i] = *body_at(world, i);
        world_copy(world, confirmed);
        prediction->base_tick = confirmed->tick;
        while (world->tick < MIN(shown_tick, target_tick))
            step(prediction, world, pass, events);
        if (world->tick == shown_tick) note_corrections(prediction, shown);
    }
    while (world->tick < target_tick)
        step(prediction, world, pass, events);

    prediction->has_coming = world->tick == sent_tick && sent_tick < reached_tick;
    if (!prediction->has_coming) return;
    world_copy(prediction->coming, world);
    step(prediction, prediction->coming, pass, events);
}
