// Where players start: added spawns, and spawns that are walled off.
#include <stdlib.h>

#include "tests/support/assert_text.h"
#include "tests/support/cook_fixture.h"
#include "tests/support/testing.h"

enum { SIDE_CELLS = 24, FLOOR_CELLS = 10, ADDED_SPAWN_COUNT = 16 };

// Tiles of one cell fill the top left corner of a layer that has `attributes`.
static const Level *cook_floor(CookFixture *cooking, const char *tile_offset,
                               const char *attributes) {
    Path csv = {""};
    for (int cell = 0; cell < SIDE_CELLS * SIDE_CELLS; cell++)
        csv =
            path_format("%s%d,", csv.text, MAX(cell % SIDE_CELLS, cell / SIDE_CELLS) < FLOOR_CELLS);
    const Path tmx = path_format(
        "<map width='%d' height='%d' tilewidth='2' tileheight='2'>"
        "<tileset firstgid='1' tilewidth='2' tileheight='2'>%s<image source='sheet.png'/></tileset>"
        "<layer %s><data encoding='csv'>%s</data></layer></map>",
        SIDE_CELLS, SIDE_CELLS, tile_offset, attributes, csv.text);
    if (!cook_fixture_try_text(cooking, tmx.text)) fail_msg("%s", cooking->error.text);
    return cooking->level;
}

static void assert_spread_over(const Level *level, Area floor) {
    assert_int_equal(level->object_count, ADDED_SPAWN_COUNT);
    int quadrants[4] = {0};
    for (const LevelObject *at = level->objects; at < level->objects + level->object_count; at++) {
        assert_true(area_holds(floor, at->area.x_cell, at->area.y_cell));
        quadrants[(at->area.x_cell - floor.x_cell >= floor.width_cells / 2) +
                  2 * (at->area.y_cell - floor.y_cell >= floor.height_cells / 2)]++;
        for (const LevelObject *other = level->objects; other < at; other++)
            assert_true(MAX(abs(at->area.x_cell - other->area.x_cell),
                            abs(at->area.y_cell - other->area.y_cell)) > 1);
    }
    for (size_t i = 0; i < COUNT_OF(quadrants); i++)
        assert_between(quadrants[i], 2, 7);
}

static void test_added_spawns_are_spread_over_the_floor_as_it_is_drawn(void **state) {
    assert_spread_over(cook_floor(*state, "", ""), (Area){0, 0, FLOOR_CELLS, FLOOR_CELLS});
    const Area moved = {12, 11, FLOOR_CELLS, FLOOR_CELLS};
    assert_spread_over(cook_floor(*state, "", "offsetx='24' offsety='22'"), moved);
    assert_spread_over(cook_floor(*state, "<tileoffset x='24' y='22'/>", ""), moved);
}

#define LAYER(attributes, csv) "<layer " attributes "><data encoding='csv'>" csv "</data></layer>"

static void test_a_backdrop_with_parallax_is_no_floor(void **state) {
    const Recipe recipe = {.body = LAYER("parallaxx='0.5'", "1,1,1,1,1,1"), .csv = "0,0,0,0,0,1"};
    const Level *level = cook_fixture_cook(*state, recipe);
    assert_int_equal(level->object_count, 1);
    assert_true(level->objects[0].area.x_cell == 2 && level->objects[0].area.y_cell == 1);
}

static void test_a_tile_wider_than_its_square_is_floor_all_over(void **state) {
    const Recipe recipe = {.tileset = "<tileset firstgid='1' tilewidth='4' tileheight='2'>"
                                      "<image source='sheet.png'/></tileset>",
                           .csv = "0,1,0,0,0,0"};
    assert_int_equal(cook_fixture_cook(*state, recipe)->object_count, 2);
}

#define SPAWN(id, x, y) "\n<object id='" id "' type='spawn' x='" x "' y='" y "'/>"
#define WALLS(csv) LAYER("name='collision'", csv)
#define OBJECTS(objects) "<objectgroup>" objects "</objectgroup>"

static void test_a_warning_names_each_spawn_outside_the_largest_room(void **state) {
    CookFixture *cooking = *state;
    cook_fixture_cook(cooking, (Recipe){.body = WALLS("0,1,0,1,0,0")
                                            OBJECTS(SPAWN("1", "3", "1") SPAWN("2", "1", "1")
                                                        SPAWN("3", "5", "3"))});
    assert_text_contains(cooking->warnings, "map.tmx:5: the spawn at cell 0, 0 (object 2) cannot "
                                            "be reached from the one at cell 2, 1");
    assert_null(strstr(cooking->warnings, "object 3"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COOK_TEST(test_added_spawns_are_spread_over_the_floor_as_it_is_drawn),
        COOK_TEST(test_a_backdrop_with_parallax_is_no_floor),
        COOK_TEST(test_a_tile_wider_than_its_square_is_floor_all_over),
        COOK_TEST(test_a_warning_names_each_spawn_outside_the_largest_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
