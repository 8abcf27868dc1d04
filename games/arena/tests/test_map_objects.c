// The arena's map objects and shipped maps, as the cooker reads them.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "games/arena/content/shipped.h"
#include "games/arena/tests/cooking.h"
#include "server/cook/cook.h"
#include "shared/geometry/paths.h"
#include "tests/support/assert_text.h"

#define OBJECTS(text) "<objectgroup>" text "</objectgroup>"
#define SPAWN "<object id='1' type='spawn' x='1' y='1'/>"
#define DOOR "<object id='7' name=' gate ' type='Door' x='2.4' y='0' width='1.5' height='9'/>"

static void expect_area(Area area, Area expected) {
    assert_memory_equal(&area, &expected, sizeof area);
}

static const LevelObject *first_of(const Level *level, uint8_t class_index) {
    assert_true(level_count_objects(level, class_index) > 0);
    const LevelObject *object = level->objects;
    while (object->class_index != class_index)
        object++;
    return object;
}

static Path script_of(CookFixture *cooking) {
    PackageSet packages;
    Path script;
    assert_true(cook_map(&(CookDesc){.game = &arena_game},
                         scratch_path(&cooking->scratch, "map.tmx").text, &packages, &script,
                         &cooking->error));
    package_set_free(&packages);
    return script;
}

static void test_objects_keep_their_ids_and_names_and_snap_to_cells(void **state) {
    const Level *level = cook_fixture_cook(
        *state,
        (Recipe){.body = PROPERTY("script", "waves") OBJECTS(
                     SPAWN DOOR "<object id='8' name='exit' type='trigger' x='5' y='3'/>"
                                "<object id='9' name='wave' type='nest' x='5' y='1'>" PROPERTY(
                                    "Dormant", "true") "</object>")});
    assert_true(level_count_objects(level, CLASS_DOOR) == 1 &&
                first_of(level, CLASS_DOOR)->tag.id == 7 &&
                !door_starts_open(first_of(level, CLASS_DOOR)));
    assert_string_equal(first_of(level, CLASS_DOOR)->tag.name, "gate");
    expect_area(first_of(level, CLASS_DOOR)->area, (Area){1, 0, 1, 2});
    assert_int_equal(level_count_objects(level, OBJECT_TRIGGER), 1);
    expect_area(first_of(level, OBJECT_TRIGGER)->area, (Area){2, 1, 1, 1});
    assert_true(level->objects[3].properties[MARKER_DORMANT] && level->objects[3].tag.id == 9);
    assert_string_equal(level->objects[3].tag.name, "wave");
    assert_string_equal(script_of(*state).text, "waves");
}

static void test_with_no_script_a_door_is_open_and_walls_stay_walls(void **state) {
    const Level *level = cook_fixture_cook(*state, (Recipe){.body = OBJECTS(SPAWN DOOR)});
    assert_true(door_starts_open(first_of(level, CLASS_DOOR)) && !level_solid(level, 1, 0));
    level = cook_fixture_cook(
        *state, (Recipe){.body = "<objectgroup name='collision'>" DOOR "</objectgroup>"});
    assert_true(level_solid(level, 1, 0));
}

static void test_a_misplaced_door_is_left_out_by_line_and_object(void **state) {
    CookFixture *cooking = *state;
    const Level *level = cook_fixture_cook(
        cooking, (Recipe){.body = OBJECTS(SPAWN DOOR
                                          "\n<object id='2' name='a' type='door' x='3' y='1'/>"
                                          "\n<object id='3' name='b' type='door' x='1' y='1'/>"
                                          "\n<object id='4' name='c' type='door' x='-9' y='1'/>")});
    assert_int_equal(level_count_objects(level, CLASS_DOOR), 1);
    assert_text_contains(cooking->warnings,
                         "map.tmx:4: the door 'a' overlaps the door 'gate', so object 2");
    assert_text_contains(cooking->warnings, "map.tmx:5: the door 'b' covers a spawn");
    assert_text_contains(cooking->warnings, "map.tmx:6: the door 'c' is off the map");
}

static void test_added_spawns_keep_out_of_doors(void **state) {
    const Level *level = cook_fixture_cook(*state, (Recipe){.body = OBJECTS(DOOR)});
    assert_true(level_count_objects(level, CLASS_DOOR) == 1 &&
                level_count_objects(level, OBJECT_SPAWN) == 2);
}

static void test_a_script_file_is_beside_its_map(void **state) {
    CookFixture *cooking = *state;
    const Recipe beside = {.body = PROPERTY("script", "own.lua")};
    assert_false(cook_fixture_try_recipe(cooking, beside));
    assert_text_contains(cooking->error.text, "map.tmx:3: there is no script");
    const Path own = scratch_path(&cooking->scratch, "own.lua");
    assert_true(file_write(own.text, "\n", 1, WRITE_REPLACE, &cooking->error));
    cook_fixture_cook(cooking, beside);
    assert_string_equal(script_of(cooking).text, own.text);
    static const Recipe outside[] = {{.body = PROPERTY("script", "../own.lua")},
                                     {.body = PROPERTY("script", "a/../../own.lua")},
                                     {.body = PROPERTY("script", "/own.lua")}};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        assert_false(cook_fixture_try_recipe(cooking, outside[i]));
        assert_text_contains(cooking->error.text, "outside the map's folder");
    }
}

static void test_a_map_may_fix_its_mode(void **state) {
    CookFixture *cooking = *state;
    const Level *level = cook_fixture_cook(cooking, (Recipe){.body = PROPERTY("Mode", " Coop ")});
    assert_true(level->has_mode && level->mode == MODE_COOP);
    assert_false(cook_fixture_cook(cooking, (Recipe){.body = PROPERTY("mode", "night")})->has_mode);
    assert_text_contains(cooking->warnings, "map.tmx:3: the map's mode is left out");
}

static bool leads_to_spawn(const Level *level, Cell from, bool doors_shut) {
    Pathfinder *finder = pathfinder_create(level);
    PathField *field = path_field_create(level);
    for (uint16_t i = 0; i < level->object_count; i++)
        if (level->objects[i].class_index == CLASS_DOOR)
            pathfinder_set_blocked(finder, level, level->objects[i].area, doors_shut);
    pathfinder_add_goal(finder, object_cell(first_of(level, OBJECT_SPAWN)));
    pathfinder_spread(finder, field, UINT32_MAX);
    const bool leads = path_field_step(field, &from);
    path_field_destroy(field);
    pathfinder_destroy(finder);
    return leads;
}

static void test_in_the_wave_maps_only_nests_and_the_exit_are_behind_doors(void **state) {
    CookFixture *cooking = *state;
    for (ShippedMap map = MAP_OUTPOST; map < SHIPPED_MAP_COUNT; map++) {
        assert_true(cook_fixture_try(cooking, SHIPPED_MAP_NAMES[map]));
        assert_string_equal(cooking->warnings, "");
        const Level *level = cooking->level;
        assert_true(level->has_mode && level->mode == MODE_COOP &&
                    level_count_objects(level, OBJECT_TRIGGER) == 1);
        for (const LevelObject *at = level->objects; at < level->objects + level->object_count;
             at++) {
            if (!object_is_marker(at)) continue;
            assert_true(leads_to_spawn(level, object_cell(at), false));
            assert_int_equal(leads_to_spawn(level, object_cell(at), true),
                             at->class_index != CLASS_NEST);
        }
        const Cell exit = cell_at(area_centre(first_of(level, OBJECT_TRIGGER)->area));
        assert_true(leads_to_spawn(level, exit, false) && !leads_to_spawn(level, exit, true));
    }
}

typedef struct {
    uint8_t kind;
    uint16_t x_cell, y_cell, count;
} Expected;

static void expect_marker(const Level *level, uint16_t index, Expected expected) {
    assert_true(index < level->object_count);
    assert_int_equal(level->objects[index].class_index, expected.kind);
    assert_int_equal(level->objects[index].area.x_cell, expected.x_cell);
    assert_int_equal(level->objects[index].area.y_cell, expected.y_cell);
    assert_int_equal(level->objects[index].properties[NEST_SIZE], expected.count);
}

static void test_markers_come_from_type_or_class(void **state) {
    const Recipe recipe = {
        .body = "<objectgroup>"
                "  <object type='Spawn' x='2' y='1.9'><point/></object>"
                "  <object class='NEST' x='0' y='0'/>"
                "  <object type='nest' x='0' y='0'>"
                "    <properties><property name='count' value='30'/></properties></object>"
                "  <object name='health' type='door' x='0' y='0'/>"
                "  <object type='health' x='5' y='3' visible='0'/>"
                "  <object type='scatter' x='0' y='2'/>"
                "  <object type='rocket' x='4' y='0'/>"
                "</objectgroup>",
    };
    const Level *level = cook_fixture_cook(*state, recipe);
    assert_int_equal(level->object_count, 6);
    expect_marker(level, 0, (Expected){.kind = OBJECT_SPAWN, .x_cell = 1, .y_cell = 0});
    expect_marker(level, 1, (Expected){.kind = CLASS_NEST, .x_cell = 0, .y_cell = 0, .count = 8});
    expect_marker(level, 2, (Expected){.kind = CLASS_NEST, .x_cell = 0, .y_cell = 0, .count = 30});
    expect_marker(level, 3, (Expected){.kind = CLASS_HEALTH, .x_cell = 2, .y_cell = 1});
    expect_marker(level, 4,
                  (Expected){.kind = CLASS_OF_WEAPON(WEAPON_SCATTER), .x_cell = 0, .y_cell = 1});
    expect_marker(level, 5,
                  (Expected){.kind = CLASS_OF_WEAPON(WEAPON_ROCKET), .x_cell = 2, .y_cell = 0});
}

static void test_an_object_takes_after_its_template_and_its_tile(void **state) {
    CookFixture *cooking = *state;
    scratch_write(&cooking->scratch, "things/nest.tx",
                  "<template><object type='nest' width='4' height='4'>" PROPERTY(
                      "count", "5") "</object></template>");
    const Recipe recipe = {
        .tiles = "<tile id='0' class='nest'>" PROPERTY("count", "7") "</tile>",
        .body = "<objectgroup draworder='index'><object template='things/nest.tx'/>"
                "  <object template='things/nest.tx' width='1'>" PROPERTY(
                    "count", "6") "</object>"
                                  "  <object gid='1' x='4' y='2'/><object gid='1' type='spawn' "
                                  "y='2'/></objectgroup>",
    };
    const Level *level = cook_fixture_cook(cooking, recipe);
    expect_marker(level, 0, (Expected){.kind = CLASS_NEST, .x_cell = 1, .y_cell = 1, .count = 5});
    expect_marker(level, 1, (Expected){.kind = CLASS_NEST, .x_cell = 0, .y_cell = 1, .count = 6});
    expect_marker(level, 2, (Expected){.kind = CLASS_NEST, .x_cell = 2, .y_cell = 0, .count = 7});
    expect_marker(level, 3, (Expected){.kind = OBJECT_SPAWN, .x_cell = 0, .y_cell = 0});
}

#define WALLS(csv) "<layer name='collision'><data encoding='csv'>" csv "</data></layer>"

static void test_spawns_with_a_door_between_them_get_no_warning(void **state) {
    CookFixture *cooking = *state;
    const Recipe recipe = {.body = WALLS("0,0,0,0,1,0")
                               OBJECTS(SPAWN "<object id='2' type='spawn' x='5' y='1'/>"
                                             "<object type='door' x='2' width='2' height='2'/>")};
    assert_int_equal(level_count_objects(cook_fixture_cook(cooking, recipe), CLASS_DOOR), 1);
    assert_string_equal(cooking->warnings, "");
}

// A pawn that stops even one cell past a portal's own is off the portal.
static void test_a_wall_stops_a_pawn_that_walks_into_a_shipped_portal(void **state) {
    CookFixture *cooking = *state;
    int portal_count = 0;
    for (ShippedMap map = 0; map < SHIPPED_MAP_COUNT; map++) {
        assert_true(cook_fixture_try(cooking, SHIPPED_MAP_NAMES[map]));
        assert_string_equal(cooking->warnings, "");
        const Level *level = cooking->level;
        for (const Portal *at = level->portals; at < level->portals + level->portal_count; at++) {
            // Players walk in from the middle of the map, towards the nearest edge.
            const int across = (2 * at->x_cell - level->width_cells) * level->height_cells;
            const int down = (2 * at->y_cell - level->height_cells) * level->width_cells;
            const int x_step = abs(across) > abs(down) ? CLAMP(across, -1, 1) : 0;
            const int y_step = x_step == 0 ? CLAMP(down, -1, 1) : 0;
            assert_true(level_solid(level, at->x_cell + x_step, at->y_cell + y_step));
            for (int back = 1; back <= 3; back++)
                assert_false(
                    level_solid(level, at->x_cell - back * x_step, at->y_cell - back * y_step));
            portal_count++;
        }
    }
    assert_int_equal(portal_count, 6);
}

static void test_a_marker_in_a_wall_or_off_the_map_is_left_out(void **state) {
    const CookFixture *cooking = *state;
    const Recipe recipe = {
        .body = "<objectgroup><object type='health' x='1'/>\n"
                "  <object type='spawn' x='3' y='-0.5'/>\n"
                "  <object type='nest' x='1e30'/>\n"
                "  <object type='spawn' x='3'/></objectgroup>"
                "<layer name='collision'><data encoding='csv'>1,0,0,0,0,0</data></layer>",
    };
    const Level *level = cook_fixture_cook(*state, recipe);
    assert_int_equal(level->object_count, 1);
    assert_text_contains(cooking->warnings, "map.tmx:3: this health is in a wall");
    assert_text_contains(cooking->warnings, "map.tmx:4: this spawn");
    assert_text_contains(cooking->warnings, "map.tmx:5: this nest");
}

static void test_creatures_are_bounded(void **state) {
    CookFixture *cooking = *state;
    assert_false(cook_fixture_try_recipe(
        cooking,
        (Recipe){.body = OBJECTS("<object type='nest'>" PROPERTY("count", "257") "</object>")}));
    assert_text_contains(cooking->error.text,
                         "map.tmx:3: value '257' is not a whole number from 1 to 256");

    static const char FULL_NEST[] =
        OBJECTS("<object type='nest'>" PROPERTY("count", "256") "</object>");
    enum { NESTS = LEVEL_CREATURES_MAX / NEST_CREATURES_MAX + 1 };
    char body[NESTS * sizeof FULL_NEST];
    for (size_t i = 0; i < NESTS; i++)
        memcpy(body + i * strlen(FULL_NEST), FULL_NEST, sizeof FULL_NEST);
    assert_false(cook_fixture_try_recipe(cooking, (Recipe){.body = body}));
    assert_text_contains(cooking->error.text, "map.tmx: its nests hold 16640 creatures");
    cook_fixture_cook(cooking, (Recipe){.body = FULL_NEST});
    cooking->level->objects[0].properties[NEST_SIZE]++;
    assert_false(game_check_level(&arena_game, cooking->level, &cooking->error));
    assert_text_contains(cooking->error.text, "out of range");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_COOK_TEST(test_objects_keep_their_ids_and_names_and_snap_to_cells),
        ARENA_COOK_TEST(test_with_no_script_a_door_is_open_and_walls_stay_walls),
        ARENA_COOK_TEST(test_a_misplaced_door_is_left_out_by_line_and_object),
        ARENA_COOK_TEST(test_added_spawns_keep_out_of_doors),
        ARENA_COOK_TEST(test_a_script_file_is_beside_its_map),
        ARENA_COOK_TEST(test_a_map_may_fix_its_mode),
        ARENA_COOK_TEST(test_in_the_wave_maps_only_nests_and_the_exit_are_behind_doors),
        ARENA_COOK_TEST(test_markers_come_from_type_or_class),
        ARENA_COOK_TEST(test_an_object_takes_after_its_template_and_its_tile),
        ARENA_COOK_TEST(test_spawns_with_a_door_between_them_get_no_warning),
        ARENA_COOK_TEST(test_a_wall_stops_a_pawn_that_walks_into_a_shipped_portal),
        ARENA_COOK_TEST(test_a_marker_in_a_wall_or_off_the_map_is_left_out),
        ARENA_COOK_TEST(test_creatures_are_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
