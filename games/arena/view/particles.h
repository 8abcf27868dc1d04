// Flashes, sparks, smoke and trails. They run on elapsed time and never touch the world.
#pragma once

#include "games/arena/view/sprites.h"

enum { PARTICLES_MAX = 1024 };

typedef enum { PARTICLES_UNDER, PARTICLES_OVER } ParticleDepth; // Trails lie under the actors.

// A particle plays its sheet's frames once over its life.
typedef struct {
    Sprite sprite;
    Point at, px_per_second;
    float age_seconds, life_seconds;
} Particle;

// All zeros is empty. When it is full, a new particle replaces the oldest.
typedef struct {
    Particle items[PARTICLES_MAX];
    uint32_t next;
    uint32_t trail_tick; // The last tick that left trails.
    Random random;
    Detail detail;
} Particles;

// Ages what there is, and adds what the scene causes within sight of the canvas.
void particles_advance(Particles *particles, const Canvas *canvas, const Scene *scene,
                       float elapsed_seconds);
void particles_draw(const Particles *particles, const Canvas *canvas, ParticleDepth depth);
