// A seeded generator that gives the same numbers on every machine. Not for secrets.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

// SplitMix64, for which any seed is a good one.
static inline uint32_t random_next(Random *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = random->state;
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((mixed ^ mixed >> 31) >> 32);
}

static inline uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)((uint64_t)random_next(random) * bound >> 32);
}

// Both ends are included.
static inline int32_t random_between(Random *random, int32_t low, int32_t high) {
    return low + (int32_t)random_below(random, (uint32_t)(high - low) + 1);
}
