// The real view on a scene that a test makes up, judged by the pixels of its screenshots.
#pragma once

#include <SDL.h>

#include "client/view/ui/theme.h"
#include "client/view/view.h"
#include "tests/game/state.h"
#include "tests/support/scratch.h"

enum { WIDTH = 620, HEIGHT = 400, SIDE_CELLS = 64, FLOOR = 0x203040 };
enum { MIDDLE_CELL = SIDE_CELLS / 2, CENTRE_X = WIDTH / 2, CENTRE_Y = HEIGHT / 2 };

typedef struct {
    uint32_t rgb[HEIGHT][WIDTH];
} Screenshot;

// The test game on a bare level with one player, who stands on the corner of its middle cell.
typedef struct {
    Scratch scratch;
    Settings settings;
    Level level;
    uint8_t solid[SIDE_CELLS * SIDE_CELLS];
    Player players[PLAYERS_MAX];
    Robot robots[PLAYERS_MAX];
    World *world;
    Input inputs[PLAYERS_MAX];
    Events events;
    NetView net;
    Scene scene;
    Platform *view;
    Screenshot before, after;
} ViewFixture;

#define WHOLE ((SDL_Rect){0, 0, WIDTH, HEIGHT})

int set_up_headless(void **state);
int set_up_window(void **state);
int tear_down_view(void **state);
#define HEADLESS(test) cmocka_unit_test_setup_teardown(test, set_up_headless, tear_down_view)
#define WINDOWED(test) cmocka_unit_test_setup_teardown(test, set_up_window, tear_down_view)

// Places are in pixels from the first player, who is in the middle of the picture.
Body body_beside(int right_px, int down_px);
void add_player(ViewFixture *f, int right_px, int down_px);
SDL_Rect around(int right_px, int down_px);

void draw_for(ViewFixture *f, int64_t elapsed_us);
const Screenshot *shoot(ViewFixture *f);
int count_of(const Screenshot *picture, SDL_Rect area, Colour colour);
// Takes a picture, and counts the pixels that differ from the one before.
int changes_in(ViewFixture *f, SDL_Rect area);
