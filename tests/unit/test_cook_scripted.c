#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "games/arena/content/shipped.h"
#include "games/arena/rules/state.h"
#include "server/cook/cook.h"
#include "shared/geometry/paths.h"
#include "tests/support/assert_text.h"
#include "tests/support/cook_fixture.h"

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
    assert_true(cook_map_and_script(&(CookDesc){.game = &arena_game},
                                    scratch_path(&cooking->scratch, "map.tmx").text, &packages,
                                    &script, &cooking->error));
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

int main(void) {
    const struct CMUnitTest tests[] = {
        COOK_TEST(test_objects_keep_their_ids_and_names_and_snap_to_cells),
        COOK_TEST(test_with_no_script_a_door_is_open_and_walls_stay_walls),
        COOK_TEST(test_a_misplaced_door_is_left_out_by_line_and_object),
        COOK_TEST(test_added_spawns_keep_out_of_doors),
        COOK_TEST(test_a_script_file_is_beside_its_map),
        COOK_TEST(test_a_map_may_fix_its_mode),
        COOK_TEST(test_in_the_wave_maps_only_nests_and_the_exit_are_behind_doors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
