// Every key and menu item that leaves a shared match asks first.
#include "client/view/input/controls.h"
#include "shared/base/text.h"
#include "tests/game/view.h"
#include "tests/support/testing.h"

typedef struct {
    Settings settings;
    Overlay overlay;
    Controls controls;
    PlatformInput input;
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    settings_init(&f->settings);
    settings_set_game(&f->settings, &test_game);
    f->overlay = overlay_create(&f->settings);
    f->controls.overlay = &f->overlay;
    return SDL_Init(SDL_INIT_EVENTS);
}

static int tear_down(void **state) {
    SDL_Quit();
    memory_free(*state);
    return 0;
}

// Taps the keys, which are SDL's names with commas between. Returns what the menus chose.
static const char *tap(Fixture *f, const char *keys) {
    Path list = path_format("%s", keys);
    for (char *rest = list.text, *name; (name = text_next_item(&rest));) {
        const SDL_Keysym keysym = {.scancode = SDL_GetScancodeFromName(name)};
        SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = keysym}});
        SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYUP, .keysym = keysym}});
    }
    controls_poll(&f->controls, &f->settings,
                  &(LastFrame){.view = &test_view, .next_map = {"garden"}}, false, 0, &f->input);
    return f->input.frontend.chosen;
}

static void each_way_out_of_a_shared_match_asks_first(void **state) {
    Fixture *f = *state;
    const struct {
        const char *keys, *command;
        MenuPlace asked_from;
    } ways[] = {{"F10, F10", "open garden\n", MENU_CLOSED},
                {"Escape, Up, Up, Return", "disconnect\n", MENU_MATCH},
                {"Escape, Up, Return", "quit\n", MENU_MATCH}};
    const char *const refusals[] = {"Return", "Escape"};
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        for (size_t i = 0; i < COUNT_OF(refusals); i++) {
            assert_string_equal(tap(f, ways[way].keys), "");
            assert_string_equal(f->input.commands, "");
            assert_string_equal(tap(f, refusals[i]), "");
            assert_int_equal(f->overlay.menu.place, ways[way].asked_from);
            menu_go(&f->overlay.menu, MENU_CLOSED);
        }
        tap(f, ways[way].keys);
        assert_string_equal(tap(f, "Down, Return"), ways[way].command);
        assert_false(overlay_is_open(&f->overlay));
    }
}

static void a_game_that_nobody_can_join_is_left_at_once(void **state) {
    Fixture *f = *state;
    f->overlay.menu.lobby.alone = true;
    tap(f, "F10");
    assert_string_equal(f->input.commands, "open garden");
    assert_string_equal(tap(f, "Escape, Up, Up, Return"), "disconnect\n");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_way_out_of_a_shared_match_asks_first),
        TEST(a_game_that_nobody_can_join_is_left_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
