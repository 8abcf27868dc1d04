// The parts of a weapon whose absence the compiler cannot see. Each failure says what is left to
// do.
#include <unistd.h>

#include <stb_image.h>

#include "games/arena/actions.h"
#include "games/arena/content/atlas.h"
#include "games/arena/content/sounds.h"
#include "games/arena/rules/state.h"
#include "games/arena/rules/tuning.h"
#include "games/arena/tests/sandbox.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"
#include "tests/support/testing.h"

static void test_its_ammunition_is_in_the_schema(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("S.\n", 1);
    for (Weapon weapon = 0; weapon < WEAPON_COUNT; weapon++) {
        const uint64_t before = world_hash(box->world);
        arena_of(box->world)->pawns[0].ammo[weapon]++;
        if (world_hash(box->world) == before)
            fail_msg("%s needs its ammo in games/arena/rules/schema.c", WEAPON_LABELS[weapon].name);
    }
    sandbox_destroy(box);
}

// The HUD, the pickups and the bots all count on it.
static void test_all_but_the_first_use_ammunition(void **state) {
    (void)state;
    assert_int_equal(WEAPONS[0].ammo_max, 0);
    for (Weapon weapon = 1; weapon < WEAPON_COUNT; weapon++)
        if (WEAPONS[weapon].ammo_max == 0 || WEAPONS[weapon].ammo_in_pickup == 0)
            fail_msg("%s needs an ammo_max and an ammo_in_pickup", WEAPON_LABELS[weapon].name);
}

static void test_it_has_a_key(void **state) {
    (void)state;
    for (Weapon weapon = 0; weapon < WEAPON_COUNT; weapon++) {
        const char *name = ARENA_ACTIONS[ACTION_WEAPON + weapon].name;
        if (!name || strcmp(name, WEAPON_LABELS[weapon].name) != 0)
            fail_msg("%s needs a row in games/arena/actions.c", WEAPON_LABELS[weapon].name);
    }
}

static void expect_height(const char *image, int expected_px) {
    int height_px = 0;
    stbi_info(path_of_game_content(GAMES[0]->name, image).text, NULL, &height_px, NULL);
    if (height_px != expected_px) fail_msg("%s is out of date: run `make content`", image);
}

static void test_its_art_and_sound_have_been_generated(void **state) {
    (void)state;
    expect_height("art/sprites.png", atlas_sheet_top_px(SPRITE_KIND_COUNT));
    expect_height("art/icons.png", ARENA_ICON_COUNT * ICON_PX);
    for (ArenaSound sound = 0; sound < SOUND_COUNT; sound++) {
        const Path file = sound_file(sound);
        if (access(path_of_game_content(GAMES[0]->name, file.text).text, R_OK) != 0)
            fail_msg("%s is missing: run `make content`", file.text);
    }
}

// A client guesses that another player's trigger stays held, so it predicts the recoil too.
static void test_a_held_trigger_and_its_recoil_are_predicted_exactly(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("..............................\n"
                                  "....................S.........\n",
                                  1);
    box->tick_input.inputs[0] =
        arena_to_input((ArenaInput){.weapon = WEAPON_SCATTER, .fire = true});
    sandbox_run(box, 1);
    const Body *body = world_player_body(box->world, 0);
    assert_true(body->vx_subpx < 0);
    World *predicted = world_clone(box->world);
    TickInput guess = box->tick_input;
    guess.predicted = true;
    guess.inputs[0] = input_guess(arena_game.input, guess.inputs[0]);
    for (int tick = 0; tick < TICKS_PER_SECOND; tick++) {
        world_step(predicted, &guess, NULL);
        sandbox_run(box, 1);
        assert_memory_equal(world_player_body(predicted, 0), body, sizeof *body);
    }
    assert_true(sandbox_count(box, EVENT_SHOT) >= 2);
    world_destroy(predicted);
    sandbox_destroy(box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_its_ammunition_is_in_the_schema),
        cmocka_unit_test(test_all_but_the_first_use_ammunition),
        cmocka_unit_test(test_it_has_a_key),
        cmocka_unit_test(test_its_art_and_sound_have_been_generated),
        cmocka_unit_test(test_a_held_trigger_and_its_recoil_are_predicted_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
