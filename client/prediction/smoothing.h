// Error smoothing. When a rollback moves a body, the view keeps drawing it where it was and glides
// it to its new place. It covers every body that the game's schema marks as smoothed.
#pragma once

#include "shared/sim/world.h"

// What is left of a correction, to add to a body's position.
typedef struct {
    float x_px, y_px;
} Offset;

typedef struct Smoothing Smoothing;

Smoothing *smoothing_create(const World *world); // For this world and its clones.
void smoothing_destroy(Smoothing *smoothing);

// Call these before and after a rollback, with the world at the same tick.
void smoothing_remember(Smoothing *smoothing, const World *world);
void smoothing_correct(Smoothing *smoothing, const World *world, uint32_t guessed_ticks);
void smoothing_fade(Smoothing *smoothing, int64_t elapsed_us);

// A player who is drawn in the past has an offset of their own, since a rollback seldom changes the
// past. Before smoothing_remember(), say how far before the world's tick the players are drawn.
void smoothing_set_past(Smoothing *smoothing, float age_ticks);
Offset smoothing_past_offset(const Smoothing *smoothing, uint16_t seat);
// What the last rollback did to a player as they are drawn, in the past or in the present.
float smoothing_correction_px(const Smoothing *smoothing, const World *world, uint16_t seat,
                              bool past);

// `body` points into `world`. The offset is zero if that body is not smoothed.
Offset smoothing_offset(const Smoothing *smoothing, const World *world, const Body *body);
