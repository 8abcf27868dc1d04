// The real client in a real window, on a desktop of its own, played with real keys.
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "tests/support/x_display.h"

enum { PATIENCE_SECONDS = 30, POLL_US = 10000, POLLS_MAX = PATIENCE_SECONDS * 100 };
enum { REST_TICKS = 20, STALL_TICKS = 45, RESTS_MAX = 60 };

// So wide and so empty that only the keys move a player, and no wall stops it.
static const char FIELD[] =
    "<map orientation='orthogonal' width='1024' height='64' tilewidth='32' tileheight='32'>"
    "<objectgroup><object type='splayer' x='16400' y='1040'><point/></object>"
    "<object type='splayer' x='16400' y='400'><point/></object></objectgroup></map>";

typedef struct {
    Scratch scratch;
    XDisplay x;
    Path admin_setting; // For the server and every client.
    Process *server, *ann, *bob;
} Desktop;

typedef struct {
    int64_t x, y;
} Place;

#define XDOTOOL(desktop, ...)                                                                      \
    assert_true(x_display_run(&(desktop)->x, ARGS("xdotool", __VA_ARGS__)))

static void pause_or_give_up(int polls, const char *awaited) {
    if (polls == POLLS_MAX) fail_msg("gave up waiting for %s", awaited);
    usleep(POLL_US);
}

static int set_up(void **state) {
    Desktop *desktop = *state = NEW(Desktop, 1);
    desktop->scratch = scratch_create();
    unsetenv("SDL_VIDEODRIVER");
    // For the programs that we start: D-Bus and Mesa leak at exit. test_view_* check our memory.
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    x_display_start(&desktop->x, &desktop->scratch, "1400x600");
    const Path map = scratch_write(&desktop->scratch, "field.tmx", FIELD);
    const Path secret = scratch_write(&desktop->scratch, "secret", "open sesame, at length\n");
    desktop->admin_setting = path_format("run.admin_file=%s", secret.text);
    desktop->server = process_start_server(
        &desktop->scratch, ARGS(map.text, "--bots", "0", "--set", desktop->admin_setting.text));
    return 0;
}

static int tear_down(void **state) {
    Desktop *desktop = *state;
    Process *const processes[] = {desktop->ann, desktop->bob, desktop->server};
    for (size_t i = 0; i < COUNT_OF(processes); i++)
        if (processes[i]) process_destroy(processes[i]);
    x_display_stop(&desktop->x);
    scratch_destroy(&desktop->scratch);
    memory_free(desktop);
    return 0;
}

static void activate(const Desktop *desktop, const char *name) {
    const Path title = path_format("^Tickwarp - %s$", name);
    XDOTOOL(desktop, "search", "--name", title.text, "windowactivate", "--sync");
}

// Returns once the player has control and the window has the focus.
static Process *join(const Desktop *desktop, const char *name, const char *stall_on) {
    Process *client = process_start(
        &desktop->scratch, (ProcessDesc){.home = name, .display = desktop->x.name}, "tickwarp",
        ARGS(desktop->server->address, "--name", name, "--stall-on", stall_on, "--catch-up-speed",
             "8", "--set", "window.width=620", "--set", "window.height=400", "--set",
             desktop->admin_setting.text));
    process_await(client, "joined", 0);
    activate(desktop, name);
    return client;
}

static void await_output(Process *process, const char *text) {
    for (int polls = 0; !strstr(process_output(process), text); polls++)
        pause_or_give_up(polls, text);
}

// Where the server has Ann, once that many more of its ticks have passed.
static Place place_after(const Desktop *desktop, int64_t ticks) {
    const json_t *status = process_status(desktop->server);
    const int64_t until_tick = field_integer(status, "tick") + ticks;
    for (int polls = 0; field_integer(status, "tick") < until_tick; polls++) {
        pause_or_give_up(polls, "the server to tick");
        status = process_status(desktop->server);
    }
    const json_t *ann = status_player(status, "ann");
    return (Place){field_integer(ann, "x"), field_integer(ann, "y")};
}

static bool is_same(Place a, Place b) { return a.x == b.x && a.y == b.y; }

static Place await_rest(const Desktop *desktop) {
    Place place = place_after(desktop, 0);
    for (int rests = 0; rests < RESTS_MAX; rests++) {
        const Place before = place;
        place = place_after(desktop, REST_TICKS);
        if (is_same(place, before)) return place;
    }
    fail_msg("the player never stopped");
    return place;
}

static Place await_move(const Desktop *desktop, Place from) {
    Place place;
    for (int polls = 0; is_same(place = place_after(desktop, 0), from); polls++)
        pause_or_give_up(polls, "the player to move");
    return place;
}

static size_t catch_ups_so_far(Process *client) {
    return events_count(process_events(client), "catch_up");
}

static void keys_move_the_player_and_escape_leaves(void **state) {
    Desktop *desktop = *state;
    desktop->ann = join(desktop, "ann", "never");
    const Place start = place_after(desktop, 0);
    XDOTOOL(desktop, "keydown", "d");
    await_move(desktop, start);
    XDOTOOL(desktop, "keyup", "d");
    const Place right = await_rest(desktop);
    assert_true(right.x > start.x && right.y == start.y);

    XDOTOOL(desktop, "getactivewindow", "windowsize", "--sync", "900", "500");
    XDOTOOL(desktop, "key", "Up");
    await_move(desktop, right);
    assert_true(await_rest(desktop).y < right.y);

    // Quit is the menu's last item, and Leave is the second of the confirmation.
    XDOTOOL(desktop, "key", "Escape", "Up", "Return", "Down", "Return");
    assert_int_equal(process_wait(desktop->ann), 0);
    process_await(desktop->server, "player name=ann change=left", 0);
}

static void f9_stalls_and_keys_typed_meanwhile_do_nothing(void **state) {
    Desktop *desktop = *state;
    Process *ann = desktop->ann = join(desktop, "ann", "never");
    const Place start = place_after(desktop, 0);
    const size_t before = catch_ups_so_far(ann);
    XDOTOOL(desktop, "key", "F9");
    await_output(ann, "Stalled for");
    XDOTOOL(desktop, "key", "d", "space", "F6", "F9", "Escape");

    const json_t *catch_up = process_await(ann, "catch_up", before);
    assert_string_equal(field_text(catch_up, "method"), "fast-forward");
    assert_true(field_integer(catch_up, "behind_ticks") > 200);
    assert_true(field_integer(catch_up, "frames_drawn") > 1);
    assert_true(is_same(place_after(desktop, REST_TICKS), start));
    process_status(ann);
    const char *first = strstr(process_output(ann), "Stalled for");
    assert_true(first && !strstr(first + 1, "Stalled for"));
}

static void t_opens_a_line_of_chat_that_is_never_a_command(void **state) {
    Desktop *desktop = *state;
    desktop->ann = join(desktop, "ann", "never");
    const Place start = await_rest(desktop);
    XDOTOOL(desktop, "key", "t");
    place_after(desktop, REST_TICKS);
    XDOTOOL(desktop, "type", "wasd; quit");
    XDOTOOL(desktop, "key", "Return");
    assert_string_equal(field_text(process_await(desktop->ann, "chat name=ann", 0), "text"),
                        "wasd; quit");
    assert_true(is_same(await_rest(desktop), start));
}

static void f6_changes_the_mode(void **state) {
    Desktop *desktop = *state;
    Process *ann = desktop->ann = join(desktop, "ann", "never");
    // Keys arrive in order, so once the player moves, F6 has been heard.
    const Place start = place_after(desktop, 0);
    XDOTOOL(desktop, "key", "F6", "d");
    await_move(desktop, start);
    process_type(ann, "stall 750ms");
    process_await(ann, "catch_up method=instant", 0);
}

static void held_keys_go_neutral_when_focus_is_lost(void **state) {
    Desktop *desktop = *state;
    desktop->bob = join(desktop, "bob", "never");
    desktop->ann = join(desktop, "ann", "minimise");
    const Place start = await_rest(desktop);
    XDOTOOL(desktop, "keydown", "d");
    await_move(desktop, start);
    activate(desktop, "bob");
    await_rest(desktop);
    assert_null(strstr(process_output(desktop->ann), "Stalled"));
}

// The window has just been put away: it must stall until it is back, and then catch up.
static void bring_back(const Desktop *desktop) {
    await_output(desktop->ann, "Stalled until the window is back");
    const size_t before = catch_ups_so_far(desktop->ann);
    const Place start = place_after(desktop, STALL_TICKS);
    assert_int_equal(catch_ups_so_far(desktop->ann), before);
    activate(desktop, "ann");
    assert_true(field_integer(process_await(desktop->ann, "catch_up", before), "behind_ticks") >=
                STALL_TICKS - 1);
    XDOTOOL(desktop, "keydown", "a");
    assert_true(await_move(desktop, start).x < start.x);
}

static void losing_focus_stalls_when_asked_to(void **state) {
    Desktop *desktop = *state;
    desktop->bob = join(desktop, "bob", "never");
    desktop->ann = join(desktop, "ann", "focus");
    await_rest(desktop);
    activate(desktop, "bob");
    bring_back(desktop);
}

static void minimising_stalls(void **state) {
    Desktop *desktop = *state;
    desktop->ann = join(desktop, "ann", "minimise");
    XDOTOOL(desktop, "getactivewindow", "windowminimize");
    bring_back(desktop);
}

static void each_kind_of_travel_has_a_key(void **state) {
    Desktop *desktop = *state;
    Process *ann = desktop->ann = join(desktop, "ann", "never");
    const struct {
        const char *key, *arrival;
    } trips[] = {{"F2", "map map=lobby how=seamless"},
                 {"F5", "map map=garden how=commit"},
                 {"F1", "map map=plaza how=travel"}};
    for (size_t i = 0; i < COUNT_OF(trips); i++) {
        XDOTOOL(desktop, "key", trips[i].key);
        process_await(desktop->server, trips[i].arrival, 0);
        process_await(ann, trips[i].arrival, 0);
    }
    process_await(ann, "joined", 1);
    await_rest(desktop); // F10 goes by the map that has been drawn.
    XDOTOOL(desktop, "key", "F10", "Down", "Return");
    process_await(desktop->server, "player name=ann change=left", 0);
    process_await(ann, "joined", 2);
    assert_string_equal(field_text(process_status(ann), "map"), "lobby");
}

static void with_no_url_enter_leads_through_the_menu_to_a_match(void **state) {
    Desktop *desktop = *state;
    Process *ann = desktop->ann = process_start(
        &desktop->scratch, (ProcessDesc){.display = desktop->x.name}, "tickwarp",
        ARGS("--name", "ann", "--set", "window.width=620", "--set", "window.height=400"));
    process_type(ann, "help");
    process_await_output(ann, "list the commands");
    activate(desktop, "ann");
    // A key counts only once the menu has been drawn.
    for (int polls = 0; events_count(process_events(ann), "handshake") == 0; polls++) {
        XDOTOOL(desktop, "key", "Return");
        pause_or_give_up(polls, "the menu to start a match");
    }
    process_await(ann, "joined", 0);
    assert_string_equal(field_text(process_status(ann), "map"), "lobby");
}

static void with_no_display_it_suggests_headless(void **state) {
    Desktop *desktop = *state;
    setenv("XDG_RUNTIME_DIR", desktop->scratch.folder.text, 1); // Where Wayland would be found.
    desktop->ann = process_start(&desktop->scratch, (ProcessDesc){0}, "tickwarp",
                                 ARGS(desktop->server->address));
    assert_int_equal(process_wait(desktop->ann), 1);
    assert_non_null(strstr(process_output(desktop->ann), "--headless"));
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(keys_move_the_player_and_escape_leaves),
        TEST(f9_stalls_and_keys_typed_meanwhile_do_nothing),
        TEST(t_opens_a_line_of_chat_that_is_never_a_command),
        TEST(f6_changes_the_mode),
        TEST(held_keys_go_neutral_when_focus_is_lost),
        TEST(losing_focus_stalls_when_asked_to),
        TEST(minimising_stalls),
        TEST(each_kind_of_travel_has_a_key),
        TEST(with_no_url_enter_leads_through_the_menu_to_a_match),
        TEST(with_no_display_it_suggests_headless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
