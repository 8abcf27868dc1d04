// What is guessed of other players, and how a wrong guess is taken back.
#include "client/prediction/prediction.h"
#include "tests/game/state.h"
#include "tests/support/levels.h"
#include "tests/support/sandbox.h"
#include "tests/support/testing.h"

enum { OWN_SEAT, OTHER_SEAT };
enum { LEAD_TICKS = 7 };

// clang-format off
static const char HALL[] = "........................................\n"
                           ".S....................................S.\n"
                           "........................................\n"
                           "........................................\n";
// clang-format on

typedef struct {
    Sandbox *box;
    Prediction *prediction;
    InputStream inputs; // It has sent none.

    Events events;
} Fixture;

static void update(Fixture *fixture, int64_t elapsed_us) {
    fixture->inputs.clock.tick = fixture->box->world->tick + LEAD_TICKS;
    const PredictionPass pass = {.confirmed = fixture->box->world,
                                 .own = {{OWN_SEAT, &fixture->inputs, {{0}}}},
                                 .own_count = 1,
                                 .elapsed_us = elapsed_us};
    prediction_update(fixture->prediction, &pass, &fixture->events);
}

static float offset_px(const Fixture *fixture) {
    const World *world = fixture->prediction->world;
    return smoothing_offset(fixture->prediction->smoothing, world,
                            world_player_body(world, OTHER_SEAT))
        .x_px;
}

static void play(Fixture *fixture, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        sandbox_run(fixture->box, 1);
        update(fixture, TICK_US);
    }
}

static int setup(void **state) {
    Fixture *fixture = *state = NEW(Fixture, 1);
    fixture->box = sandbox_open(&test_game, level_from_text(HALL), 2);
    sandbox_run(fixture->box, 1);
    sandbox_place(fixture->box, OWN_SEAT, 2, 3);
    sandbox_place(fixture->box, OTHER_SEAT, 20, 1);
    fixture->prediction = prediction_create(fixture->box->world);
    play(fixture, 2 * LEAD_TICKS);
    return 0;
}

static int teardown(void **state) {
    Fixture *fixture = *state;
    prediction_destroy(fixture->prediction);
    Level *level = fixture->box->level;
    sandbox_close(fixture->box);
    level_free(level);
    memory_free(fixture);
    return 0;
}

static void a_held_input_needs_one_correction_and_plays_no_guessed_event(void **state) {
    Fixture *fixture = *state;
    fixture->box->tick_input.inputs[OTHER_SEAT] =
        test_to_input((TestInput){.move = 1, .fire = true});
    play(fixture, 1);
    assert_true(fixture->prediction->correction_px > 0);
    for (int tick = 0; tick < TICKS_PER_SECOND; tick++) {
        play(fixture, 1);
        assert_true(fixture->prediction->correction_px == 0);
    }
    assert_true(sandbox_count(fixture->box, TEST_EVENT_SHOT) >= 2);
    assert_int_equal(fixture->events.count, 0);
}

static void no_shot_is_guessed_for_the_player(void **state) {
    Fixture *fixture = *state;
    as_test_input(&fixture->box->tick_input.inputs[OWN_SEAT])->fire = true;
    play(fixture, LEAD_TICKS);
    assert_int_equal(fixture->events.count, 0);
}

static void a_correction_starts_gently_and_never_overshoots(void **state) {
    Fixture *fixture = *state;
    as_test_input(&fixture->box->tick_input.inputs[OTHER_SEAT])->move = move_of_angle(HALF_TURN);
    play(fixture, 1);
    const float first_px = offset_px(fixture);
    assert_true(first_px > 5);
    for (int ms = 1; ms <= 500; ms++) {
        const float before_px = offset_px(fixture);
        update(fixture, MS(1));
        assert_between(offset_px(fixture), 0, before_px);
        if (ms == 8) assert_between(offset_px(fixture) / first_px, 0.95, 1);
        if (ms == 140) assert_between(offset_px(fixture) / first_px, 0, 0.05);
    }
    assert_true(offset_px(fixture) == 0);
}

static void a_wrong_guess_glides_and_a_resrobot_does_not(void **state) {
    Fixture *fixture = *state;

    sandbox_place(fixture->box, OTHER_SEAT, 16, 1);
    play(fixture, 1);
    assert_between(offset_px(fixture), 4 * CELL_PX, 4 * CELL_PX);
    sandbox_place(fixture->box, OTHER_SEAT, 36, 1);
    play(fixture, 1);
    assert_between(offset_px(fixture), 0, 0);
}

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_held_input_needs_one_correction_and_plays_no_guessed_event),
        FIXTURE_TEST(no_shot_is_guessed_for_the_player),
        FIXTURE_TEST(a_correction_starts_gently_and_never_overshoots),
        FIXTURE_TEST(a_wrong_guess_glides_and_a_resrobot_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
