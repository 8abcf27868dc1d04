// How many creatures a nest has out, where a script or a save decides that.
#include "games/arena/rules/play.h"

typedef struct {
    Creature *first, *end;
} Brood;

// A binary search: the creatures are sorted by nest.
static Creature *first_from(const World *world, uint32_t marker) {
    const Arena *arena = arena_of(world);
    uint32_t low = 0, high = arena->creature_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (arena->creatures[middle].nest < marker)
            low = middle + 1;
        else
            high = middle;
    }
    return &arena->creatures[low];
}

// The range is empty if the object is not a nest.
static Brood brood_of(const World *world, uint16_t marker) {
    return (Brood){first_from(world, marker), first_from(world, marker + 1U)};
}

static bool is_out(const World *world, const Creature *creature) {
    return creature->health > 0 || (marker_is_dormant(&world->level->objects[creature->nest]) &&
                                    creature->respawn_ticks != WAIT_FOREVER);
}

uint16_t nest_count(const World *world, uint16_t marker) {
    const Brood brood = brood_of(world, marker);
    uint16_t count = 0;
    for (const Creature *creature = brood.first; creature < brood.end; creature++)
        count += is_out(world, creature);
    return count;
}

// The creatures hatch one after another, so that they do not all appear on one spot at once.
void nest_spawn(World *world, uint16_t marker, int32_t count) {
    const Brood brood = brood_of(world, marker);
    int32_t called = 0;
    for (Creature *creature = brood.first; creature < brood.end && called < count; creature++) {
        if (is_out(world, creature)) continue;
        const int32_t wait_ticks = called++ * HATCH_INTERVAL_TICKS;
        creature->respawn_ticks = (uint16_t)MIN(wait_ticks, creature->respawn_ticks);
    }
}

void nest_set_count(World *world, uint16_t marker, int32_t count) {
    const Brood brood = brood_of(world, marker);
    for (Creature *creature = brood.first; creature < brood.end; creature++) {
        if (creature - brood.first < count)
            creature->respawn_ticks = 0;
        else
            *creature = (Creature){.nest = marker,
                                   .respawn_ticks = wait_at(world, marker, CREATURE_RESPAWN_TICKS)};
    }
}
