// Which animations were on the screen, on which map, how often and for how long.
#pragma once

#include "shared/base/error.h"
#include "shared/level/level.h"

enum { ANIMATIONS_MAX = 32, ANIM_MAPS_MAX = 64 }; // Further maps share the last place.

typedef struct {
    uint64_t plays;   // How often one more copy came into view.
    int64_t shown_us; // Summed over the copies.
    uint32_t most_at_once;
} AnimTally;

// Start from zeros.
typedef struct {
    const char *names[ANIMATIONS_MAX];
    uint32_t copies[ANIMATIONS_MAX], copies_before[ANIMATIONS_MAX]; // In this frame and the last.
    struct {
        char name[LEVEL_NAME_SIZE];
        AnimTally tallies[ANIMATIONS_MAX];
    } maps[ANIM_MAPS_MAX];
    size_t map_count, last_map;
} AnimUsage;

// Call it for each copy of an animation that is drawn. `name` is not copied.
void anim_usage_note(AnimUsage *usage, size_t animation, const char *name);
void anim_usage_end_frame(AnimUsage *usage, const char *map, int64_t length_us);
bool anim_usage_save(const AnimUsage *usage, const char *path, Error *error); // As CSV.
