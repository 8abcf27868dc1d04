// What is done with a world that an input has made.
#pragma once

#include "client/view/display.h"
#include "tests/support/bot_match.h"
#include "tests/support/render_fixture.h"

World *world_reloaded(const World *world); // From its own snapshot, which must agree with it.
void assert_worlds_agree(const World *here, const World *there);

// The game's sample map, which has its objects, and the engine's, which has every kind of art.
enum { FUZZ_LEVELS = 2 };

typedef struct {
    Level *levels[FUZZ_LEVELS];
    RenderFixture *render;
    Display *display;
    Controls controls;
    NetView net;
    Events events; // Since the last frame drawn.
} Theatre;

void *theatre_create(void);
// Bots play for that long. From the first tick, a reloaded copy must keep in step.
void theatre_play(Theatre *theatre, World *world, uint32_t ticks);
// As a client in that seat would: predicts, and draws the scene.
void theatre_show(Theatre *theatre, const World *world, uint16_t seat);
// A short match of bots on it, unless the game refuses the level. It is drawn as well if `shown`.
void theatre_try_level(Theatre *theatre, const Level *level, bool shown);
