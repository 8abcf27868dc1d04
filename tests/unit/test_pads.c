// Gamepads, played through SDL's virtual ones.
#include "client/view/input/controls.h"
#include "shared/geometry/fixed.h"
#include "tests/game/view.h"
#include "tests/support/testing.h"

enum { FULL = SDL_JOYSTICK_AXIS_MAX, RELEASED = SDL_JOYSTICK_AXIS_MIN };

typedef struct {
    Settings settings;
    Controls controls;
    LastFrame last_frame;
    int64_t now_us;
    bool stale;
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    settings_init(&f->settings);
    settings_set_game(&f->settings, &test_game);
    f->last_frame.view = &test_view;
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    pads_start();
    return !SDL_WasInit(SDL_INIT_GAMECONTROLLER);
}

static int tear_down(void **state) {
    SDL_Quit();
    memory_free(*state);
    return 0;
}

static PlatformInput poll_input(Fixture *f) {
    PlatformInput input;
    controls_poll(&f->controls, &f->settings, &f->last_frame, f->stale, f->now_us += MS(10),
                  &input);
    return input;
}

static PlatformInput tilt(Fixture *f, SDL_Joystick *pad, SDL_GameControllerAxis axis, int value) {
    assert_int_equal(SDL_JoystickSetVirtualAxis(pad, axis, (int16_t)value), 0);
    return poll_input(f);
}

static PlatformInput hold(Fixture *f, SDL_Joystick *pad, SDL_GameControllerButton button,
                          bool down) {
    assert_int_equal(SDL_JoystickSetVirtualButton(pad, button, down), 0);
    return poll_input(f);
}

static PlatformInput tap(Fixture *f, SDL_Joystick *pad, SDL_GameControllerButton button) {
    const PlatformInput input = hold(f, pad, button, true);
    hold(f, pad, button, false);
    return input;
}

static SDL_Joystick *plug(Fixture *f) {
    SDL_Joystick *pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    assert_non_null(pad);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, RELEASED);
    tilt(f, pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, RELEASED);
    return pad;
}

static PlatformInput unplug_newest(Fixture *f) {
    assert_int_equal(SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1), 0);
    return poll_input(f);
}

static void sticks_move_and_aim_outside_their_dead_zones(void **state) {
    Fixture *f = *state;
    SDL_Joystick *pad = plug(f);
    assert_int_equal(held_of(tilt(f, pad, SDL_CONTROLLER_AXIS_LEFTX, -FULL).first).move,
                     move_of_angle(HALF_TURN));
    assert_int_equal(held_of(tilt(f, pad, SDL_CONTROLLER_AXIS_LEFTX, FULL * 17 / 100).first).move,
                     0);
    assert_int_equal(held_of(tilt(f, pad, SDL_CONTROLLER_AXIS_LEFTY, FULL * 17 / 100).first).move,
                     move_of_angle(QUARTER_TURN / 2));
    f->settings.client.pad_dead_zone_percent = 30;
    assert_int_equal(held_of(poll_input(f).first).move, 0);

    assert_int_equal(held_of(tilt(f, pad, SDL_CONTROLLER_AXIS_RIGHTY, FULL).first).aim,
                     QUARTER_TURN);
    assert_int_equal(held_of(tilt(f, pad, SDL_CONTROLLER_AXIS_RIGHTY, -FULL / 3).first).aim,
                     QUARTER_TURN);
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = -40}});
    assert_int_equal(held_of(poll_input(f).first).aim, HALF_TURN);
}

static void a_trigger_taps_once_and_never_from_a_stall(void **state) {
    Fixture *f = *state;
    SDL_Joystick *pad = plug(f);
    PlatformInput input = tilt(f, pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, FULL);
    assert_true(test_held(&input.first)->fire && test_presses(&input.first)->fire);
    input = tilt(f, pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, RELEASED / 2); // A quarter pulled.
    assert_true(test_held(&input.first)->fire && !test_presses(&input.first)->fire);
    assert_false(held_of(tilt(f, pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, RELEASED).first).fire);
    assert_false(held_of(tilt(f, pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, RELEASED / 2).first).fire);

    assert_true(presses_of(tap(f, pad, SDL_CONTROLLER_BUTTON_A).first).dash);
    assert_true(presses_of(tilt(f, pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, FULL).first).dash);
    assert_false(presses_of(poll_input(f).first).dash);
    tilt(f, pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, RELEASED);
    f->stale = true;
    assert_false(presses_of(tilt(f, pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, FULL).first).dash);
    assert_string_equal(tap(f, pad, SDL_CONTROLLER_BUTTON_BACK).commands, "");
}

static void back_joins_and_holding_it_leaves(void **state) {
    Fixture *f = *state;
    SDL_Joystick *first = plug(f), *second = plug(f);
    tilt(f, first, SDL_CONTROLLER_AXIS_LEFTX, FULL);
    assert_string_equal(tap(f, second, SDL_CONTROLLER_BUTTON_BACK).commands, "addplayer");
    tilt(f, second, SDL_CONTROLLER_AXIS_LEFTY, FULL); // Before the viewport has appeared.
    f->last_frame.split = true;
    const PlatformInput input = tap(f, second, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER);
    assert_int_equal(test_held(&input.first)->move, move_of_angle(0));
    assert_int_equal(test_held(&input.first)->colour, 0);
    assert_int_equal(test_held(&input.second)->move, move_of_angle(QUARTER_TURN));
    assert_int_equal(test_held(&input.second)->colour, 1);

    tap(f, second, SDL_CONTROLLER_BUTTON_BACK);
    hold(f, first, SDL_CONTROLLER_BUTTON_BACK, true);
    f->now_us += SECONDS(2);
    assert_string_equal(poll_input(f).commands, "");
    hold(f, second, SDL_CONTROLLER_BUTTON_BACK, true);
    f->now_us += SECONDS(1);
    assert_string_equal(poll_input(f).commands, "removeplayer");
    assert_string_equal(poll_input(f).commands, "");
}

static void an_unplugged_pad_lets_go_and_the_next_takes_over(void **state) {
    Fixture *f = *state;
    SDL_Joystick *first = plug(f);
    tap(f, first, SDL_CONTROLLER_BUTTON_A);
    f->last_frame.split = true;
    for (int round = 0; round < 2; round++) {
        assert_int_equal(pads_use(&f->controls.pads, 1), PAD_WANTED);
        assert_true(presses_of(tap(f, first, SDL_CONTROLLER_BUTTON_A).first).dash);
        SDL_Joystick *second = plug(f);
        PlatformInput input = tilt(f, second, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, FULL);
        assert_true(test_held(&input.second)->fire && !test_held(&input.first)->fire);
        input = unplug_newest(f);
        assert_false(test_held(&input.second)->fire);
        assert_string_equal(input.commands, "");
    }
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(sticks_move_and_aim_outside_their_dead_zones),
        TEST(a_trigger_taps_once_and_never_from_a_stall),
        TEST(back_joins_and_holding_it_leaves),
        TEST(an_unplugged_pad_lets_go_and_the_next_takes_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
