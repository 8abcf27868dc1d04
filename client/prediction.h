// The predicted world: a copy of the confirmed one, stepped ahead by the same function with the
// player's own inputs. Each new frame rolls all of it back, so no rule is written twice.
#pragma once

#include "client/input_stream.h"
#include "client/scene.h"

enum { PREDICTION_MAX_TICKS = 30 };

typedef struct {
    World *world;
    uint32_t base_tick;   // Of the confirmed world that it was copied from.
    uint32_t played_tick; // The newest whose events have been given out.
    uint32_t reach_ticks; // Grows from nothing, so that going live is no jump.
    Frame frame;
    WorldEvents step_events;

    // For the pawns and then the creatures.
    size_t body_count;
    Body *shown;
    Offset *offsets;
    float correction_px; // The largest that a pawn needed in the last update.
} Prediction;

Prediction *prediction_create(const World *confirmed);
void prediction_change_level(Prediction *prediction, const World *confirmed);
void prediction_destroy(Prediction *prediction);

typedef struct {
    const World *confirmed;
    const InputStream *inputs;
    uint16_t seat;
    int64_t step_cost_us; // A slow machine predicts less far, or not at all.
    int64_t elapsed_us;   // Since the last update.
} PredictionPass;

// Steps up to the input clock's tick. Adds the player's own cosmetic events, each only once.
void prediction_update(Prediction *prediction, const PredictionPass *pass, WorldEvents *events);
// Removes from `events`, from index `first` on, those that prediction has played already.
void prediction_drop_played(WorldEvents *events, uint16_t first, uint16_t seat);
