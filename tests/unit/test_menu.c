// The menus and the console, from SDL's events to the commands that they give.
#include "client/view/display.h"
#include "client/view/hud/hint.h"
#include "client/view/menu/completion.h"
#include "shared/base/text.h"
#include "tests/game/view.h"
#include "tests/support/sdl_events.h"
#include "tests/support/testing.h"

typedef struct {
    Settings settings;
    Overlay overlay;
    Controls controls;
    Scene scene;
    PlatformInput input;
    SDL_Surface *surface;
    SDL_Renderer *renderer;
    Display *display;
} Fixture;

static void show(Fixture *f, Screen screen) {
    f->scene.screen = screen;
    display_draw(f->display, &f->scene, &f->controls);
}

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    settings_init(&f->settings);
    settings_set_game(&f->settings, &test_game);
    f->overlay = overlay_create(&f->settings);
    f->controls.overlay = &f->overlay;
    f->scene = (Scene){.settings = &f->settings, .screen_detail = "", .notice = ""};
    assert_int_equal(SDL_Init(SDL_INIT_EVENTS), 0);
    f->surface = SDL_CreateRGBSurfaceWithFormat(0, 620, 400, 32, SDL_PIXELFORMAT_RGB888);
    f->renderer = SDL_CreateSoftwareRenderer(f->surface);
    f->display = display_create(f->renderer, &(Error){0});
    assert_non_null(f->display);
    show(f, SCREEN_LEFT);
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    display_destroy(f->display);
    SDL_DestroyRenderer(f->renderer);
    SDL_FreeSurface(f->surface);
    SDL_Quit();
    memory_free(f);
    return 0;
}

// One pass. Returns what the menus chose in it.
static const char *pass(Fixture *f) {
    controls_poll(&f->controls, &f->settings, &(LastFrame){.view = &test_view}, false, 0,
                  &f->input);
    show(f, f->scene.screen);
    return f->input.frontend.chosen;
}

static void send_key(SDL_Scancode code, SDL_Keycode key, uint16_t modifiers) {
    const SDL_Keysym keysym = {.scancode = code, .sym = key, .mod = modifiers};
    SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = keysym}});
    SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYUP, .keysym = keysym}});
}

#define KEY(name) send_key(SDL_SCANCODE_##name, SDLK_##name, KMOD_NONE)

static void type(const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    assert_true(text_copy(event.text.text, sizeof event.text.text, text));
    push_event_unchanged(event);
}

static void press_pad(SDL_GameControllerButton button) {
    SDL_PushEvent(&(SDL_Event){.cbutton = {SDL_CONTROLLERBUTTONDOWN, .button = (uint8_t)button}});
}

static void tilt_down(int16_t value) {
    SDL_PushEvent(&(SDL_Event){
        .caxis = {SDL_CONTROLLERAXISMOTION, .axis = SDL_CONTROLLER_AXIS_LEFTY, .value = value}});
}

static const char *click_first_item(Fixture *f) {
    const Menu *menu = &f->overlay.menu;
    const int32_t y_px = (int32_t)((menu->layout.items_top + 10) * menu->px_per_point);
    SDL_PushEvent(&(SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT,
                                          .state = SDL_PRESSED, .x = 310, .y = y_px}});
    return pass(f);
}

static void the_first_item_opens_the_lab(void **state) {
    assert_string_equal(click_first_item(*state), "set client.lab=on\n");
}

static void enter_and_a_click_start_a_match(void **state) {
    Fixture *f = *state;
    KEY(RETURN);
    assert_string_equal(pass(f), "");
    assert_string_equal(click_first_item(f), "open absolute lobby?bots=5\n");
    assert_false(test_presses(&f->input.first)->fire || test_held(&f->input.first)->fire);
    show(f, SCREEN_CONNECTING);
    assert_false(overlay_is_open(&f->overlay));
}

static void a_gamepad_hosts(void **state) {
    Fixture *f = *state;
    const int16_t tilts[] = {25000, 30000, 0, 25000}; // Two pushes.
    for (size_t i = 0; i < COUNT_OF(tilts); i++)
        tilt_down(tilts[i]);
    press_pad(SDL_CONTROLLER_BUTTON_A);
    if (game_view_count() > 1) press_pad(SDL_CONTROLLER_BUTTON_DPAD_DOWN); // Past the game.
    for (int choice = 0; choice < 4; choice++) {
        press_pad(SDL_CONTROLLER_BUTTON_DPAD_DOWN);
        press_pad(choice == 1 ? SDL_CONTROLLER_BUTTON_DPAD_RIGHT : SDL_CONTROLLER_BUTTON_DPAD_LEFT);
    }
    press_pad(SDL_CONTROLLER_BUTTON_DPAD_DOWN);
    press_pad(SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
    assert_string_equal(pass(f), "keep host.web=on\n");
    for (int item = 0; item < 3; item++) // Past the password and Back.
        press_pad(SDL_CONTROLLER_BUTTON_DPAD_DOWN);
    press_pad(SDL_CONTROLLER_BUTTON_A);
    assert_string_equal(pass(f), "open absolute plaza?bots=4?skill=hard?mode=teams?listen\n");
}

static void a_server_is_joined_by_address_or_from_the_list(void **state) {
    Fixture *f = *state;
    f->scene.lobby.recents = (RecentList){1, {{.address = "near:7777"}}};
    KEY(DOWN), KEY(RETURN);
    assert_string_equal(pass(f), "servers\n");
    type("near:x"), KEY(RETURN);
    assert_string_equal(pass(f), "");
    assert_non_null(strstr(f->overlay.menu.complaint.text, "port"));
    KEY(BACKSPACE), type("9 "), KEY(RETURN);
    assert_string_equal(pass(f), "open absolute tickwarp://near:9\n");
    KEY(DOWN), KEY(DOWN), KEY(RETURN);
    assert_string_equal(pass(f), "open absolute near:7777\n");

    f->scene.lobby.lan = (LanList){1, {{.address = {"192.0.2.1:9"}}}};
    pass(f);
    KEY(RETURN);
    assert_string_equal(pass(f), "open absolute 192.0.2.1:9\n");
    assert_true(f->input.frontend.browsing);
    KEY(ESCAPE);
    pass(f);
    assert_false(f->input.frontend.browsing);
}

static void a_row_of_the_invitation_copies_its_text(void **state) {
    Fixture *f = *state;
    SDL_setenv("SDL_VIDEODRIVER", "dummy", true); // The clipboard belongs to the video driver.
    assert_int_equal(SDL_InitSubSystem(SDL_INIT_VIDEO), 0);
    f->scene.lobby.web_link = (AddressText){"http://192.0.2.1:7777/"};
    pass(f);
    menu_go(&f->overlay.menu, MENU_INVITE);
    KEY(RETURN);
    assert_string_equal(pass(f), "");
    char *copied = SDL_GetClipboardText();
    assert_string_equal(copied, "http://192.0.2.1:7777/");
    SDL_free(copied);
}

static void a_hosted_game_takes_any_password(void **state) {
    Fixture *f = *state;
    menu_go(&f->overlay.menu, MENU_HOST);
    KEY(UP), KEY(UP), type("a?b#c"), KEY(DOWN), KEY(DOWN), KEY(RETURN);
    assert_string_equal(pass(f), "");
    assert_string_equal(f->input.frontend.password_url, "lobby?bots=5?listen");
    assert_string_equal(f->input.frontend.password, "a?b#c");
}

static void the_first_run_asks_for_a_name_once(void **state) {
    Fixture *f = *state;
    f->settings.file = path_format("client.ini");
    f->overlay = overlay_create(&f->settings);
    show(f, SCREEN_LEFT);
    type(" Ann "), KEY(RETURN);
    assert_string_equal(pass(f), "keep client.name=Ann\n");
    show(f, SCREEN_NONE);
    show(f, SCREEN_LEFT);
    assert_int_equal(f->overlay.menu.place, MENU_MAIN);
    f->settings.in_file[settings_find("client.name", &(Error){0}) - SETTINGS] = true;
    assert_false(menu_create(&f->settings).wants_name);
}

static void a_changed_key_is_accepted_only_on_purpose(void **state) {
    Fixture *f = *state;
    show(f, SCREEN_NONE);
    f->scene.lobby.key_change = (KeyChange){1, "far:7777", {"new"}};
    show(f, SCREEN_NONE);
    KEY(RETURN);
    pass(f);
    assert_false(f->input.frontend.accepted_key.text[0] || overlay_is_open(&f->overlay));
    f->scene.lobby.key_change.serial++;
    show(f, SCREEN_FAILED);
    KEY(DOWN), KEY(DOWN), KEY(RETURN);
    pass(f);
    assert_string_equal(f->input.frontend.accepted_key.text, "new");
}

static void a_failure_offers_a_retry_a_way_back_or_a_password(void **state) {
    Fixture *f = *state;
    show(f, SCREEN_FAILED);
    KEY(RETURN), KEY(ESCAPE);
    assert_string_equal(pass(f), "reconnect\ndisconnect\n");
    show(f, SCREEN_CONNECTING);
    f->scene.lobby.wants_password = true;
    show(f, SCREEN_FAILED);
    type("a?b;c"), KEY(RETURN);
    assert_string_equal(pass(f), "");
    assert_string_equal(f->input.frontend.password, "a?b;c");
}

static void a_prompt_takes_the_keyboard_from_an_open_chat_box(void **state) {
    Fixture *f = *state;
    show(f, SCREEN_NONE);
    text_field_open(&f->controls.chat, "", TEXT_FIELD_SIZE);
    f->scene.lobby.wants_password = true;
    show(f, SCREEN_FAILED);
    pass(f);
    assert_false(f->controls.chat.open);
    assert_true(SDL_IsTextInputActive());
}

static void escape_cancels_a_trip_and_otherwise_opens_the_menu(void **state) {
    Fixture *f = *state;
    f->scene.lobby.travelling = true;
    show(f, SCREEN_CONNECTING);
    KEY(ESCAPE);
    pass(f);
    assert_true(f->input.escape_tapped && !overlay_is_open(&f->overlay));
    f->scene.lobby.travelling = false;
    show(f, SCREEN_NONE);
    KEY(ESCAPE), KEY(F9), KEY(UP), KEY(UP), KEY(RETURN), KEY(DOWN), KEY(RETURN);
    assert_string_equal(pass(f), "disconnect\n");
    assert_false(f->input.escape_tapped || test_held(&f->input.first)->move ||
                 f->input.commands[0]);
}

static void the_menu_pauses_a_game_that_is_the_players_alone(void **state) {
    Fixture *f = *state;
    show(f, SCREEN_NONE);
    KEY(ESCAPE);
    pass(f);
    assert_string_equal(f->input.frontend.typed, "");
    f->scene.lobby.alone = true;
    show(f, SCREEN_NONE);
    pass(f);
    assert_string_equal(f->input.frontend.typed, "admin pause on\n");
    KEY(RETURN);
    pass(f);
    assert_string_equal(f->input.frontend.typed, "admin pause off\n");
}

static void settings_and_keys_are_kept(void **state) {
    Fixture *f = *state;
    KEY(UP), KEY(UP), KEY(UP), KEY(RETURN), type("!"), KEY(DOWN), KEY(DOWN), KEY(RIGHT), KEY(F11);
    assert_string_equal(
        pass(f), "keep client.name=player!\nkeep client.volume=85\nkeep window.full_screen=on\n");
    KEY(UP), KEY(RETURN);
    if (game_view_count() > 1) KEY(DOWN); // Past the game.
    KEY(RETURN), KEY(SPACE);
    assert_string_equal(pass(f),
                        "keep keys.up=Space\nkeep keys.dash=MouseRight, LeftShift, RightShift\n");
    KEY(RETURN), KEY(ESCAPE);
    assert_string_equal(pass(f), "");
    assert_true(settings_assign(&f->settings, PROGRAM_CLIENT, true, "keys.fire=none", &(Error){0}));
    if (game_view_count() > 1) KEY(UP);
    KEY(UP), KEY(UP), KEY(RETURN);
    assert_string_equal(pass(f), "keep keys.fire=MouseLeft\n");
}

static void the_hint_turns_itself_off(void **state) {
    Fixture *f = *state;
    f->overlay.hint_shown_us = HINT_US;
    assert_string_equal(pass(f), "keep client.hint=off\n");
    assert_string_equal(pass(f), "");
}

static void the_console_completes_and_recalls(void **state) {
    Fixture *f = *state;
    send_key(SDL_SCANCODE_GRAVE, SDLK_BACKQUOTE, KMOD_NONE);
    type("ke"), KEY(TAB), type("window.m"), KEY(TAB), type("off"), KEY(RETURN);
    type("adm"), KEY(TAB), type("seam"), KEY(TAB), type("ga"), KEY(TAB), KEY(RETURN);
    KEY(UP), KEY(UP), KEY(UP), KEY(RETURN);
    pass(f);
    assert_string_equal(
        f->input.frontend.typed,
        "keep window.mouse_lock off\nadmin seamlesstravel garden\nkeep window.mouse_lock off\n");
    const Completion usage = complete_command("help; stall 2");
    assert_int_equal(usage.count, 1);
    assert_string_equal(usage.items[0].argument, "TIME");
    assert_int_equal(complete_command("kick").count, 0); // The server's.
}

static void a_field_edits_whole_characters(void **state) {
    (void)state;
    TextField field = {0};
    text_field_open(&field, "a\t한", sizeof "a?한글");
    SDL_Event event = {.edit = {SDL_TEXTEDITING, .text = "그"}};
    text_field_take(&field, &event);
    const SDL_Event enter = {.key = {SDL_KEYDOWN, .keysym.sym = SDLK_RETURN}};
    assert_int_equal(text_field_take(&field, &enter), FIELD_TAKEN); // The input method's.
    text_field_take(&field, &(SDL_Event){.text = {SDL_TEXTINPUT, .text = "글자"}});
    assert_string_equal(field.text, "a?한글");
    text_field_take(&field, &(SDL_Event){.key = {SDL_KEYDOWN, .keysym.sym = SDLK_LEFT}});
    text_field_take(&field, &(SDL_Event){.key = {SDL_KEYDOWN, .keysym.sym = SDLK_BACKSPACE}});
    assert_int_equal(text_field_take(&field, &enter), FIELD_ENTERED);
    assert_string_equal(field.text, "a?글");
    assert_int_equal(text_field_take(&field, &enter), FIELD_PASSED);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_first_item_opens_the_lab),
        TEST(enter_and_a_click_start_a_match),
        TEST(a_gamepad_hosts),
        TEST(a_server_is_joined_by_address_or_from_the_list),
        TEST(a_row_of_the_invitation_copies_its_text),
        TEST(a_hosted_game_takes_any_password),
        TEST(the_first_run_asks_for_a_name_once),
        TEST(a_changed_key_is_accepted_only_on_purpose),
        TEST(a_failure_offers_a_retry_a_way_back_or_a_password),
        TEST(a_prompt_takes_the_keyboard_from_an_open_chat_box),
        TEST(escape_cancels_a_trip_and_otherwise_opens_the_menu),
        TEST(the_menu_pauses_a_game_that_is_the_players_alone),
        TEST(settings_and_keys_are_kept),
        TEST(the_hint_turns_itself_off),
        TEST(the_console_completes_and_recalls),
        TEST(a_field_edits_whole_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
