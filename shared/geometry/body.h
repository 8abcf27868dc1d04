// A moving point. Players, and whatever else moves in a game, are bodies.
#pragma once

#include "shared/geometry/fixed.h"

enum { BODY_SPEED_MAX = PX(16) }; // On each axis, in subpixels a tick.

// The velocity is what the last step moved the body by, so a view can draw it between two ticks.
typedef struct {
    int32_t x_subpx, y_subpx;
    int16_t vx_subpx, vy_subpx;
} Body;

static inline Vec body_place(const Body *body) { return (Vec){body->x_subpx, body->y_subpx}; }
static inline Vec body_velocity(const Body *body) { return (Vec){body->vx_subpx, body->vy_subpx}; }

static inline Vec body_last_place(const Body *body) {
    return vec_sub(body_place(body), body_velocity(body));
}

static inline Body body_at(Vec place, Vec velocity) {
    return (Body){place.x, place.y, (int16_t)velocity.x, (int16_t)velocity.y};
}

static inline void body_set_velocity(Body *body, Vec velocity) {
    body->vx_subpx = (int16_t)CLAMP(velocity.x, -BODY_SPEED_MAX, BODY_SPEED_MAX);
    body->vy_subpx = (int16_t)CLAMP(velocity.y, -BODY_SPEED_MAX, BODY_SPEED_MAX);
}

static inline void body_push(Body *body, Vec impulse) {
    body_set_velocity(body, vec_add(body_velocity(body), impulse));
}

// Bounces a body off a surface that faces along `normal`, which may have any length. It keeps
// `bounce_percent` of its speed into the surface. Returns false if it was not moving into it.
static inline bool body_bounce(Body *body, Vec normal, int32_t bounce_percent) {
    const int64_t approach = -vec_dot(body_velocity(body), normal);
    if (approach <= 0) return false;
    body_push(body,
              vec_scale(normal, approach * (100 + bounce_percent) / 100, vec_dot(normal, normal)));
    return true;
}

// Closes `grip_percent` of the gap to the wanted velocity. What is left of the gap rounds towards
// zero, so the body does come to rest.
static inline void body_steer(Body *body, Vec wanted, int32_t grip_percent) {
    const Vec gap = vec_sub(body_velocity(body), wanted);
    const int32_t kept_percent = 100 - grip_percent;
    body->vx_subpx = (int16_t)(wanted.x + gap.x * kept_percent / 100);
    body->vy_subpx = (int16_t)(wanted.y + gap.y * kept_percent / 100);
}
