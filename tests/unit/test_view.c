// The view, judged by its pixels.
#include <SDL.h>
#include <setjmp.h>
#include <stb_image.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

#include <cmocka.h>

#include "client/view/theme.h"
#include "client/view/view.h"
#include "tests/support/scratch.h"

enum { WIDTH = 620, HEIGHT = 400, SIDE_CELLS = 64, FLOOR = 0x203040 };
enum { MIDDLE_CELL = SIDE_CELLS / 2, CENTRE_X = WIDTH / 2, CENTRE_Y = HEIGHT / 2 };

enum { RED = 0xc80000, BLUE = 0x0000c8 };

typedef struct {
    uint32_t rgb[HEIGHT][WIDTH];
} Picture;

// A bare level with one player, who stands on the corner of its middle cell.
typedef struct {
    Scratch scratch;
    Settings settings;
    Level level;
    uint8_t solid[SIDE_CELLS * SIDE_CELLS];
    Player players[PLAYERS_MAX];
    Pawn pawns[PLAYERS_MAX];
    Creature creature;
    World world;
    WorldEvents events;
    NetView net;
    Scene scene;
    Platform *view;
    Picture before, after;
} Fixture;

static Body body_at(int right_px, int down_px) {
    return (Body){.x_subpx = MIDDLE_CELL * CELL_SUBPX + right_px * SUBPX_PER_PX,
                  .y_subpx = MIDDLE_CELL * CELL_SUBPX + down_px * SUBPX_PER_PX};
}

static void add_player(Fixture *f, int right_px, int down_px) {
    const uint16_t seat = f->world.seat_count++;
    f->players[seat] = (Player){.present = true};
    snprintf(f->players[seat].name, NAME_SIZE, "Zoë %d", seat);
    f->pawns[seat] = (Pawn){.body = body_at(right_px, down_px), .health = PAWN_HEALTH_MAX};
}

static int set_up(void **state, bool headless) {
    Fixture *f = *state = NEW(Fixture, 1);
    f->scratch = scratch_create();
    settings_init(&f->settings);
    f->settings.client.hint = false;
    f->settings.client.headless = headless;
    f->settings.client.max_fps = 60;
    f->settings.window.width_px = WIDTH;
    f->settings.window.height_px = HEIGHT;
    f->level = (Level){.hash = {{1}},
                       .width_cells = SIDE_CELLS,
                       .height_cells = SIDE_CELLS,
                       .solid = f->solid,
                       .art = {.cell_px = CELL_PX, .background_rgb = FLOOR}};
    f->world = (World){.level = &f->level,
                       .players_max = PLAYERS_MAX,
                       .players = f->players,
                       .pawns = f->pawns,
                       .creatures = &f->creature};
    add_player(f, 0, 0);
    f->scene = (Scene){.settings = &f->settings,
                       .screen_detail = "",
                       .world = &f->world,
                       .confirmed = &f->world,
                       .blend = 1,
                       .events = &f->events,
                       .notice = "",
                       .net = &f->net};
    setenv("SDL_VIDEODRIVER", "dummy", true);
    Error error;
    f->view = view_create(&f->settings, &error);
    if (!f->view) fail_msg("%s", error.text);
    return 0;
}

static int set_up_headless(void **state) { return set_up(state, true); }
static int set_up_window(void **state) { return set_up(state, false); }

static int tear_down(void **state) {
    Fixture *f = *state;
    view_destroy(f->view);
    scratch_destroy(&f->scratch);
    memory_free(f);
    return 0;
}

static const Picture *shoot(Fixture *f) {
    const Path file = scratch_path(&f->scratch, "view.png");
    Error error;
    if (!f->view->screenshot(f->view, &f->scene, file.text, &error)) fail_msg("%s", error.text);
    int width, height;
    uint8_t *bytes = stbi_load(file.text, &width, &height, NULL, 3);
    assert_true(bytes && width == WIDTH && height == HEIGHT);
    f->before = f->after;
    for (int i = 0; bytes && i < WIDTH * HEIGHT; i++)
        f->after.rgb[i / WIDTH][i % WIDTH] =
            (uint32_t)(bytes[3 * i] << 16 | bytes[3 * i + 1] << 8 | bytes[3 * i + 2]);
    stbi_image_free(bytes);
    return &f->after;
}

static const SDL_Rect WHOLE = {0, 0, WIDTH, HEIGHT};

static SDL_Rect around(int right_px, int down_px) {
    return (SDL_Rect){CENTRE_X + right_px - 16, CENTRE_Y + down_px - 16, 32, 32};
}

static int count_of(const Picture *picture, SDL_Rect area, Colour colour) {
    int count = 0;
    for (int y = area.y; y < area.y + area.h; y++)
        for (int x = area.x; x < area.x + area.w; x++)
            count += picture->rgb[y][x] == (colour & 0xffffff);
    return count;
}

// Takes a picture, and counts the pixels that differ from the one before.
static int changes_in(Fixture *f, SDL_Rect area) {
    shoot(f);
    int count = 0;
    for (int y = area.y; y < area.y + area.h; y++)
        for (int x = area.x; x < area.x + area.w; x++)
            count += f->before.rgb[y][x] != f->after.rgb[y][x];
    return count;
}

static void draw_for(Fixture *f, int64_t elapsed_us) {
    f->scene.elapsed_us = elapsed_us;
    f->view->draw(f->view, &f->scene);
    f->events.count = 0;
}

static void layers_lie_under_the_actors_or_over_them(void **state) {
    Fixture *f = *state;
    Texture texture = texture_pack(&(Pixel){PIXEL_OPAQUE | RED}, 1, 1);
    Error error;
    for (TextureCursor cursor = {0}; texture_load_step(&texture, &cursor, &error) == LOAD_RUNNING;)
        continue;
    Tile tile = {.width_px = 1, .height_px = 1};
    Prop everywhere = {.across = {FINE_PER_PX, 0}, .down = {0, FINE_PER_PX}, .opacity = 255};
    Layer layer = {LAYER_PROPS,    .count = 1,       .tint_argb = PIXEL_WHITE,
                   .opacity = 255, .repeat_x = true, .repeat_y = true};
    f->level.art = (LevelArt){.cell_px = 8,
                              .layer_count = 1,
                              .textures = &texture,
                              .tiles = &tile,
                              .props = &everywhere,
                              .layers = &layer};
    assert_int_equal(count_of(shoot(f), around(100, 0), RED), 32 * 32);
    assert_int_not_equal(f->after.rgb[CENTRE_Y + 1][CENTRE_X + 1], RED);
    layer.above = true;
    assert_int_equal(shoot(f)->rgb[CENTRE_Y + 1][CENTRE_X + 1], RED);
    texture_free(&texture);
}

static void each_half_of_a_split_screen_follows_its_own_player(void **state) {
    Fixture *f = *state;
    add_player(f, 600, 0);
    f->scene.split = true;
    f->scene.second_seat = 1;
    const SDL_Rect left = around(-WIDTH / 4 + 80, 0), right = around(WIDTH / 4 + 80, 0);
    f->world.creature_count = 1;
    shoot(f);
    f->creature = (Creature){.body = body_at(80, 0), .health = 1};
    assert_true(changes_in(f, left) > 50);
    assert_int_equal(count_of(&f->after, right, FLOOR), 32 * 32);
    f->creature.body = body_at(680, 0);
    assert_true(changes_in(f, right) > 50);
    assert_int_equal(count_of(&f->after, left, FLOOR), 32 * 32);
    assert_int_equal(f->after.rgb[CENTRE_Y][CENTRE_X], 0);
    f->scene.split = false;
    assert_int_not_equal(shoot(f)->rgb[CENTRE_Y][CENTRE_X], 0);
}

static void a_new_level_replaces_the_old_scenery(void **state) {
    Fixture *f = *state;
    draw_for(f, 0);
    f->level.art.background_rgb = BLUE;
    f->level.hash.bytes[0]++;
    assert_int_equal(count_of(shoot(f), around(100, 0), BLUE), 32 * 32);
}

static void animation_follows_the_tick_and_not_the_clock(void **state) {
    Fixture *f = *state;
    f->creature = (Creature){.body = body_at(100, 0), .health = 1};
    f->world.creature_count = 1;
    shoot(f);
    draw_for(f, 100 * MILLISECOND_US);
    assert_int_equal(changes_in(f, around(100, 0)), 0);
    f->world.tick += 6;
    assert_true(changes_in(f, around(100, 0)) > 20);
}

static void bodies_are_drawn_between_ticks_and_corrected(void **state) {
    Fixture *f = *state;
    f->creature = (Creature){.body = body_at(100, 0), .health = 1};
    f->world.creature_count = 1;
    shoot(f);
    f->creature.body = body_at(106, -3);
    f->creature.body.vx_subpx = 8 * SUBPX_PER_PX;
    f->scene.blend = 0.25f;
    f->scene.creature_offsets = &(Offset){0, 3};
    assert_int_equal(changes_in(f, WHOLE), 0);
}

static void the_camera_keeps_up_with_a_fast_forward(void **state) {
    Fixture *f = *state;
    for (int frame = 0; frame < 8; frame++) {
        f->pawns[0].body = body_at(140 * frame - 500, 0);
        draw_for(f, SECOND_US / 60);
    }
    const SDL_Rect near_centre = {CENTRE_X - 20, CENTRE_Y - 30, 110, 60};
    assert_true(count_of(shoot(f), near_centre, COLOUR_GOOD) > 20); // Its health bar.
}

static void a_spectator_follows_whom_they_watch(void **state) {
    Fixture *f = *state;
    add_player(f, 500, 0);
    f->scene.watched = 1;
    f->pawns[1].health = 25;
    f->scene.seat = NO_SEAT;
    assert_true(count_of(shoot(f), around(0, -16), COLOUR_BAD) > 0);
    f->pawns[1].health = 0;
    f->pawns[0].body = body_at(600, 0);
    assert_true(count_of(shoot(f), around(100, -16), COLOUR_GOOD) > 0);
}

static const SDL_Rect MINIMAP = {WIDTH - 170, HEIGHT - 240, 170, 160};

static void the_minimap_shows_walls_and_team_mates_but_no_enemy(void **state) {
    Fixture *f = *state;
    add_player(f, 600, 0);
    f->players[0].team = TEAM_BLUE;
    f->players[1].team = TEAM_RED;
    assert_int_equal(count_of(shoot(f), MINIMAP, colour_of_team(TEAM_RED)), 0);
    f->players[1].team = TEAM_BLUE;
    assert_in_range(changes_in(f, MINIMAP), 9, 49);
    f->solid[0] = 1;
    assert_int_equal(changes_in(f, MINIMAP), 4);
}

static void the_minimap_of_the_largest_map_shows_what_is_near(void **state) {
    Fixture *f = *state;
    f->level.width_cells = f->level.height_cells = LEVEL_SIDE_MAX_CELLS;
    f->level.solid = NEW(uint8_t, level_cell_count(&f->level));
    f->pawns[0].body = (Body){.x_subpx = 2040 * CELL_SUBPX, .y_subpx = 2040 * CELL_SUBPX};
    shoot(f);
    f->level.solid[0] = f->level.solid[2000 * LEVEL_SIDE_MAX_CELLS + 2000] = 1;
    assert_int_equal(changes_in(f, MINIMAP), 1);
    memory_free(f->level.solid);
}

static void the_result_takes_the_winners_colour_and_counts_down(void **state) {
    Fixture *f = *state;
    const Colour red = colour_of_team(TEAM_RED);
    f->players[0].team = TEAM_BLUE;
    f->world.match = (Match){.mode = MODE_TEAMS, .intermission_ticks = INTERMISSION_TICKS / 2};
    const int at_a_draw = count_of(shoot(f), WHOLE, red);
    f->world.match.team_scores[TEAM_RED] = 8;
    const int at_a_win = count_of(shoot(f), WHOLE, red);
    assert_true(at_a_win > at_a_draw + 1000);
    f->world.match.intermission_ticks = 1;
    assert_true(count_of(shoot(f), WHOLE, red) < at_a_win - 400);
}

static void a_door_is_drawn_and_charted_as_it_stands(void **state) {
    Fixture *f = *state;
    Door door = {.area = {MIDDLE_CELL + 3, MIDDLE_CELL - 1, 1, 2}};
    DoorState door_state = {.shut = true};
    shoot(f);
    f->level.doors = &door;
    f->level.door_count = 1;
    f->world.doors = &door_state;
    assert_true(changes_in(f, around(112, 0)) > 900);
    assert_int_equal(count_of(&f->after, MINIMAP, COLOUR_BAD), 2 * 4);
    door_state.shut = false;
    assert_true(changes_in(f, around(112, 0)) > 900);
    assert_int_equal(count_of(&f->after, MINIMAP, COLOUR_GOOD), 2 * 4);
}

static void a_banner_shows_until_its_time_is_up(void **state) {
    Fixture *f = *state;
    f->world.match.banner = (Banner){.text = "Wave 2"};
    shoot(f);
    f->world.match.banner.ticks = TICKS_PER_SECOND;
    assert_true(changes_in(f, WHOLE) > 2000);
}

static void the_result_of_co_op_is_everyones(void **state) {
    Fixture *f = *state;
    f->world.match = (Match){
        .mode = MODE_COOP, .intermission_ticks = INTERMISSION_TICKS / 2, .outcome = OUTCOME_WON};
    assert_int_equal(count_of(shoot(f), WHOLE, COLOUR_BAD), 0);
    f->world.match.outcome = OUTCOME_LOST;
    assert_true(count_of(shoot(f), WHOLE, COLOUR_BAD) > 1000);
}

static void an_away_pawn_is_ghosted_and_labelled(void **state) {
    Fixture *f = *state;
    add_player(f, 100, 0);
    shoot(f);
    f->players[1].away = true;
    assert_true(changes_in(f, around(100, 0)) > 300);
    assert_int_equal(count_of(&f->after, around(100, -24), COLOUR_GOOD), 0);
}

static void effects_play_once_and_end(void **state) {
    Fixture *f = *state;
    const int floor_px = count_of(shoot(f), WHOLE, FLOOR);
    const Body body = body_at(-150, 0);
    for (WorldEventKind kind = EVENT_SHOT; kind <= EVENT_SPAWN; kind++)
        f->events.items[f->events.count++] =
            (WorldEvent){.kind = kind, .x_subpx = body.x_subpx, .y_subpx = body.y_subpx};
    draw_for(f, 0);
    assert_int_equal(count_of(shoot(f), around(-150, 0), FLOOR), 0);
    draw_for(f, 10 * SECOND_US);
    assert_int_equal(count_of(shoot(f), WHOLE, FLOOR), floor_px);
}

static void the_backlog_bar_shrinks(void **state) {
    Fixture *f = *state;
    const SDL_Rect through_bar = {20, 100, WIDTH - 40, 1};
    assert_int_equal(count_of(shoot(f), through_bar, COLOUR_WARP), 0);
    f->scene.catch_up = (CatchUpView){PHASE_CATCHING_UP, 300, 300, 4};
    const int full = count_of(shoot(f), through_bar, COLOUR_WARP);
    assert_true(full > 200);
    f->scene.catch_up.backlog_ticks = 100;
    assert_in_range(count_of(shoot(f), through_bar, COLOUR_WARP), full / 3 - 10, full / 3 + 10);
}

static void every_phase_screen_and_panel_shows(void **state) {
    Fixture *f = *state;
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

static void give_statistics(Fixture *f, Clock *clock, const Log *log) {
    f->settings.client.texture_budget_mb = 8;
    f->scene.stats = stats_create(PROGRAM_CLIENT, &f->settings, log, clock);
}

static void each_graph_shows_and_the_view_reports_what_it_drew(void **state) {
    Fixture *f = *state;
    give_statistics(f, (Clock[]){clock_real()}, &(Log){0});
    AnimUsage *usage = f->scene.anim_usage = NEW(AnimUsage, 1);
    add_player(f, 60, 0);
    add_player(f, 3000, 0);
    const uint64_t mallocs = memory_calls().counts[ALLOCATOR_SDL][CALL_MALLOC];
    draw_for(f, 0);
    assert_true(memory_calls().counts[ALLOCATOR_SDL][CALL_MALLOC] > mallocs);
    assert_int_equal(usage->copies[SPRITE_HULL], 2);
    assert_string_equal(usage->names[SPRITE_HULL], "hull");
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

static SDL_Window *find_window(const char *title) {
    for (uint32_t id = 1; id < 100; id++) {
        SDL_Window *window = SDL_GetWindowFromID(id);
        if (window && strstr(SDL_GetWindowTitle(window), title)) return window;
    }
    return NULL;
}

static PlatformInput tell_window(Fixture *f, const char *title, uint8_t change) {
    SDL_PushEvent(
        &(SDL_Event){.window = {SDL_WINDOWEVENT, .windowID = SDL_GetWindowID(find_window(title)),
                                .event = change}});
    PlatformInput input;
    f->view->poll(f->view, false, &input);
    return input;
}

static void the_statistics_window_closes_on_its_own(void **state) {
    Fixture *f = *state;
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

static void a_new_level_forgets_effects_and_kills(void **state) {
    Fixture *f = *state;
    shoot(f);
    const Body body = body_at(-150, 0);
    f->events.items[f->events.count++] =
        (WorldEvent){.kind = EVENT_KILL, .x_subpx = body.x_subpx, .y_subpx = body.y_subpx};
    draw_for(f, 0);
    f->level.hash.bytes[0]++;
    assert_int_equal(changes_in(f, WHOLE), 0);
}

static void a_portal_shows_if_it_leads_somewhere(void **state) {
    Fixture *f = *state;
    Portal portal = {.name = "gate", .x_cell = MIDDLE_CELL + 3, .y_cell = MIDDLE_CELL};
    const SDL_Rect ring = around(3 * CELL_PX + 16, 16);
    shoot(f);
    f->level.portals = &portal;
    f->level.portal_count = 1;
    assert_int_equal(changes_in(f, WHOLE), 0);
    strcpy(portal.url, "glacier#foundry");
    assert_int_equal(changes_in(f, ring), 32 * 32);
    f->world.tick += 6;
    assert_true(changes_in(f, ring) > 100);

    const SDL_Rect hint = {CENTRE_X - 100, CENTRE_Y + 30, 200, 60};
    f->pawns[0].body = body_at(3 * CELL_PX + 16 - PORTAL_RADIUS_PX - 1, 16);
    draw_for(f, SECOND_US);
    assert_int_equal(count_of(shoot(f), hint, COLOUR_CARD), 0);
    f->pawns[0].body = body_at(3 * CELL_PX + 16 - PORTAL_RADIUS_PX, 16);
    assert_true(count_of(shoot(f), hint, COLOUR_CARD) > 1000);
    f->level.hash.bytes[0]++; // Whoever arrives on a portal is not sent on.
    assert_int_equal(count_of(shoot(f), hint, COLOUR_CARD), 0);
}

static void the_loading_bar_shows_progress(void **state) {
    Fixture *f = *state;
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
    Fixture *f = *state;
    const SDL_Rect below = {0, 100, WIDTH, HEIGHT - 100};
    shoot(f);
    f->scene.screen = SCREEN_PRECACHING;
    assert_true(changes_in(f, WHOLE) > 1000);
    f->scene.banner = "Travelling to glacier in 3";
    assert_true(changes_in(f, WHOLE) > 1000);
    f->scene.screen = SCREEN_NONE;
    f->scene.banner = "";
    assert_int_equal(changes_in(f, below), 0);
}

static void the_admin_sees_more_keys_and_all_fit(void **state) {
    Fixture *f = *state;
    shoot(f);
    f->scene.admin = true;
    assert_true(changes_in(f, (SDL_Rect){0, HEIGHT - 30, WIDTH, 30}) > 300);
    assert_int_equal(count_of(&f->after, (SDL_Rect){0, HEIGHT - 30, 4, 30}, COLOUR_BACKDROP),
                     4 * 30);
}

static void the_scoreboard_shows_running_totals(void **state) {
    Fixture *f = *state;
    f->world.match.intermission_ticks = 100;
    shoot(f);
    f->players[0].standing.earlier_score = 88;
    assert_true(changes_in(f, WHOLE) > 0);
}

static void a_long_reason_wraps_inside_the_window(void **state) {
    Fixture *f = *state;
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

static void a_full_scoreboard_still_shows_the_player_in_last_place(void **state) {
    Fixture *f = *state;
    for (int seat = 1; seat < PLAYERS_MAX; seat++) {
        add_player(f, 900, 900);
        f->players[seat].standing.score = seat;
    }
    f->world.match.intermission_ticks = 100;
    shoot(f);
    f->players[0].standing.deaths = 88;
    assert_true(changes_in(f, WHOLE) > 0);
    f->players[500].standing.deaths = 88;
    assert_int_equal(changes_in(f, WHOLE), 0);
}

static void text_survives_the_glyph_cache_filling(void **state) {
    Fixture *f = *state;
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

static void aggressive_lod_leaves_out_names(void **state) {
    Fixture *f = *state;
    shoot(f);
    f->scene.detail = DETAIL_DROPPED;
    assert_int_equal(changes_in(f, around(0, -32)), 0);
    f->scene.detail = DETAIL_AGGRESSIVE_LOD;
    assert_in_range(changes_in(f, around(0, -32)), 100, 1000);
}

static void a_line_of_chat_shows_until_it_is_old(void **state) {
    Fixture *f = *state;
    ChatLog log = {{{.name = "ann", .text = "hello"}}, .count = 1};
    shoot(f);
    f->scene.chat = &log;
    log.server_tick = 10 * TICKS_PER_SECOND;
    assert_int_equal(changes_in(f, WHOLE), 0);
    log.server_tick = TICKS_PER_SECOND;
    assert_in_range(changes_in(f, WHOLE), 500, 3000);
}

static void the_scoreboard_shows_pings(void **state) {
    Fixture *f = *state;
    f->world.match.intermission_ticks = 1;
    shoot(f);
    f->scene.rtts_ms = (const uint16_t[]){888};
    assert_in_range(changes_in(f, WHOLE), 50, 300);
}

static void a_screenshot_that_cannot_be_written_says_why(void **state) {
    Fixture *f = *state;
    Error error;
    const Path under_a_file = path_format("%s/x.png", scratch_write(&f->scratch, "file", "").text);
    assert_false(f->view->screenshot(f->view, &f->scene, under_a_file.text, &error));
    assert_non_null(strstr(error.text, under_a_file.text));
}

#define HEADLESS(test) cmocka_unit_test_setup_teardown(test, set_up_headless, tear_down)
#define WINDOWED(test) cmocka_unit_test_setup_teardown(test, set_up_window, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        HEADLESS(layers_lie_under_the_actors_or_over_them),
        WINDOWED(a_new_level_replaces_the_old_scenery),
        WINDOWED(each_half_of_a_split_screen_follows_its_own_player),
        WINDOWED(animation_follows_the_tick_and_not_the_clock),
        HEADLESS(bodies_are_drawn_between_ticks_and_corrected),
        WINDOWED(the_camera_keeps_up_with_a_fast_forward),
        HEADLESS(a_spectator_follows_whom_they_watch),
        HEADLESS(the_minimap_shows_walls_and_team_mates_but_no_enemy),
        HEADLESS(a_door_is_drawn_and_charted_as_it_stands),
        HEADLESS(a_banner_shows_until_its_time_is_up),
        HEADLESS(the_result_of_co_op_is_everyones),
        HEADLESS(the_minimap_of_the_largest_map_shows_what_is_near),
        HEADLESS(the_result_takes_the_winners_colour_and_counts_down),
        HEADLESS(an_away_pawn_is_ghosted_and_labelled),
        WINDOWED(effects_play_once_and_end),
        HEADLESS(the_backlog_bar_shrinks),
        WINDOWED(every_phase_screen_and_panel_shows),
        WINDOWED(each_graph_shows_and_the_view_reports_what_it_drew),
        WINDOWED(the_statistics_window_closes_on_its_own),
        WINDOWED(a_new_level_forgets_effects_and_kills),
        WINDOWED(a_portal_shows_if_it_leads_somewhere),
        HEADLESS(the_loading_bar_shows_progress),
        HEADLESS(precaching_and_a_banner_leave_the_match_in_view),
        HEADLESS(the_admin_sees_more_keys_and_all_fit),
        HEADLESS(the_scoreboard_shows_running_totals),
        HEADLESS(a_long_reason_wraps_inside_the_window),
        HEADLESS(a_full_scoreboard_still_shows_the_player_in_last_place),
        WINDOWED(text_survives_the_glyph_cache_filling),
        HEADLESS(aggressive_lod_leaves_out_names),
        HEADLESS(a_line_of_chat_shows_until_it_is_old),
        HEADLESS(the_scoreboard_shows_pings),
        HEADLESS(a_screenshot_that_cannot_be_written_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
