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

// Call these before and after a rollback, with the world at the same tick. The second returns the
// largest correction that a player's body needed, in pixels.
void smoothing_remember(Smoothing *smoothing, const World *world);
float smoothing_correct(Smoothing *smoothing, const World *world, uint32_t guessed_ticks);
void smoothing_fade(Smoothing *smoothing, int64_t elapsed_us);

// `body` points into `world`. The offset is zero if that body is not smoothed.
Offset smoothing_offset(const Smoothing *smoothing, const World *world, const Body *body);
