// A fixture for tests of the cooker: a folder for small Tiled maps, and what came of the last one.
#pragma once

#include "shared/level/level.h"
#include "shared/settings/settings.h"
#include "shared/sim/game.h"
#include "tests/support/scratch.h"

typedef struct {
    Scratch scratch;  // Starts with sheet.png: 8 x 4 pixels, each with its x as red and y as green.
    const Game *game; // A test may replace it.
    FolderList content;
    PackageSet packages;
    Level *level; // NULL if the map was refused.
    Error error;
    char warnings[4096];
} CookFixture;

// What goes into a map of 3 x 2 cells of 2 pixels. Any part may be left out.
typedef struct {
    const char *attributes; // Of <map>, on line 1.
    const char *tileset;    // Line 2, in place of one that cuts sheet.png into 8 tiles.
    const char *tiles;      // Or what to put inside that one.
    const char *body;       // From line 3.
    const char *csv;        // The gids of one more layer, named "last".
} Recipe;

#define PROPERTY(name, value)                                                                      \
    "<properties><property name='" name "' value='" value "'/></properties>"

int cook_fixture_setup(void **state);
int cook_fixture_teardown(void **state);
#define COOK_TEST(test)                                                                            \
    cmocka_unit_test_setup_teardown(test, cook_fixture_setup, cook_fixture_teardown)

// Cooks `map`, a name or a path, and loads the result.
bool cook_fixture_try(CookFixture *cooking, const char *map);
// The same for the text of a map, which is written to map.tmx.
bool cook_fixture_try_text(CookFixture *cooking, const char *tmx);
bool cook_fixture_try_recipe(CookFixture *cooking, Recipe recipe);
// Fails the test if the map is refused.
const Level *cook_fixture_cook(CookFixture *cooking, Recipe recipe);
