// What a frame sounds like from where each viewport's listener is.
#pragma once

#include "client/view/world/stage.h"
#include "games/arena/content/sounds.h"

// From 0 to 1 in each ear.
typedef struct {
    float left, right;
} Loudness;

// A sound that plays once starts where it is loud; a loop goes on for as long as it is. Of many
// sources of one sound only the nearest counts, so a crowd is no louder than a duel.
typedef struct {
    Loudness sounds[SOUND_COUNT];
} Soundscape;

// One-off sounds come from the scene's events. Loops come from the world as it is now, so no stall
// can leave one running, or miss its start. The scene must have a world.
Soundscape soundscape_of(const Scene *scene, const Point *listeners);

static inline bool is_audible(Loudness loudness) { return loudness.left + loudness.right > 0; }
