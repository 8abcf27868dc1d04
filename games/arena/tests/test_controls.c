// The arena's choice of weapon, and its entries in the menu.
#include "client/view/input/controls.h"
#include "games/arena/view/view.h"
#include "tests/support/sdl_events.h"
#include "tests/support/testing.h"

typedef struct {
    Settings settings;
    Controls controls;
    ArenaViewport memory;
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    settings_init(&f->settings);
    settings_set_game(&f->settings, &arena_game);
    return SDL_Init(SDL_INIT_EVENTS);
}

static int tear_down(void **state) {
    SDL_Quit();
    memory_free(*state);
    return 0;
}

static ArenaInput held_of(PlayerInput input) { return *(const ArenaInput *)&input.held; }

static void tap_key(SDL_Scancode key) {
    SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYDOWN, .state = SDL_PRESSED, .keysym.scancode = key}});
    SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYUP, .keysym.scancode = key}});
}

static PlatformInput poll_input(Fixture *f) {
    PlatformInput input;
    controls_poll(&f->controls, &f->settings,
                  &(LastFrame){.view = &arena_view, .memories = {&f->memory}}, false, 0, &input);
    return input;
}

static void the_wheel_passes_over_empty_weapons(void **state) {
    Fixture *f = *state;
    f->memory.choice.pawn.ammo[WEAPON_ROCKET] = 1;
    push_event_unchanged((SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -1}});
    assert_int_equal(held_of(poll_input(f).first).weapon, WEAPON_ROCKET);
}

static void a_weapon_just_found_is_asked_for_until_another_is_chosen(void **state) {
    Fixture *f = *state;
    f->memory.choice.pawn.weapon = f->memory.choice.pawn.found_weapon = WEAPON_ROCKET;
    assert_int_equal(held_of(poll_input(f).first).weapon, WEAPON_ROCKET);
    tap_key(SDL_SCANCODE_1);
    assert_int_equal(held_of(poll_input(f).first).weapon, WEAPON_PULSE);
}

static void the_wave_mode_starts_on_its_own_map(void **state) {
    Fixture *f = *state;
    Overlay overlay = overlay_create(&f->settings);
    f->controls.overlay = &overlay;
    menu_go(&overlay.menu, MENU_PLAY);
    const SDL_Scancode keys[] = {SDL_SCANCODE_DOWN, SDL_SCANCODE_DOWN, SDL_SCANCODE_LEFT,
                                 SDL_SCANCODE_UP,   SDL_SCANCODE_UP,   SDL_SCANCODE_RETURN};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        tap_key(keys[i]);
    const PlatformInput input = poll_input(f);
    assert_string_equal(input.frontend.chosen, "open absolute outpost?bots=5\n");
}

static void the_menu_names_a_game_that_the_settings_do_not_choose(void **state) {
    Fixture *f = *state;
    Overlay overlay = overlay_create(&f->settings);
    f->controls.overlay = &overlay;
    overlay.menu.screen = SCREEN_LEFT;
    menu_go(&overlay.menu, MENU_PLAY);
    const SDL_Scancode keys[] = {SDL_SCANCODE_DOWN, SDL_SCANCODE_LEFT, SDL_SCANCODE_UP,
                                 SDL_SCANCODE_RETURN};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        tap_key(keys[i]);
    const PlatformInput input = poll_input(f);
    assert_string_equal(input.frontend.chosen, "open absolute lobby?game=test?bots=5\n");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_wheel_passes_over_empty_weapons),
        TEST(a_weapon_just_found_is_asked_for_until_another_is_chosen),
        TEST(the_wave_mode_starts_on_its_own_map),
        TEST(the_menu_names_a_game_that_the_settings_do_not_choose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
