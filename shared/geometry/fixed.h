// Fixed-point geometry. It uses division instead of right shifts, because C11 leaves the right
// shift of a negative value to the compiler.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "shared/base/util.h"

enum {
    SUBPX_PER_PX = 256,
    AIM_STEPS = 1024,     // In a full turn. Angles start at +x and grow towards +y, which is down.
    MOVE_DIRECTIONS = 16, // In a full turn.
};

#define PX(pixels) ((pixels)*SUBPX_PER_PX)

enum { FIXED_ONE = 1 << 14, QUARTER_TURN = AIM_STEPS / 4, HALF_TURN = AIM_STEPS / 2 };

// A place, an offset or a velocity, in subpixels.
typedef struct {
    int32_t x, y;
} Vec;

static inline Vec vec_add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y}; }
static inline Vec vec_sub(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y}; }
static inline Vec vec_midpoint(Vec a, Vec b) { return (Vec){(a.x + b.x) / 2, (a.y + b.y) / 2}; }
static inline int64_t vec_dot(Vec a, Vec b) { return (int64_t)a.x * b.x + (int64_t)a.y * b.y; }
static inline bool vec_is_zero(Vec v) { return v.x == 0 && v.y == 0; }

static inline int64_t distance_squared(Vec a, Vec b) {
    return vec_dot(vec_sub(a, b), vec_sub(a, b));
}

static inline bool vec_within(Vec v, int32_t length) {
    return vec_dot(v, v) <= (int64_t)length * length;
}

static inline Vec vec_scale(Vec v, int64_t numerator, int64_t denominator) {
    return (Vec){(int32_t)(v.x * numerator / denominator),
                 (int32_t)(v.y * numerator / denominator)};
}

// Accurate to 0.3%: an octagonal estimate, refined by one step of Newton's method.
static inline int32_t vec_length(Vec v) {
    const int32_t x = abs(v.x), y = abs(v.y);
    const int32_t estimate = MAX(x, y) + MIN(x, y) * 3 / 8;
    return estimate == 0 ? 0 : (int32_t)((estimate + vec_dot(v, v) / estimate) / 2);
}

// The same direction, and no longer than `length`.
static inline Vec vec_limited(Vec v, int32_t length) {
    const int32_t actual = vec_length(v);
    return actual == 0 || actual <= length ? v : vec_scale(v, length, actual);
}

// Angles are in aim steps. These functions accept any angle, and return one below AIM_STEPS.
static inline uint16_t angle_wrap(int32_t angle) { return (uint16_t)((uint32_t)angle % AIM_STEPS); }

// The shorter way round, from -HALF_TURN to HALF_TURN - 1.
static inline int32_t angle_between(int32_t from, int32_t to) {
    return angle_wrap(to - from + HALF_TURN) - HALF_TURN;
}

static inline uint16_t angle_turned_towards(int32_t from, int32_t to, int32_t turn_max) {
    const int32_t turn = angle_between(from, to);
    return angle_wrap(from + CLAMP(turn, -turn_max, turn_max));
}

// A move is a direction in one byte, for an input: 0 stands still, and 1 is along +x.
static inline uint16_t angle_of_move(uint8_t move) {
    return angle_wrap((move - 1) * (AIM_STEPS / MOVE_DIRECTIONS));
}

static inline uint8_t move_of_angle(int32_t angle) {
    const int32_t sector = AIM_STEPS / MOVE_DIRECTIONS;
    return (uint8_t)(1 + angle_wrap(angle + sector / 2) / sector);
}

// FIXED_ONE * sin(angle), rounded. A table, since C libraries differ in their last bits.
extern const int16_t SINES[AIM_STEPS];

static inline Vec vec_from_angle(int32_t angle, int32_t length) {
    const Vec unit = {SINES[angle_wrap(angle + QUARTER_TURN)], SINES[angle_wrap(angle)]};
    return vec_scale(unit, length, FIXED_ONE);
}

uint16_t vec_angle(Vec v); // Accurate to one aim step. Returns 0 for the zero vector.
