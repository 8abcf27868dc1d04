// Levels through their packages and back, and packages that a hostile server might send.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "client/view/scenery/painting.h"
#include "shared/level/blocks.h"
#include "shared/level/cook_process.h"
#include "shared/level/loader.h"
#include "tests/support/assert_text.h"

enum { GAME_CLASS = 3 }; // The level's format does not know what a game's classes mean.
enum { WIDTH_CELLS = 3, HEIGHT_CELLS = 2, CELL_COUNT = WIDTH_CELLS * HEIGHT_CELLS };

typedef struct {
    Level level;
    uint8_t solid[CELL_COUNT];
    LevelObject objects[LEVEL_MARKERS_MAX];
    Texture textures[3];
    Tile tiles[2];
    TileFrame frame;
    Prop prop;
    uint32_t squares[CELL_COUNT];
    Layer layers[2];
    PackageSet packages; // Of the level as set up.
} Sample;

static const Pixel PIXELS[] = {1, 2, 3, 4, 5, 6, 7, 8};

static int setup(void **state) {
    Sample *sample = NEW(Sample, 1);
    *state = sample;
    *sample = (Sample){
        .level = {.name = "sample",
                  .game = "test",
                  .width_cells = WIDTH_CELLS,
                  .height_cells = HEIGHT_CELLS,
                  .solid = sample->solid,
                  .object_count = 2,
                  .objects = sample->objects,
                  .art = {.cell_px = 2,
                          .background_rgb = 0x123456,
                          .grid = {WIDTH_CELLS, HEIGHT_CELLS, 2, 2, false, true},
                          .texture_count = 2,
                          .layer_count = 2,
                          .tile_count = 2,
                          .frame_count = 1,
                          .prop_count = 1,
                          .square_count = CELL_COUNT,
                          .textures = sample->textures,
                          .tiles = sample->tiles,
                          .frames = &sample->frame,
                          .props = &sample->prop,
                          .squares = sample->squares,
                          .layers = sample->layers}},
        .solid = {1, 0, 0, 0, 0, 1},
        .objects = {{.class_index = OBJECT_SPAWN, .area = {1, 0, 1, 1}},
                    {.class_index = GAME_CLASS, .area = {0, 1, 1, 1}, .properties[1] = 5}},
        .textures = {texture_pack(PIXELS, 4, 2), texture_pack(PIXELS, 2, 4)},
        .tiles = {{.x_px = 2, .width_px = 2, .height_px = 2, .offset_y_px = -3},
                  {.texture = 1, .width_px = 2, .height_px = 4, .frame_count = 1}},
        .frame = {0, 100},
        .prop = {1, {-5, 6}, {512, 0}, {0, 512}, 255},
        .squares = {1, 0, 2 | SQUARE_FLIPS, 1 | SQUARE_FLIP_X, 0, 2},
        .layers = {{LAYER_GRID, .count = CELL_COUNT, .opacity = 200, .above = true},
                   {LAYER_PROPS, .count = 1, .opacity = 255}},
    };
    Error error;
    return level_pack(&sample->level, &sample->packages, &error) ? 0 : -1;
}

static int teardown(void **state) {
    Sample *sample = *state;
    package_set_free(&sample->packages);
    texture_free(&sample->textures[0]);
    texture_free(&sample->textures[1]);
    memory_free(sample);
    return 0;
}

static void expect_load_refusal(const PackageSet *packages, const char *reason) {
    Error error = {0};
    assert_null(level_load(packages, &error));
    assert_text_contains(error.text, reason);
}

static void expect_pack_refusal(Level *level, const char *reason) {
    PackageSet packages;
    Error error = {0};
    assert_false(level_pack(level, &packages, &error));
    assert_text_contains(error.text, reason);
    assert_int_equal(packages.count, 0);
}

// The package with one bit of its unpacked blocks flipped, and a hash to match, as a hostile server
// would send it. False past the last bit.
static bool forge(const Package *package, size_t bit, Package *forged) {
    BlockWriter writer = block_writer(0);
    size_t first_bit = 0;
    for (size_t offset = 0; offset < package->bytes.size;) {
        Bytes block;
        Error error;
        assert_true(block_read(package->bytes, &offset, &block, &error));
        if (bit - first_bit < 8 * block.size)
            block.data[(bit - first_bit) / 8] ^= (uint8_t)(1 << bit % 8);
        first_bit += 8 * block.size;
        block_write(&writer, block.data, block.size);
        bytes_free(&block);
    }
    bytes_free(&forged->bytes);
    *forged = package_make("forged", block_writer_finish(&writer));
    return bit < first_bit;
}

static void test_hash_is_blake2b_256(void **state) {
    (void)state;
    const Hash hash = hash_of((const uint8_t *)"abc", 3);
    const HashText hex = hash_text(&hash);
    assert_string_equal(hex.text,
                        "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319");
}

static void test_a_level_comes_back_as_it_was_packed(void **state) {
    const Sample *sample = *state;
    Error error;
    Level *level = level_load(&sample->packages, &error);
    assert_non_null(level);
    assert_string_equal(level->name, "sample");
    assert_true(hash_equal(&level->hash, &sample->packages.items[0].hash));
    assert_int_equal(level->width_cells, WIDTH_CELLS);
    assert_int_equal(level->height_cells, HEIGHT_CELLS);
    assert_memory_equal(level->solid, sample->solid, sizeof sample->solid);
    assert_int_equal(level->object_count, 2);
    assert_int_equal(level->objects[1].class_index, GAME_CLASS);
    assert_int_equal(level->objects[1].area.y_cell, 1);
    assert_int_equal(level->objects[1].properties[1], 5);
    assert_int_equal(level->art.background_rgb, 0x123456);
    Page *page = texture_unpack_page(&level->art.textures[1], 0, 0);
    assert_memory_equal(page->pixels, PIXELS, sizeof PIXELS);
    memory_free(page);
    assert_int_equal(texture_stand_in_at(&level->art.textures[1], 1, 3), 4);
    assert_int_equal(level->art.tiles[0].offset_y_px, -3);
    assert_int_equal(level->art.frames[0].duration_ms, 100);
    assert_int_equal(level->art.props[0].corner.x, -5);
    assert_memory_equal(level->art.squares, sample->squares, sizeof sample->squares);
    assert_int_equal(level->art.layers[0].opacity, 200);
    assert_true(level->art.layers[0].above);
    level_destroy(level);
}

static void test_the_first_hash_stands_for_the_textures_too(void **state) {
    Sample *sample = *state;
    texture_free(&sample->textures[1]);
    sample->textures[1] = texture_pack((Pixel[8]){0}, 2, 4);
    PackageSet repainted;
    Error error;
    assert_true(level_pack(&sample->level, &repainted, &error));
    assert_false(hash_equal(&repainted.items[0].hash, &sample->packages.items[0].hash));
    assert_true(hash_equal(&repainted.items[1].hash, &sample->packages.items[1].hash));
    Package mixed[] = {sample->packages.items[0], repainted.items[1], repainted.items[2]};
    expect_load_refusal(&(PackageSet){COUNT_OF(mixed), mixed}, "the level names another");
    package_set_free(&repainted);
}

static void test_refuses_a_set_that_is_incomplete_or_damaged(void **state) {
    Sample *sample = *state;
    Package *items = sample->packages.items;
    expect_load_refusal(&(PackageSet){0}, "not 0");
    expect_load_refusal(&(PackageSet){2, items}, "needs 3 packages");
    expect_load_refusal(&(PackageSet){2, items + 1}, "not a level");
    expect_load_refusal(&(PackageSet){1, &(Package){.bytes.size = PACKAGE_SIZE_MAX + 1}},
                        "128 MiB");
    items[2].bytes.data[0] ^= 1;
    expect_load_refusal(&sample->packages, "'texture 2': it does not match its hash");
}

static void test_refuses_a_bomb_by_its_header(void **state) {
    (void)state;
    // An empty zstd frame that promises 2 GiB.
    uint8_t frame[] = {0x28, 0xb5, 0x2f, 0xfd, 0x80, 0x00, 0x00,
                       0x00, 0x00, 0x80, 0x01, 0x00, 0x00};
    Package bomb = package_make("bomb", (Bytes){frame, sizeof frame});
    expect_load_refusal(&(PackageSet){1, &bomb}, "unpacks to 2147483648 bytes");
}

static void test_refuses_a_level_of_any_other_length(void **state) {
    Sample *sample = *state;
    Package *package = &sample->packages.items[0];
    const size_t whole_size = package->bytes.size;
    uint8_t padded[1024] = {0};
    memcpy(padded, package->bytes.data, whole_size);
    for (size_t size = 0; size <= whole_size + 1; size++) {
        if (size == whole_size) continue;
        bytes_free(&package->bytes);
        *package = package_make("cut", bytes_copy(padded, size));
        expect_load_refusal(&sample->packages, "bad package 'cut'");
    }
}

// Under the sanitizers, this shows that the view can rely on what the loader let through.
static void paint_all(const LevelArt *art, Lru *pages) {
    Pixel pixels[8 * 8] = {0};
    Painting painting = {.layers = {art->layer_count, {0, 1}},
                         .time_ms = 12345,
                         .raster = {pixels, 8, 8},
                         .origin_px = {-1, -1},
                         .map_px_per_pixel = 1,
                         .pages = pages};
    while (!painting_advance(&painting, art))
        continue;
}

static void test_a_level_with_any_bit_flipped_is_refused_or_whole(void **state) {
    Sample *sample = *state;
    Package items[] = {{.name = ""}, sample->packages.items[1], sample->packages.items[2]};
    size_t bit = 0, loaded_count = 0;
    for (; forge(&sample->packages.items[0], bit, &items[0]); bit++) {
        Error error;
        Level *level = level_load(&(PackageSet){COUNT_OF(items), items}, &error);
        if (!level) continue;
        loaded_count++;
        Lru *pages = lru_create(memory_free);
        paint_all(&level->art, pages);
        paint_all(&level->art, NULL);
        lru_destroy(pages);
        PackageSet again;
        assert_true(level_pack(level, &again, &error));
        package_set_free(&again);
        level_destroy(level);
    }
    assert_in_range(loaded_count, 1, bit / 2);
    bytes_free(&items[0].bytes);
}

static void replace_last_block(Texture *texture, const void *data, size_t size) {
    size_t offset = 0, last = 0;
    Error error;
    while (offset < texture->package.size) {
        last = offset;
        assert_true(block_skip(texture->package, &offset, &error));
    }
    BlockWriter writer = {COMPRESS_FAST, {texture->package.data, last}, texture->package.size};
    block_write(&writer, data, size);
    texture->package = block_writer_finish(&writer);
    texture->hash = hash_of(texture->package.data, texture->package.size);
}

static void test_a_page_of_the_wrong_size_comes_out_transparent(void **state) {
    Sample *sample = *state;
    uint8_t junk[4096];
    memset(junk, 0xff, sizeof junk);
    replace_last_block(&sample->textures[0], junk, sizeof junk);
    package_set_free(&sample->packages);
    Error error;
    assert_true(level_pack(&sample->level, &sample->packages, &error));
    Level *level = level_load(&sample->packages, &error);
    assert_non_null(level);
    Page *page = texture_unpack_page(&level->art.textures[0], 0, 0);
    assert_memory_equal(page->pixels, (Pixel[8]){0}, sizeof PIXELS);
    memory_free(page);
    level_destroy(level);
}

static void test_a_texture_is_of_the_size_that_the_level_says(void **state) {
    Sample *sample = *state;
    sample->textures[0].height_px++;
    package_set_free(&sample->packages);
    Error error;
    assert_true(level_pack(&sample->level, &sample->packages, &error));
    expect_load_refusal(&sample->packages, "not the texture that the level describes");
}

static void test_a_large_level_loads_in_many_slices_and_can_be_abandoned(void **state) {
    Sample *sample = *state;
    Level *large = &sample->level;
    large->width_cells = large->height_cells = 1024;
    large->solid = NEW(uint8_t, level_cell_count(large));
    large->solid[level_cell_count(large) - 1] = 1;
    Error error;
    for (int stop = 40; stop <= 400; stop *= 10) {
        PackageSet packages;
        assert_true(level_pack(large, &packages, &error));
        LevelLoader *loader = level_loader_create(&packages);
        assert_int_equal(packages.count, 0);
        Level *level = NULL;
        for (int i = 0; i < stop && !level; i++)
            assert_int_not_equal(level_loader_step(loader, &level, &error), LOAD_FAILED);
        level_loader_destroy(loader);
        assert_int_equal(level != NULL, stop == 400);
        if (level) assert_memory_equal(level->solid, large->solid, level_cell_count(large));
        level_destroy(level);
    }
    memory_free(large->solid);
}

static void test_a_bundle_holds_all_the_packages(void **state) {
    const Sample *sample = *state;
    Bytes bundle = bundle_write(&sample->packages);
    PackageSet packages;
    Error error;
    assert_false(bundle_read((Bytes){bundle.data, bundle.size - 1}, &packages, &error));
    assert_true(bundle_read(bundle, &packages, &error));
    assert_int_equal(packages.count, 3);
    assert_true(hash_equal(&packages.items[2].hash, &sample->packages.items[2].hash));
    package_set_free(&packages);
    bytes_free(&bundle);
}

static void test_the_lists_of_art_name_only_what_exists(void **state) {
    Sample *sample = *state;
    sample->layers[1].first = 1;
    expect_pack_refusal(&sample->level, "layer 1 holds more than there is");
    sample->layers[0].count--;
    expect_pack_refusal(&sample->level, "layer 0 does not fit the grid");
    sample->prop.tile = 2;
    expect_pack_refusal(&sample->level, "a prop uses a tile");
    sample->frame.tile = 2;
    expect_pack_refusal(&sample->level, "a frame uses a tile");
    sample->tiles[1].frame_count = 2;
    expect_pack_refusal(&sample->level, "frames that are not there");
}

static void test_markers_stand_on_floor_and_include_a_spawn(void **state) {
    Sample *sample = *state;
    sample->objects[0].area.x_cell = 0;
    expect_pack_refusal(&sample->level, "cell 0, 0 is in a wall");
    sample->objects[0].area.x_cell = WIDTH_CELLS;
    expect_pack_refusal(&sample->level, "cell 3, 0 is in a wall");
    sample->objects[0] = (LevelObject){.class_index = GAME_CLASS, .area = {1, 0, 1, 1}};
    expect_pack_refusal(&sample->level, "no spawn");
}

static void test_tiles_lie_inside_textures(void **state) {
    Sample *sample = *state;
    const Tile tiles[] = {{.texture = 2, .width_px = 1, .height_px = 1},
                          {.x_px = 3, .width_px = 2, .height_px = 2},
                          {.y_px = 1, .width_px = 2, .height_px = 2}};
    for (size_t i = 0; i < COUNT_OF(tiles); i++) {
        sample->tiles[1] = tiles[i];
        expect_pack_refusal(&sample->level, "tile 1 is not inside");
    }
}

static void test_grids_hold_only_what_exists(void **state) {
    Sample *sample = *state;
    const uint32_t squares[] = {3, SQUARE_FLIP_X, 1 | (SQUARE_TILE_MASK + 1)};
    for (size_t i = 0; i < COUNT_OF(squares); i++) {
        sample->squares[CELL_COUNT - 1] = squares[i];
        expect_pack_refusal(&sample->level, "a tile that is not there");
    }
    sample->solid[0] = 2;
    expect_pack_refusal(&sample->level, "neither wall nor floor");
}

static void test_too_much_art_is_refused_without_its_pixels(void **state) {
    Sample *sample = *state;
    sample->level.art.texture_count = COUNT_OF(sample->textures);
    for (size_t i = 0; i < COUNT_OF(sample->textures); i++)
        sample->textures[i].width_px = sample->textures[i].height_px = TEXTURE_SIDE_MAX_PX;
    expect_pack_refusal(&sample->level, "pixels in all");
}

#define SAMPLE_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hash_is_blake2b_256),
        SAMPLE_TEST(test_a_level_comes_back_as_it_was_packed),
        SAMPLE_TEST(test_the_first_hash_stands_for_the_textures_too),
        SAMPLE_TEST(test_refuses_a_set_that_is_incomplete_or_damaged),
        cmocka_unit_test(test_refuses_a_bomb_by_its_header),
        SAMPLE_TEST(test_refuses_a_level_of_any_other_length),
        SAMPLE_TEST(test_a_level_with_any_bit_flipped_is_refused_or_whole),
        SAMPLE_TEST(test_markers_stand_on_floor_and_include_a_spawn),
        SAMPLE_TEST(test_tiles_lie_inside_textures),
        SAMPLE_TEST(test_grids_hold_only_what_exists),
        SAMPLE_TEST(test_too_much_art_is_refused_without_its_pixels),
        SAMPLE_TEST(test_a_page_of_the_wrong_size_comes_out_transparent),
        SAMPLE_TEST(test_a_texture_is_of_the_size_that_the_level_says),
        SAMPLE_TEST(test_a_large_level_loads_in_many_slices_and_can_be_abandoned),
        SAMPLE_TEST(test_a_bundle_holds_all_the_packages),
        SAMPLE_TEST(test_the_lists_of_art_name_only_what_exists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
