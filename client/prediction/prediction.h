// The predicted world: a copy of the confirmed one, stepped ahead by the same function with the
// players' own inputs. Each confirmed tick rolls all of it back, so no rule is written twice.
#pragma once

#include "client/prediction/input_stream.h"
#include "client/scene.h"

enum { PREDICTION_MAX_TICKS = 30 };

typedef struct {
    World *world; // As of the last input sent.
    // One tick further, with what is held right now, so that an input shows before its tick is due.
    World *coming;
    bool has_coming;      // False while prediction cannot reach that far.
    uint32_t base_tick;   // The tick of the confirmed world that `world` was copied from.
    uint32_t played_tick; // The newest tick whose events have been played.
    uint32_t played_kinds[VIEWPORTS_MAX]; // A bit for each kind of event played on that tick.
    // How far ahead to predict. It grows from 0, so that going live is no jump.
    uint32_t reach_ticks;
    TickInput tick_input;
    Events step_events;

    Smoothing *smoothing;
    float correction_px; // The largest correction to a player's body in the last update.
} Prediction;

Prediction *prediction_create(const World *confirmed);
void prediction_change_level(Prediction *prediction, const World *confirmed);
void prediction_destroy(Prediction *prediction);

typedef struct {
    uint16_t seat;
    const InputStream *inputs;
    Input live; // What the next tick would take if it were due now.
} OwnPlayer;

typedef struct {
    const World *confirmed;
    OwnPlayer own[VIEWPORTS_MAX]; // The first player's input clock sets the tick to predict.
    uint8_t own_count;
    int64_t step_cost_us; // A slow machine predicts less far, or not at all.
    int64_t elapsed_us;   // Since the last update.
    // How far before the tick of Prediction.world the last frame drew the other players. It counts
    // only with `interpolating`.
    float others_age_ticks;
    bool interpolating;
} PredictionPass;

// Steps up to the input clock's tick, and `coming` past it. Adds the players' own cosmetic events,
// each only once.
void prediction_update(Prediction *prediction, const PredictionPass *pass, Events *events);
// Removes from `events`, from index `first` on, those that prediction has played already.
void prediction_drop_played(const Game *game, Events *events, uint16_t first, uint16_t seat);
