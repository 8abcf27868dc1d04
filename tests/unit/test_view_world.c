// The world in the view: scenery, actors, effects and the camera.
#include "client/view/world/canvas.h"
#include "tests/support/render_fixture.h"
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

static void a_portal_shows_if_it_leads_somewhere(void **state) {
    ViewFixture *f = *state;
    Portal portal = {.name = "gate", .x_cell = MIDDLE_CELL + 3, .y_cell = MIDDLE_CELL};
    const SDL_Rect ring = around(3 * CELL_PX + 16, 16);
    shoot(f);
    f->level.portals = &portal;
    f->level.portal_count = 1;
    assert_int_equal(changes_in(f, WHOLE), 0);
    strcpy(portal.url, "garden#lobby");
    assert_int_equal(changes_in(f, ring), 32 * 32);
    f->world->tick += 6;
    assert_true(changes_in(f, ring) > 100);

    const SDL_Rect hint = {CENTRE_X - 100, CENTRE_Y + 30, 200, 60};
    f->robots[0].body = body_beside(3 * CELL_PX + 16 - PORTAL_RADIUS_PX - 1, 16);
    draw_for(f, SECOND_US);
    assert_int_equal(count_of(shoot(f), hint, COLOUR_CARD), 0);
    f->robots[0].body = body_beside(3 * CELL_PX + 16 - PORTAL_RADIUS_PX, 16);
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

static int pixels_of_seat(const ViewFixture *f, uint16_t seat, SDL_Rect area) {
    return count_of(&f->after, area, colour_of_seat(f->world, seat));
}

static void each_half_of_a_split_screen_follows_its_own_player(void **state) {
    ViewFixture *f = *state;
    add_player(f, 600, 0);
    f->scene.split = true;
    f->scene.second_seat = 1;
    shoot(f);
    assert_true(pixels_of_seat(f, 0, around(-WIDTH / 4, 0)) > 300);
    assert_true(pixels_of_seat(f, 1, around(WIDTH / 4, 0)) > 300);
}

static void a_spectator_follows_whom_they_watch(void **state) {
    ViewFixture *f = *state;
    add_player(f, 500, 0);
    f->scene.watched = 1;
    f->scene.seat = NO_SEAT;
    shoot(f);
    assert_true(pixels_of_seat(f, 1, around(0, 0)) > 300);
}

static void bodies_are_drawn_between_ticks(void **state) {
    ViewFixture *f = *state;
    add_player(f, 100, 0);
    shoot(f);
    f->robots[1].body = body_beside(106, 0);
    f->robots[1].body.vx_subpx = PX(8);
    f->scene.blend = 0.25f;
    assert_int_equal(changes_in(f, WHOLE), 0);
}

static void a_corrected_body_is_drawn_with_its_smoothing_offset(void **state) {
    ViewFixture *f = *state;
    World *world = world_create(&f->level, &(WorldDesc){.game = &test_game, .players_max = 2});
    add_player(f, 100, 0);
    world->seat_count = 2;
    memcpy(world->players, f->players, 2 * sizeof(Player));
    memcpy(test_state(world)->robots, f->robots, 2 * sizeof(Robot));
    Smoothing *smoothing = smoothing_create(world);
    f->scene.world = f->scene.confirmed = world;
    f->scene.smoothing = smoothing;
    shoot(f);
    smoothing_remember(smoothing, world);
    robot_of(world, 1)->body = body_beside(108, 0);
    smoothing_correct(smoothing, world, 4);
    assert_int_equal(changes_in(f, WHOLE), 0);
    smoothing_fade(smoothing, 10 * SECOND_US);
    assert_true(changes_in(f, around(100, 0)) > 100);
    smoothing_destroy(smoothing);
    world_destroy(world);
}

static void a_map_with_no_art_shows_its_walls(void **state) {
    ViewFixture *f = *state;
    shoot(f);
    f->solid[MIDDLE_CELL * SIDE_CELLS + MIDDLE_CELL - 4] = 1;
    assert_int_equal(changes_in(f, around(-4 * CELL_PX + 16, 16)), CELL_PX * CELL_PX);
}

// The area that has been painted white on black, in pixels. It clears the canvas.
static double take_painted_area(RenderFixture *render) {
    SDL_RenderFlush(render->canvas.renderer);
    double area = 0;
    for (int y = 0; y < render->surface->h; y++)
        for (int x = 0; x < render->surface->w; x++)
            area += (render_fixture_rgb_at(render, x, y) & 0xff) / 255.0;
    SDL_FillRect(render->surface, NULL, 0);
    return area;
}

static void shapes_cover_their_true_area(void **state) {
    (void)state;
    RenderFixture *render = render_fixture_create(200, 200);
    const Canvas *canvas = &render->canvas;
    const Colour white = 0xffffffff;
    canvas_disc(canvas, (Point){100, 100}, 50.3f, white);
    assert_between(take_painted_area(render) / (M_PI * 50.3 * 50.3), 0.995, 1.005);
    canvas_disc(canvas, (Point){0, 200}, 50, white);
    assert_between(take_painted_area(render) / (M_PI * 50 * 50 / 4), 0.995, 1.005);
    canvas_ring(canvas, (Point){100, 100}, 80, 3, white);
    assert_between(take_painted_area(render) / (2 * M_PI * 80 * 3), 0.99, 1.01);
    canvas_line(canvas, (Point){20, 20}, (Point){140, 110}, 4, white);
    assert_between(take_painted_area(render) / (150 * 4 + M_PI * 4), 0.98, 1.02);
    canvas_round_rect(canvas, (Box){10, 10, 150, 100}, 20, colour_faded(white, 0.5f));
    assert_between(take_painted_area(render) / (150 * 100 - (4 - M_PI) * 400), 0.49, 0.51);
    canvas_rect(canvas, (Box){-10, 10, 50, 20}, white);
    assert_between(take_painted_area(render), 800, 800);
    render_fixture_destroy(render);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEADLESS(layers_lie_under_the_actors_or_over_them),
        WINDOWED(a_new_level_replaces_the_old_scenery),
        WINDOWED(a_portal_shows_if_it_leads_somewhere),
        HEADLESS(aggressive_lod_leaves_out_names),
        WINDOWED(each_half_of_a_split_screen_follows_its_own_player),
        HEADLESS(a_spectator_follows_whom_they_watch),
        HEADLESS(bodies_are_drawn_between_ticks),
        HEADLESS(a_corrected_body_is_drawn_with_its_smoothing_offset),
        HEADLESS(a_map_with_no_art_shows_its_walls),
        cmocka_unit_test(shapes_cover_their_true_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
