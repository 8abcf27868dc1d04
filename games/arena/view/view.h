// The arena's GameView, and what it remembers for each viewport.
#pragma once

#include "games/arena/view/feedback.h"
#include "games/arena/view/particles.h"
#include "games/arena/view/weapon_choice.h"

typedef struct {
    WeaponChoice choice;
    Particles particles;
    Feedback feedback;
} ArenaViewport;

extern const GameView arena_view;
