// A game's table of object classes, as the cooker and game_check_level() follow it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "shared/sim/game.h"
#include "tests/game/state.h"
#include "tests/support/assert_text.h"
#include "tests/support/cook_fixture.h"

enum { GOAL, FLAG, LEVER, STONE };

static bool check_flag(const Level *level, const LevelObject *flag, Error *error) {
    (void)level;
    return flag->properties[0] != 0 || FAIL(error, "a flag must be worth something");
}

static const ObjectLimit FLAGS = {2, "flags"};
static const ObjectClass CLASSES[] = {
    [GOAL] = {.name = "goal", .shape = OBJECT_AREA},
    [FLAG] = {"flag", .limit = &FLAGS, .check = check_flag,
              .properties = {{"worth", PROPERTY_INTEGER, .fallback = 3, .min = -5, .max = 5},
                             {"raised", PROPERTY_BOOL, .fallback = true}}},
    [LEVER] = {"lever", .properties = {{"flag", PROPERTY_REFERENCE, .target_classes = 1 << FLAG}}},
    [STONE] = {"stone", OBJECT_POINT_ANYWHERE, .refuses_map = true},
    {.name = NULL},
};

static CookFixture *with_classes(void **state) {
    static Game game;
    game = test_game;
    game.name = "flags";
    game.object_classes = CLASSES;
    CookFixture *cooking = *state;
    cooking->game = &game;
    return cooking;
}

#define WALL_AT_0 "<layer name='collision'><data encoding='csv'>1,0,0,0,0,0</data></layer>"
#define OBJECTS(text) ((Recipe){.body = "<objectgroup>" text "</objectgroup>" WALL_AT_0})
#define OBJECT(id, class, x, inside)                                                               \
    "\n<object id='" id "' type='" class "' x='" x "' y='1'>" inside "</object>"

static void test_objects_get_their_shapes_properties_and_defaults(void **state) {
    const Level *level = cook_fixture_cook(
        with_classes(state),
        OBJECTS("<object type='Goal' x='2' width='4' height='4'/>" OBJECT("1", "flag", "3", "")
                    OBJECT("2", "flag", "5", PROPERTY("worth", "-5")) OBJECT("3", "stone", "1", "")
                        OBJECT("4", "unknown", "3", "") OBJECT("5", "spawn", "3", "")));
    assert_string_equal(level->game, "flags");
    assert_int_equal(level->object_count, 5);
    const LevelObject *objects = level->objects;
    assert_int_equal(objects[0].class_index, GOAL);
    assert_memory_equal(&objects[0].area, (&(Area){1, 0, 2, 2}), sizeof(Area));
    assert_memory_equal(&objects[1].area, (&(Area){1, 0, 1, 1}), sizeof(Area));
    assert_true(objects[1].properties[0] == 3 && objects[1].properties[1] == 1);
    assert_int_equal(objects[2].properties[0], -5);
    assert_int_equal(objects[3].class_index, STONE);
}

static void test_a_reference_follows_its_target_when_others_are_left_out(void **state) {
    CookFixture *cooking = with_classes(state);
    const Level *level = cook_fixture_cook(
        cooking,
        OBJECTS(OBJECT("1", "spawn", "1", "") OBJECT("2", "flag", "3", PROPERTY("worth", "0"))
                    OBJECT("3", "lever", "3", PROPERTY("flag", "4")) OBJECT("4", "flag", "5", "")));
    assert_text_contains(cooking->warnings, "map.tmx:4: this spawn is in a wall");
    assert_text_contains(cooking->warnings,
                         "map.tmx:5: a flag must be worth something, so object 2");
    assert_int_equal(level->objects[0].class_index, LEVER);
    assert_int_equal(level->objects[level->objects[0].properties[0]].tag.id, 4);
}

static void test_a_refusal_names_the_line(void **state) {
    const struct {
        Recipe recipe;
        const char *message;
    } cases[] = {
        {OBJECTS(OBJECT("1", "flag", "3", PROPERTY("worth", "6"))), "map.tmx:4: value"},
        {OBJECTS(OBJECT("1", "flag", "3", "") OBJECT("2", "flag", "3", "")
                     OBJECT("3", "flag", "3", "")),
         "map.tmx:6: a map has at most 2 flags"},
        {OBJECTS(OBJECT("1", "stone", "9", "")), "map.tmx:4: this stone is off the map"},
        {OBJECTS(OBJECT("1", "lever", "3", PROPERTY("flag", "1"))),
         "map.tmx:4: this lever's flag names object 1, which is no flag"},
        {OBJECTS(OBJECT("1", "lever", "3", PROPERTY("flag", "2"))
                     OBJECT("2", "flag", "3", PROPERTY("worth", "0"))),
         "map.tmx:4: this lever's flag names object 2, which is left out"},
    };
    CookFixture *cooking = with_classes(state);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(cook_fixture_try_recipe(cooking, cases[i].recipe));
        assert_text_contains(cooking->error.text, cases[i].message);
    }
}

static void test_a_level_of_another_game_is_refused_by_name(void **state) {
    CookFixture *cooking = with_classes(state);
    const Level *level = cook_fixture_cook(cooking, (Recipe){0});
    assert_true(game_check_level(cooking->game, level, &cooking->error));
    assert_false(game_check_level(&test_game, level, &cooking->error));
    assert_text_contains(cooking->error.text, "'map' was cooked for the game 'flags'");
}

static void test_a_level_that_breaks_its_classes_is_refused(void **state) {
    static const struct {
        LevelObject object;
        const char *message;
    } CASES[] = {
        {{STONE + 1, .area = {1, 0, 1, 1}}, "a class that the game does not have"},
        {{FLAG, {0, 0, 1, 1}, .properties = {1}}, "the flag at cell 0, 0 is in a wall"},
        {{STONE, .area = {1, 0, 2, 1}}, "the stone at cell 1, 0"},
        {{FLAG, {1, 0, 1, 1}, .properties = {-6}}, "'worth' out of range"},
        {{FLAG, {1, 0, 1, 1}, .properties = {1, 2}}, "'raised' out of range"},
        {{LEVER, {1, 0, 1, 1}, .properties = {-1}}, "'flag' out of range"},
        {{LEVER, {1, 0, 1, 1}, .properties = {0}}, "'flag' out of range"},
        {{FLAG, {1, 0, 1, 1}, .properties = {1}}, "at most 2 flags"},
    };
    CookFixture *cooking = with_classes(state);
    cook_fixture_cook(cooking,
                      OBJECTS(OBJECT("1", "spawn", "3", "") OBJECT("2", "flag", "3", "")
                                  OBJECT("3", "flag", "3", "") OBJECT("4", "stone", "3", "")));
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        cooking->level->objects[3] = CASES[i].object;
        assert_false(game_check_level(cooking->game, cooking->level, &cooking->error));
        assert_text_contains(cooking->error.text, CASES[i].message);
    }
    cooking->level->objects[3] = (LevelObject){STONE, .area = {1, 0, 1, 1}};
    cooking->level->objects[2].properties[0] = 0;
    assert_false(game_check_level(cooking->game, cooking->level, &cooking->error));
    assert_text_contains(cooking->error.text, "a flag must be worth something");
}

static void test_a_faulty_table_is_refused_by_class(void **state) {
    (void)state;
    static const struct {
        ObjectClass classes[2];
        const char *message;
    } CASES[] = {
        {{{.name = "Portal"}}, "class Portal has the name of one of the engine's"},
        {{{"flag", .properties = {{"worth", .min = 1, .max = 2}}}}, "a default for 'worth'"},
        {{{"lever", .properties = {{"flag", .type = PROPERTY_REFERENCE}}}}, "no .target_classes"},
    };
    Game game = test_game;
    Error error;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        game.object_classes = CASES[i].classes;
        assert_false(game_check(&game, &error));
        assert_text_contains(error.text, CASES[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COOK_TEST(test_objects_get_their_shapes_properties_and_defaults),
        COOK_TEST(test_a_reference_follows_its_target_when_others_are_left_out),
        COOK_TEST(test_a_refusal_names_the_line),
        COOK_TEST(test_a_level_of_another_game_is_refused_by_name),
        COOK_TEST(test_a_level_that_breaks_its_classes_is_refused),
        COOK_TEST(test_a_faulty_table_is_refused_by_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
