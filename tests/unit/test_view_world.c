// The world in the view: scenery, actors, effects and the camera.
#include "games/arena/rules/state.h"
#include "tests/support/testing.h"
#include "tests/support/view_fixture.h"

enum { RED = 0xc80000, BLUE = 0x0000c8 };

static void layers_lie_under_the_actors_or_over_them(void **state) {
    ViewFixture *f = *state;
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

static void a_new_level_replaces_the_old_scenery(void **state) {
    ViewFixture *f = *state;
    draw_for(f, 0);
    f->level.art.background_rgb = BLUE;
    f->level.hash.bytes[0]++;
    assert_int_equal(count_of(shoot(f), around(100, 0), BLUE), 32 * 32);
}

static void each_half_of_a_split_screen_follows_its_own_player(void **state) {
    ViewFixture *f = *state;
    add_player(f, 600, 0);
    f->scene.split = true;
    f->scene.second_seat = 1;
    const SDL_Rect left = around(-WIDTH / 4 + 80, 0), right = around(WIDTH / 4 + 80, 0);
    arena_of(f->world)->creature_count = 1;
    shoot(f);
    f->creature = (Creature){.body = body_beside(80, 0), .health = 1};
    assert_true(changes_in(f, left) > 50);
    assert_int_equal(count_of(&f->after, right, FLOOR), 32 * 32);
    f->creature.body = body_beside(680, 0);
    assert_true(changes_in(f, right) > 50);
    assert_int_equal(count_of(&f->after, left, FLOOR), 32 * 32);
    assert_int_equal(f->after.rgb[CENTRE_Y][CENTRE_X], 0);
    f->scene.split = false;
    assert_int_not_equal(shoot(f)->rgb[CENTRE_Y][CENTRE_X], 0);
}

static void animation_follows_the_tick_and_not_the_clock(void **state) {
    ViewFixture *f = *state;
    f->creature = (Creature){.body = body_beside(100, 0), .health = 1};
    arena_of(f->world)->creature_count = 1;
    shoot(f);
    draw_for(f, 100 * MILLISECOND_US);
    assert_int_equal(changes_in(f, around(100, 0)), 0);
    f->world->tick += 6;
    assert_true(changes_in(f, around(100, 0)) > 20);
}

static void bodies_are_drawn_between_ticks(void **state) {
    ViewFixture *f = *state;
    f->creature = (Creature){.body = body_beside(100, 0), .health = 1};
    arena_of(f->world)->creature_count = 1;
    shoot(f);
    f->creature.body = body_beside(106, 0);
    f->creature.body.vx_subpx = 8 * SUBPX_PER_PX;
    f->scene.blend = 0.25f;

    assert_int_equal(changes_in(f, WHOLE), 0);
}

static void the_camera_keeps_up_with_a_fast_forward(void **state) {
    ViewFixture *f = *state;
    for (int frame = 0; frame < 8; frame++) {
        f->pawns[0].body = body_beside(140 * frame - 500, 0);
        draw_for(f, SECOND_US / 60);
    }
    const SDL_Rect near_centre = {CENTRE_X - 20, CENTRE_Y - 30, 110, 60};
    assert_true(count_of(shoot(f), near_centre, COLOUR_GOOD) > 20); // Its health bar.
}

static void a_spectator_follows_whom_they_watch(void **state) {
    ViewFixture *f = *state;
    add_player(f, 500, 0);
    f->scene.watched = 1;
    f->pawns[1].health = 25;
    f->scene.seat = NO_SEAT;
    assert_true(count_of(shoot(f), around(0, -16), COLOUR_BAD) > 0);
    f->pawns[1].health = 0;
    f->pawns[0].body = body_beside(600, 0);
    assert_true(count_of(shoot(f), around(100, -16), COLOUR_GOOD) > 0);
}

static void an_away_pawn_is_ghosted_and_labelled(void **state) {
    ViewFixture *f = *state;
    add_player(f, 100, 0);
    shoot(f);
    f->players[1].away = true;
    assert_true(changes_in(f, around(100, 0)) > 300);
    assert_int_equal(count_of(&f->after, around(100, -24), COLOUR_GOOD), 0);
}

static void effects_play_once_and_end(void **state) {
    ViewFixture *f = *state;
    const int floor_px = count_of(shoot(f), WHOLE, FLOOR);
    const Body body = body_beside(-150, 0);
    for (ArenaEventKind kind = EVENT_SHOT; kind <= EVENT_SPAWN; kind++)
        f->events.items[f->events.count++] = (Event){.kind = kind, .place = body_place(&body)};
    draw_for(f, 0);
    assert_int_equal(count_of(shoot(f), around(-150, 0), FLOOR), 0);
    draw_for(f, 10 * SECOND_US);
    assert_int_equal(count_of(shoot(f), WHOLE, FLOOR), floor_px);
}

static void a_new_level_forgets_effects_and_kills(void **state) {
    ViewFixture *f = *state;
    shoot(f);
    const Body body = body_beside(-150, 0);
    f->events.items[f->events.count++] = (Event){.kind = EVENT_KILL, .place = body_place(&body)};
    draw_for(f, 0);
    f->level.hash.bytes[0]++;
    assert_int_equal(changes_in(f, WHOLE), 0);
}

static void a_portal_shows_if_it_leads_somewhere(void **state) {
    ViewFixture *f = *state;
    Portal portal = {.name = "gate", .x_cell = MIDDLE_CELL + 3, .y_cell = MIDDLE_CELL};
    const SDL_Rect ring = around(3 * CELL_PX + 16, 16);
    shoot(f);
    f->level.portals = &portal;
    f->level.portal_count = 1;
    assert_int_equal(changes_in(f, WHOLE), 0);
    strcpy(portal.url, "glacier#foundry");
    assert_int_equal(changes_in(f, ring), 32 * 32);
    f->world->tick += 6;
    assert_true(changes_in(f, ring) > 100);

    const SDL_Rect hint = {CENTRE_X - 100, CENTRE_Y + 30, 200, 60};
    f->pawns[0].body = body_beside(3 * CELL_PX + 16 - PORTAL_RADIUS_PX - 1, 16);
    draw_for(f, SECOND_US);
    assert_int_equal(count_of(shoot(f), hint, COLOUR_CARD), 0);
    f->pawns[0].body = body_beside(3 * CELL_PX + 16 - PORTAL_RADIUS_PX, 16);
    assert_true(count_of(shoot(f), hint, COLOUR_CARD) > 1000);
    f->level.hash.bytes[0]++; // Whoever arrives on a portal is not sent on.
    assert_int_equal(count_of(shoot(f), hint, COLOUR_CARD), 0);
}

static void aggressive_lod_leaves_out_names(void **state) {
    ViewFixture *f = *state;
    shoot(f);
    f->scene.detail = DETAIL_DROPPED;
    assert_int_equal(changes_in(f, around(0, -32)), 0);
    f->scene.detail = DETAIL_AGGRESSIVE_LOD;
    assert_in_range(changes_in(f, around(0, -32)), 100, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEADLESS(layers_lie_under_the_actors_or_over_them),
        WINDOWED(a_new_level_replaces_the_old_scenery),
        WINDOWED(each_half_of_a_split_screen_follows_its_own_player),
        WINDOWED(animation_follows_the_tick_and_not_the_clock),
        HEADLESS(bodies_are_drawn_between_ticks),
        WINDOWED(the_camera_keeps_up_with_a_fast_forward),
        HEADLESS(a_spectator_follows_whom_they_watch),
        HEADLESS(an_away_pawn_is_ghosted_and_labelled),
        WINDOWED(effects_play_once_and_end),
        WINDOWED(a_new_level_forgets_effects_and_kills),
        WINDOWED(a_portal_shows_if_it_leads_somewhere),
        HEADLESS(aggressive_lod_leaves_out_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
