// Streaming: what is on the screen before and after it, and what it costs in work and memory.
#include <stb_image_write.h>

#include "client/view/scenery/map_picture.h"
#include "tests/support/cook_fixture.h"
#include "tests/support/render_fixture.h"
#include "tests/support/testing.h"

enum { WIDTH_PX = 320, HEIGHT_PX = 200, SHEET_MEAN = 0x030100 };

typedef struct {
    Clock clock; // First. It counts the times that it is read, and so units of work.
    int64_t readings;
    void *cooking;
    RenderFixture *render;
    Level *levels[3];
    size_t level_count;
} Fixture;

static int64_t count_reading(Clock *clock) { return ((Fixture *)clock)->readings++; }

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    f->clock.now_us = count_reading;
    f->render = render_fixture_create(WIDTH_PX, HEIGHT_PX);
    return cook_fixture_setup(&f->cooking);
}

static int tear_down(void **state) {
    Fixture *f = *state;
    for (size_t i = 0; i < f->level_count; i++)
        level_destroy(f->levels[i]);
    render_fixture_destroy(f->render);
    cook_fixture_teardown(&f->cooking);
    memory_free(f);
    return 0;
}

static const Level *keep_level(Fixture *f) {
    CookFixture *cooking = f->cooking;
    if (!cooking->level) fail_msg("%s", cooking->error.text);
    Level *level = f->levels[f->level_count++] = cooking->level;
    cooking->level = NULL;
    return level;
}

static const Level *cook(Fixture *f, Recipe recipe) {
    cook_fixture_cook(f->cooking, recipe);
    return keep_level(f);
}

// A large map that is papered with sheet.png. Its spawn is at cell 100, 100.
static const Level *cook_papered(Fixture *f, int cell_px, const char *layer_attributes) {
    const Path tmx = path_format(
        "<map width='128' height='128' tilewidth='%d' tileheight='%d'>"
        "<imagelayer repeatx='1' repeaty='1' %s><image source='sheet.png'/></imagelayer>"
        "<objectgroup><object type='spawn' x='%d' y='%d'/></objectgroup></map>",
        cell_px, cell_px, layer_attributes, 100 * cell_px, 100 * cell_px);
    cook_fixture_try_text(f->cooking, tmx.text);
    return keep_level(f);
}

static bool stream(Fixture *f, const Level *level, const Level *next, int64_t unit_count) {
    f->readings = 0;
    return scenery_stream(f->render->scenery, level, next, &f->clock, unit_count);
}

static void show(Fixture *f, const Level *level, uint32_t tick, int left_px, int top_px) {
    render_fixture_draw(f->render, level, tick, left_px, top_px);
    assert_true(stream(f, level, NULL, NEVER_US));
    render_fixture_draw(f->render, level, tick, left_px, top_px);
}

static uint32_t sheet_rgb(int x, int y) { return (uint32_t)(x % 8 << 16 | y % 4 << 8); }

static void a_stand_in_shows_until_streaming_is_done(void **state) {
    Fixture *f = *state;
    const Level *level = cook_papered(f, CELL_PX, "");
    render_fixture_draw(f->render, level, 0, 0, 0);
    assert_int_equal(render_fixture_rgb_at(f->render, 7, 3), SHEET_MEAN);
    int pass_count = 0;
    while (!stream(f, level, NULL, 2)) {
        assert_in_range(f->readings, 1, 3);
        assert_in_range(++pass_count, 1, 100);
    }
    assert_true(pass_count > 6);
    render_fixture_draw(f->render, level, 0, 0, 0);
    for (int y = 0; y < HEIGHT_PX; y++)
        for (int x = 0; x < WIDTH_PX; x++)
            assert_int_equal(render_fixture_rgb_at(f->render, x, y), sheet_rgb(x, y));
}

static void a_layer_of_one_opacity_blends_with_what_is_under_it(void **state) {
    Fixture *f = *state;
    cook_fixture_try_text(
        f->cooking, "<map width='128' height='128' tilewidth='32' tileheight='32' "
                    "backgroundcolor='#0000c8'><imagelayer><image source='sheet.png'/></imagelayer>"
                    "<imagelayer repeatx='1' repeaty='1' opacity='0.25' parallaxx='2'>"
                    "<image source='sheet.png'/></imagelayer>"
                    "<objectgroup><object type='spawn' x='64' y='64'/></objectgroup></map>");
    show(f, keep_level(f), 0, 1024, 1024);
    // The sheet has no blue, so three quarters of the background's 200 are left.
    assert_in_range(render_fixture_rgb_at(f->render, 50, 50) & 0xff, 149, 151);
}

static void a_margin_is_ready_before_the_view_moves_there(void **state) {
    Fixture *f = *state;
    const Level *level = cook_papered(f, CELL_PX, "");
    show(f, level, 0, 1024, 1024);
    render_fixture_draw(f->render, level, 0, 1024 - 120, 1024 - 120);
    assert_int_equal(render_fixture_rgb_at(f->render, 7, 3), sheet_rgb(7, 3));
    assert_true(stream(f, level, NULL, 0));
}

static void the_game_shows_what_render_map_does_enlarged_without_seams(void **state) {
    Fixture *f = *state;
    const Level *level = cook(f, (Recipe){.csv = "1,2147483650,1073741827,536870916,2684354565,8"});
    show(f, level, 0, -100, -100);
    Bytes rgba;
    Error error;
    assert_true(map_picture_paint(&level->art, 0, &rgba, &error));
    for (int y = 0; y < 2 * CELL_PX; y++) {
        for (int x = 0; x < 3 * CELL_PX; x++) {
            const uint8_t *pixel = &rgba.data[4 * (y / 16 * 6 + x / 16)];
            assert_int_equal(render_fixture_rgb_at(f->render, 100 + x, 100 + y),
                             sheet_rgb(pixel[0], pixel[1]));
        }
    }
    bytes_free(&rgba);
}

static void large_tiles_are_averaged_down(void **state) {
    Fixture *f = *state;
    show(f, cook_papered(f, 4 * CELL_PX, ""), 0, 0, 0);
    assert_int_equal(render_fixture_rgb_at(f->render, 0, 0), sheet_rgb(1, 1));
    assert_int_equal(render_fixture_rgb_at(f->render, 129, 130), sheet_rgb(5, 1));
}

static void a_flipped_tile_is_read_across_the_pages_that_it_lies_on(void **state) {
    Fixture *f = *state;
    CookFixture *cooking = f->cooking;
    enum { SIDE_PX = PAGE_SIDE_PX + 20, FROM_PX = PAGE_SIDE_PX - 16 };
    Bytes rgb = bytes_alloc(3 * SIDE_PX * SIDE_PX);
    for (int i = 0; i < SIDE_PX * SIDE_PX; i++)
        memcpy(&rgb.data[3 * i], (uint8_t[]){(uint8_t)(i % SIDE_PX), (uint8_t)(i / SIDE_PX)}, 2);
    assert_true(stbi_write_png(scratch_path(&cooking->scratch, "wide.png").text, SIDE_PX, SIDE_PX,
                               3, rgb.data, 0));
    bytes_free(&rgb);
    cook_fixture_try_text(cooking,
                          "<map width='2' height='1' tilewidth='32' tileheight='32'>"
                          "<tileset firstgid='1' tilewidth='32' tileheight='32' margin='112'>"
                          "<image source='wide.png'/></tileset>"
                          "<layer><data encoding='csv'>1,3758096385</data></layer></map>");
    show(f, keep_level(f), 0, 0, 0);
    for (int y = 0; y < CELL_PX; y++) {
        for (int x = 0; x < CELL_PX; x++) {
            const int rgb_there = (FROM_PX + x) << 16 | (FROM_PX + y) << 8;
            assert_int_equal(render_fixture_rgb_at(f->render, x, y), rgb_there);
            assert_int_equal(render_fixture_rgb_at(f->render, 2 * CELL_PX - 1 - y, CELL_PX - 1 - x),
                             rgb_there);
        }
    }
}

static void an_animation_follows_the_tick_both_ways(void **state) {
    Fixture *f = *state;
    const Level *level =
        cook(f, (Recipe){.tiles = "<tile id='0'><animation><frame tileid='1' duration='100'/>"
                                  "<frame tileid='2' duration='100'/></animation></tile>",
                         .csv = "1,0,0,0,0,0"});
    const struct {
        uint32_t tick;
        int sheet_x;
    } steps[] = {{5, 2}, {6, 4}, {5, 2}, {18, 4}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        show(f, level, steps[i].tick, 0, 0);
        assert_int_equal(render_fixture_rgb_at(f->render, 0, 0), sheet_rgb(steps[i].sheet_x, 0));
    }
}

static void parallax_moves_a_layer_by_its_share_of_the_way_from_the_origin(void **state) {
    Fixture *f = *state;
    const Level *level = cook_papered(f, CELL_PX, "parallaxx='0.5' parallaxy='0'");
    show(f, level, 0, -WIDTH_PX / 2, -HEIGHT_PX / 2);
    assert_int_equal(render_fixture_rgb_at(f->render, WIDTH_PX / 2, HEIGHT_PX / 2),
                     sheet_rgb(0, 0));
    show(f, level, 0, 6 - WIDTH_PX / 2, 7 - HEIGHT_PX / 2);
    assert_int_equal(render_fixture_rgb_at(f->render, WIDTH_PX / 2, HEIGHT_PX / 2),
                     sheet_rgb(3, 0));
}

static void memory_keeps_to_the_budget(void **state) {
    Fixture *f = *state;
    const Level *level = cook_papered(f, CELL_PX, "");
    f->render->settings.client.texture_budget_mb = 8;
    for (int x = 0; x < 4096; x += 256) {
        show(f, level, 0, x, 0);
        assert_in_range(scenery_use(f->render->scenery).texture_size, 1 << 20, 8 << 20);
        assert_int_equal(render_fixture_rgb_at(f->render, 7, 3), sheet_rgb(7, 3));
    }
    render_fixture_draw(f->render, level, 0, 0, 0);
    assert_int_equal(render_fixture_rgb_at(f->render, 7, 3), SHEET_MEAN);
}

static void the_next_level_is_ready_at_its_spawn_and_the_last_is_let_go(void **state) {
    Fixture *f = *state;
    const Level *level = cook_papered(f, 16, ""), *next = cook_papered(f, CELL_PX, "");
    show(f, level, 0, 0, 0);
    assert_true(stream(f, level, next, NEVER_US));
    const size_t both_size = scenery_use(f->render->scenery).texture_size;
    level_destroy(f->levels[0]);
    f->levels[0] = NULL;

    const int left_px = 100 * CELL_PX + 16 - WIDTH_PX / 2,
              top_px = 100 * CELL_PX + 16 - HEIGHT_PX / 2;
    render_fixture_draw(f->render, next, 0, left_px, top_px);
    assert_int_equal(render_fixture_rgb_at(f->render, 7, 3), sheet_rgb(left_px + 7, top_px + 3));
    assert_true(stream(f, next, NULL, 0));
    assert_true(stream(f, next, NULL, NEVER_US));
    assert_true(scenery_use(f->render->scenery).texture_size < both_size);
}

#define SCENERY_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENERY_TEST(a_stand_in_shows_until_streaming_is_done),
        SCENERY_TEST(a_layer_of_one_opacity_blends_with_what_is_under_it),
        SCENERY_TEST(a_margin_is_ready_before_the_view_moves_there),
        SCENERY_TEST(the_game_shows_what_render_map_does_enlarged_without_seams),
        SCENERY_TEST(large_tiles_are_averaged_down),
        SCENERY_TEST(a_flipped_tile_is_read_across_the_pages_that_it_lies_on),
        SCENERY_TEST(an_animation_follows_the_tick_both_ways),
        SCENERY_TEST(parallax_moves_a_layer_by_its_share_of_the_way_from_the_origin),
        SCENERY_TEST(memory_keeps_to_the_budget),
        SCENERY_TEST(the_next_level_is_ready_at_its_spawn_and_the_last_is_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
