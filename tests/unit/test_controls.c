// From SDL's events to a player's input and console commands.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "client/view/input/controls.h"
#include "tests/game/view.h"
#include "tests/support/sdl_events.h"

enum { PLAYER_X = 300, PLAYER_Y = 200 };

typedef struct {
    Settings settings;
    Controls controls;
    LastFrame last_frame;
    int64_t now_us;
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    settings_init(&f->settings);
    settings_set_game(&f->settings, &test_game);
    f->last_frame.view = &test_view;
    f->last_frame.player_px = (Point){PLAYER_X, PLAYER_Y};
    return SDL_Init(SDL_INIT_EVENTS);
}

static int tear_down(void **state) {
    SDL_Quit();
    memory_free(*state);
    return 0;
}

static void send_key(SDL_Scancode key, bool down) {
    SDL_PushEvent(&(SDL_Event){
        .key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .state = down, .keysym.scancode = key}});
}

static void tap_key(SDL_Scancode key) {
    send_key(key, true);
    send_key(key, false);
}

static void send_left_button(bool down) {
    SDL_PushEvent(&(SDL_Event){.button = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                          .button = SDL_BUTTON_LEFT,
                                          .state = down,
                                          .x = PLAYER_X,
                                          .y = PLAYER_Y + 50}});
}

static void send_window(SDL_WindowEventID change) {
    SDL_PushEvent(&(SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = (uint8_t)change}});
}

static PlatformInput poll_input(Fixture *f, bool stale) {
    PlatformInput input = {0};
    controls_poll(&f->controls, &f->settings, &f->last_frame, stale, f->now_us, &input);
    f->now_us += 10 * MILLISECOND_US;
    return input;
}

static void a_tap_between_polls_counts_once(void **state) {
    Fixture *f = *state;
    tap_key(SDL_SCANCODE_SPACE);
    send_left_button(true);
    send_left_button(false);
    PlatformInput input = poll_input(f, false);
    assert_true(test_presses(&input.first)->dash && test_presses(&input.first)->fire &&
                !test_held(&input.first)->fire);
    assert_int_equal(test_held(&input.first)->aim, AIM_STEPS / 4);
    const PlatformInput next = poll_input(f, false);
    assert_false(test_presses(&next.first)->dash || test_presses(&next.first)->fire);
}

static void a_tapped_move_lasts_until_a_tick_has_been_due(void **state) {
    Fixture *f = *state;
    tap_key(SDL_SCANCODE_A);
    while (f->now_us <= 20 * MILLISECOND_US)
        assert_int_equal(held_of(poll_input(f, false).first).move, 1 + MOVE_DIRECTIONS / 2);
    assert_int_equal(held_of(poll_input(f, false).first).move, 0);
}

static void losing_focus_lets_go_of_everything(void **state) {
    Fixture *f = *state;
    send_window(SDL_WINDOWEVENT_HIDDEN);
    send_key(SDL_SCANCODE_W, true);
    send_key(SDL_SCANCODE_RIGHT, true);
    send_left_button(true);
    PlatformInput input = poll_input(f, false);
    assert_true(input.focused && !input.minimised && test_held(&input.first)->fire);
    assert_int_equal(test_held(&input.first)->move, 1 + MOVE_DIRECTIONS * 7 / 8);
    send_window(SDL_WINDOWEVENT_FOCUS_LOST);
    const PlatformInput next = poll_input(f, false);
    assert_false(next.focused || test_held(&next.first)->fire || test_held(&next.first)->move);
}

static void stale_presses_do_nothing(void **state) {
    Fixture *f = *state;
    send_key(SDL_SCANCODE_W, true);
    poll_input(f, false);
    send_key(SDL_SCANCODE_W, false);
    const SDL_Scancode keys[] = {SDL_SCANCODE_F9, SDL_SCANCODE_SPACE, SDL_SCANCODE_2,
                                 SDL_SCANCODE_ESCAPE};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        tap_key(keys[i]);
    send_key(SDL_SCANCODE_D, true);
    const PlatformInput input = poll_input(f, true);
    assert_false(test_presses(&input.first)->dash || input.escape_tapped ||
                 test_held(&input.first)->colour || input.commands[0]);
    assert_int_equal(test_held(&input.first)->move, 1); // D really is down.
}

static void function_keys_become_commands(void **state) {
    Fixture *f = *state;
    f->settings.client.catch_up = CATCH_UP_INSTANT;
    tap_key(SDL_SCANCODE_F6);
    tap_key(SDL_SCANCODE_F6);
    tap_key(SDL_SCANCODE_F9);
    PlatformInput input = poll_input(f, false);
    assert_string_equal(input.commands,
                        "set client.catch_up skip; set client.catch_up fast-forward; stall 5s");

    const struct {
        double from;
        SDL_Scancode key;
        const char *to;
    } steps[] = {{0, SDL_SCANCODE_F7, "32"},    {0, SDL_SCANCODE_F8, "auto"},
                 {32, SDL_SCANCODE_F8, "auto"}, {4, SDL_SCANCODE_F8, "8"},
                 {5, SDL_SCANCODE_F7, "4"},     {2, SDL_SCANCODE_F7, "2"}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        f->settings.client.catch_up_speed = steps[i].from;
        tap_key(steps[i].key);
        input = poll_input(f, false);
        assert_string_equal(input.commands + strlen("set client.catch_up_speed "), steps[i].to);
    }
}

static void travel_keys_become_commands(void **state) {
    Fixture *f = *state;
    f->last_frame.next_map = map_list_step(test_game.maps, "lobby", 1);
    const SDL_Scancode keys[] = {SDL_SCANCODE_F1, SDL_SCANCODE_F2, SDL_SCANCODE_F5,
                                 SDL_SCANCODE_F10};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        tap_key(keys[i]);
    const PlatformInput input = poll_input(f, false);
    assert_string_equal(input.commands,
                        "admin servertravel; admin seamlesstravel; "
                        "admin preparemapchange; wait 1s; admin commitmapchange; open garden");
    assert_string_equal(map_list_step(test_game.maps, "plaza", 1).text, "lobby");
    assert_string_equal(map_list_step(test_game.maps, "cave", 1).text, "lobby");
}

static void escape_is_reported_and_does_not_close(void **state) {
    Fixture *f = *state;
    tap_key(SDL_SCANCODE_ESCAPE);
    const PlatformInput input = poll_input(f, false);
    assert_true(input.escape_tapped && !input.closed);
}

static void keys_follow_the_settings(void **state) {
    Fixture *f = *state;
    Error error;
    assert_false(settings_assign(&f->settings, PROGRAM_CLIENT, true, "keys.dash=Q, Hyper", &error));
    assert_non_null(strstr(error.text, "'Hyper' is not a key"));
    assert_true(settings_assign(&f->settings, PROGRAM_CLIENT, true, "keys.dash=q, pad0", &error));
    tap_key(SDL_SCANCODE_SPACE);
    assert_false(presses_of(poll_input(f, false).first).dash);
    tap_key(SDL_SCANCODE_KP_0);
    assert_true(presses_of(poll_input(f, false).first).dash);
    assert_string_equal(button_name(SDL_SCANCODE_NONUSBACKSLASH), "IsoBackslash");
}

static void every_press_between_two_polls_counts(void **state) {
    Fixture *f = *state;
    for (int i = 0; i < 3; i++)
        tap_key(SDL_SCANCODE_SPACE);
    send_left_button(true);
    send_left_button(false);
    send_left_button(true);
    tap_key(SDL_SCANCODE_2);
    push_event_unchanged((SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -1}});
    const PlayerInput input = poll_input(f, false).first;
    assert_int_equal(input.presses.bytes[offsetof(TestInput, dash)], 3);
    assert_int_equal(input.presses.bytes[offsetof(TestInput, fire)], 2);
    assert_true(held_of(input).fire && !held_of(input).dash);
    assert_int_equal(held_of(poll_input(f, false).first).colour, 2);
}

static void an_action_set_to_default_has_its_games_keys(void **state) {
    Fixture *f = *state;
    assert_true(
        settings_assign(&f->settings, PROGRAM_CLIENT, true, "keys.dash=default", &(Error){0}));
    const Action other_games = {"dash", "Dash", .keys = "Q"};
    assert_int_equal(settings_binding(&f->settings, &other_games).buttons[0], SDL_SCANCODE_Q);
    tap_key(SDL_SCANCODE_SPACE);
    assert_true(presses_of(poll_input(f, false).first).dash);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_tap_between_polls_counts_once),
        TEST(a_tapped_move_lasts_until_a_tick_has_been_due),
        TEST(losing_focus_lets_go_of_everything),
        TEST(stale_presses_do_nothing),
        TEST(keys_follow_the_settings),
        TEST(function_keys_become_commands),
        TEST(travel_keys_become_commands),
        TEST(escape_is_reported_and_does_not_close),
        TEST(every_press_between_two_polls_counts),
        TEST(an_action_set_to_default_has_its_games_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
