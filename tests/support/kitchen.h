// A fixture for tests of the cooker: a folder for small Tiled maps, and what came of the last one.
#pragma once

#include "shared/level/level.h"
#include "tests/support/scratch.h"

typedef struct {
    Scratch scratch; // Starts with sheet.png: 8 x 4 pixels, each with its x as red and y as green.
    PackageSet packages;
    Level *level; // NULL if the map was refused.
    Error error;
    char warnings[4096];
} Kitchen;

// The parts of a map of 3 x 2 cells of 2 pixels. Only MAP_WITH() and TILESET_WITH() end a line.
#define MAP_WITH(attributes, body)                                                                 \
    "<map width='3' height='2' tilewidth='2' tileheight='2' " attributes ">\n" body "</map>"
#define TILESET_WITH(attributes, body)                                                             \
    "<tileset firstgid='1' tilewidth='2' tileheight='2' " attributes                               \
    "><image source='sheet.png'/>" body "</tileset>\n"
#define MAP(body) MAP_WITH("", TILESET_WITH("", "") body)
#define CSV(gids) "<data encoding='csv'>" gids "</data>"
#define LAYER(attributes, gids) "<layer " attributes ">" CSV(gids) "</layer>"
#define OBJECTS(objects) "<objectgroup>" objects "</objectgroup>"
#define PROPERTY(name, value)                                                                      \
    "<properties><property name='" name "' value='" value "'/></properties>"

int kitchen_setup(void **state);
int kitchen_teardown(void **state);
#define KITCHEN_TEST(test) cmocka_unit_test_setup_teardown(test, kitchen_setup, kitchen_teardown)

// Cooks `map`, a name or a path, and loads the result.
bool kitchen_try(Kitchen *kitchen, const char *map);
// The same for the text of a map, which is written to map.tmx.
bool kitchen_try_text(Kitchen *kitchen, const char *tmx);
// Fails the test if the map is refused.
const Level *kitchen_cook(Kitchen *kitchen, const char *tmx);
