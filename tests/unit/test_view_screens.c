// What covers the match: transition screens, the catch-up, notices and statistics.
#include <utf8proc.h>

#include "client/view/world/canvas.h"
#include "tests/support/testing.h"
#include "tests/support/view_fixture.h"

static void give_statistics(ViewFixture *f, Clock *clock, const Log *log) {
    f->settings.client.texture_budget_mb = 8;
    f->scene.stats = stats_create(PROGRAM_CLIENT, &f->settings, log, clock);
}

static SDL_Window *find_window(const char *title) {
    for (uint32_t id = 1; id < 100; id++) {
        SDL_Window *window = SDL_GetWindowFromID(id);
        if (window && strstr(SDL_GetWindowTitle(window), title)) return window;
    }
    return NULL;
}

static PlatformInput tell_window(ViewFixture *f, const char *title, uint8_t change) {
    SDL_PushEvent(
        &(SDL_Event){.window = {SDL_WINDOWEVENT, .windowID = SDL_GetWindowID(find_window(title)),
                                .event = change}});
    PlatformInput input;
    f->view->poll(f->view, false, &input);
    return input;
}

static void the_backlog_bar_shrinks(void **state) {
    ViewFixture *f = *state;
    const SDL_Rect through_bar = {20, 66, WIDTH - 40, 1};
    assert_int_equal(count_of(shoot(f), through_bar, COLOUR_WARP), 0);
    f->scene.catch_up = (CatchUpView){PHASE_CATCHING_UP, 300, 300, 4};
    const int full = count_of(shoot(f), through_bar, COLOUR_WARP);
    assert_true(full > 200);
    f->scene.catch_up.backlog_ticks = 100;
    assert_in_range(count_of(shoot(f), through_bar, COLOUR_WARP), full / 3 - 10, full / 3 + 10);
}

static void a_stalled_window_counts_the_ticks_that_pile_up(void **state) {
    ViewFixture *f = *state;
    const SDL_Rect through_bar = {20, 66, WIDTH - 40, 1};
    Trace trace = {0};
    Timeline *timeline = timeline_create(&trace);
    timeline_begin(timeline, 0, 1, 1);
    f->scene.timeline = timeline;
    f->scene.catch_up.phase = PHASE_STALLED;
    assert_int_equal(count_of(shoot(f), through_bar, COLOUR_WARP), 0);
    timeline_note_packet(timeline, SECOND_US, 30, 1 + TICKS_PER_SECOND);
    const int after_one = count_of(shoot(f), through_bar, COLOUR_WARP);
    assert_true(after_one > 40);
    timeline_note_packet(timeline, 2 * SECOND_US, 30, 1 + 2 * TICKS_PER_SECOND);
    assert_in_range(count_of(shoot(f), through_bar, COLOUR_WARP), 2 * after_one - 5,
                    2 * after_one + 5);
    timeline_destroy(timeline);
}

static void a_banner_moves_out_of_the_way_of_a_player(void **state) {
    (void)state;
    Ui ui = {.px_per_point = 2, .width = 1280, .height = 720, .player_count = 1};
    const Box banners[] = {{420, 48, 440, 44}, {420, 600, 440, 44}};
    for (size_t i = 0; i < COUNT_OF(banners); i++) {
        for (int y = 0; y < 720; y += 4) {
            ui.players_px[0] = (SDL_FPoint){1280, 2 * (float)y};
            const Box moved = ui_clear_of_players(&ui, banners[i]);
            assert_true((float)y + 30 < moved.y || (float)y - 30 > moved.y + moved.height);
            assert_true(moved.y >= 0 && moved.y + moved.height <= ui.height);
            ui.players_px[0].x = 200;
            assert_true(ui_clear_of_players(&ui, banners[i]).y == banners[i].y);
        }
    }
}

static void every_phase_screen_and_panel_shows(void **state) {
    ViewFixture *f = *state;
    shoot(f);
    for (Phase phase = PHASE_STALLED; phase <= PHASE_CATCHING_UP; phase++) {
        f->scene.catch_up.phase = phase;
        assert_true(changes_in(f, WHOLE) > 1000);
    }
    f->scene.notice = "5.0 s behind, caught up in 0.5 s";
    assert_true(changes_in(f, WHOLE) > 1000);
    for (unsigned group = STAT_PACING; group <= STAT_NET; group *= 2) {
        f->scene.stat_groups |= group;
        assert_true(changes_in(f, WHOLE) > 1000);
    }
    f->scene.world = f->scene.confirmed = NULL;
    for (Screen screen = SCREEN_PAUSED; screen < SCREEN_COUNT; screen++) {
        f->scene.screen = screen;
        assert_true(changes_in(f, WHOLE) > 300);
    }
}

static void each_graph_shows_and_the_view_reports_what_it_drew(void **state) {
    ViewFixture *f = *state;
    give_statistics(f, (Clock[]){clock_real()}, &(Log){0});
    AnimUsage *usage = f->scene.anim_usage = NEW(AnimUsage, 1);
    Portal portals[] = {{.url = "near", .x_cell = MIDDLE_CELL + 3, .y_cell = MIDDLE_CELL},
                        {.url = "far"}};
    f->level.portals = portals;
    f->level.portal_count = COUNT_OF(portals);
    const uint64_t mallocs = memory_calls().counts[ALLOCATOR_SDL][CALL_MALLOC];
    draw_for(f, 0);
    assert_true(memory_calls().counts[ALLOCATOR_SDL][CALL_MALLOC] > mallocs);
    assert_int_equal(usage->copies[PORTAL_ANIMATION], 1);
    assert_string_equal(usage->names[PORTAL_ANIMATION], "portal");
    assert_true(f->scene.stats->streaming.missing_chunks > 0);
    shoot(f);
    for (unsigned group = STAT_FPS; group <= STAT_STREAMING; group *= 2) {
        f->scene.stat_groups = group;
        assert_true(changes_in(f, WHOLE) > 300);
    }
    draw_for(f, 0);
    assert_int_equal(f->scene.stats->streaming.missing_chunks, 0);
    memory_free(usage);
    stats_destroy(f->scene.stats);
}

static bool draws_with_mouse_locked(ViewFixture *f) {
    draw_for(f, 0);
    return SDL_GetWindowFlags(find_window("Tickwarp -")) & SDL_WINDOW_MOUSE_GRABBED;
}

static void the_mouse_is_locked_only_while_it_aims(void **state) {
    ViewFixture *f = *state;
    f->settings.window.mouse_lock = false;
    assert_false(draws_with_mouse_locked(f));
    f->settings.window.mouse_lock = true;
    assert_true(draws_with_mouse_locked(f));
    f->scene.catch_up.phase = PHASE_STALLED;
    assert_false(draws_with_mouse_locked(f));
    f->scene.catch_up.phase = PHASE_LIVE;
    assert_true(draws_with_mouse_locked(f));
    tell_window(f, "Tickwarp -", SDL_WINDOWEVENT_FOCUS_LOST);
    assert_false(draws_with_mouse_locked(f));
}

static void the_statistics_window_closes_on_its_own(void **state) {
    ViewFixture *f = *state;
    give_statistics(f, (Clock[]){clock_real()}, &(Log){0});
    f->scene.stat_groups = STAT_WINDOW;
    draw_for(f, 0);
    assert_false(tell_window(f, "statistics", SDL_WINDOWEVENT_MINIMIZED).minimised);
    PlatformInput input = tell_window(f, "statistics", SDL_WINDOWEVENT_CLOSE);
    assert_true(input.stat_window_closed && !input.closed);
    input = tell_window(f, "Tickwarp -", SDL_WINDOWEVENT_CLOSE);
    assert_true(input.closed && !input.stat_window_closed);
    f->scene.stat_groups = 0;
    draw_for(f, 0);
    assert_null(find_window("statistics"));
    stats_destroy(f->scene.stats);
}

static void the_loading_bar_shows_progress(void **state) {
    ViewFixture *f = *state;
    f->scene.world = f->scene.confirmed = NULL;
    f->scene.screen = SCREEN_LOADING;
    const int empty = count_of(shoot(f), WHOLE, COLOUR_ACCENT);
    f->scene.screen_progress = 0.5f;
    const int half = count_of(shoot(f), WHOLE, COLOUR_ACCENT) - empty;
    f->scene.screen_progress = 1;
    assert_true(half > 300);
    assert_in_range(count_of(shoot(f), WHOLE, COLOUR_ACCENT) - empty, 2 * half - 30, 2 * half + 30);
}

static void precaching_and_a_banner_leave_the_match_in_view(void **state) {
    ViewFixture *f = *state;
    const SDL_Rect below = {0, 100, WIDTH, HEIGHT - 100};
    shoot(f);
    f->scene.screen = SCREEN_PRECACHING;
    assert_true(changes_in(f, WHOLE) > 1000);
    f->scene.banner = "Travelling to garden in 3";
    assert_true(changes_in(f, WHOLE) > 1000);
    f->scene.screen = SCREEN_NONE;
    f->scene.banner = "";
    assert_int_equal(changes_in(f, below), 0);
}

static void a_long_reason_wraps_inside_the_window(void **state) {
    ViewFixture *f = *state;
    char reason[512] = "a word, bytes that are not UTF-8 \xff\xc3, and no more spaces: ";
    memset(reason + strlen(reason), 'W', sizeof reason - 1 - strlen(reason));
    f->scene.world = f->scene.confirmed = NULL;
    f->scene.screen = SCREEN_FAILED;
    shoot(f);
    f->scene.screen_detail = reason;
    assert_true(changes_in(f, WHOLE) > 10000);
    f->scene.screen_detail = "";
    assert_int_equal(changes_in(f, (SDL_Rect){0, 0, 100, HEIGHT}), 0);
}

static void text_survives_the_glyph_cache_filling(void **state) {
    ViewFixture *f = *state;
    shoot(f);
    enum { LETTERS = 3000, HANGUL = 0xac00 }; // Three bytes each.
    uint8_t notice[3 * LETTERS + 1] = "";
    for (int i = 0; i < LETTERS; i++)
        utf8proc_encode_char(HANGUL + i, &notice[3 * i]);
    f->scene.notice = (const char *)notice;
    draw_for(f, 0);
    f->scene.notice = "";
    assert_int_equal(changes_in(f, WHOLE), 0);
}

static void a_screenshot_that_cannot_be_written_says_why(void **state) {
    ViewFixture *f = *state;
    Error error;
    const Path under_a_file = path_format("%s/x.png", scratch_write(&f->scratch, "file", "").text);
    assert_false(f->view->screenshot(f->view, &f->scene, under_a_file.text, &error));
    assert_non_null(strstr(error.text, under_a_file.text));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEADLESS(the_backlog_bar_shrinks),
        cmocka_unit_test(a_banner_moves_out_of_the_way_of_a_player),
        HEADLESS(a_stalled_window_counts_the_ticks_that_pile_up),
        WINDOWED(every_phase_screen_and_panel_shows),
        WINDOWED(each_graph_shows_and_the_view_reports_what_it_drew),
        WINDOWED(the_mouse_is_locked_only_while_it_aims),
        WINDOWED(the_statistics_window_closes_on_its_own),
        HEADLESS(the_loading_bar_shows_progress),
        HEADLESS(precaching_and_a_banner_leave_the_match_in_view),
        HEADLESS(a_long_reason_wraps_inside_the_window),
        WINDOWED(text_survives_the_glyph_cache_filling),
        HEADLESS(a_screenshot_that_cannot_be_written_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
