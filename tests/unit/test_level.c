// Levels through their packages and back, and packages that a hostile server might send.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "shared/base/compress.h"
#include "shared/level/level.h"
#include "tests/support/assert_text.h"

enum { WIDTH_CELLS = 3, HEIGHT_CELLS = 2, CELL_COUNT = WIDTH_CELLS * HEIGHT_CELLS };

typedef struct {
    Level level;
    uint8_t solid[CELL_COUNT];
    Marker markers[LEVEL_MARKERS_MAX];
    uint8_t pixels[2][4 * 2 * 4];
    Texture textures[3];
    Tile tiles[2];
    uint32_t squares[CELL_COUNT];
    Layer layer;
    PackageSet packages; // Of the level as set up.
} Sample;

static int setup(void **state) {
    Sample *sample = NEW(Sample, 1);
    *state = sample;
    *sample = (Sample){
        .level = {.name = "sample",
                  .width_cells = WIDTH_CELLS,
                  .height_cells = HEIGHT_CELLS,
                  .solid = sample->solid,
                  .marker_count = 2,
                  .markers = sample->markers,
                  .art = {.cell_px = 2,
                          .background_rgb = 0x123456,
                          .texture_count = 2,
                          .layer_count = 1,
                          .tile_count = 2,
                          .textures = sample->textures,
                          .tiles = sample->tiles,
                          .layers = &sample->layer}},
        .solid = {1, 0, 0, 0, 0, 1},
        .markers = {{MARKER_SPAWN, 1, 0, 0}, {MARKER_NEST, 0, 1, 5}},
        .pixels = {{1, 2, 3, 4}, {5, 6, 7, 8}},
        .textures = {{4, 2, sample->pixels[0]}, {2, 4, sample->pixels[1]}},
        .tiles = {{0, 2, 0, 2, 2}, {1, 0, 0, 2, 4}},
        .squares = {1, 0, 2 | SQUARE_FLIPS, 1 | SQUARE_FLIP_X, 0, 2},
        .layer = {.squares = sample->squares, .opacity = 200, .above = true},
    };
    Error error;
    return level_pack(&sample->level, &sample->packages, &error) ? 0 : -1;
}

static int teardown(void **state) {
    Sample *sample = *state;
    package_set_free(&sample->packages);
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

static Bytes unpacked(const Package *package) {
    Bytes bytes = {0};
    Error error;
    assert_true(decompress_bytes(package->bytes.data, package->bytes.size, 1024, &bytes, &error));
    return bytes;
}

// With a hash to match, as a hostile server would send it.
static void forge(Package *package, const uint8_t *data, size_t size) {
    bytes_free(&package->bytes);
    *package = package_make("forged", compress_bytes(data, size, COMPRESS_FAST));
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
    assert_int_equal(level->marker_count, 2);
    assert_int_equal(level->markers[1].kind, MARKER_NEST);
    assert_int_equal(level->markers[1].y_cell, 1);
    assert_int_equal(level->markers[1].count, 5);
    assert_int_equal(level->art.background_rgb, 0x123456);
    assert_memory_equal(level->art.textures[1].rgba, sample->pixels[1], sizeof sample->pixels[1]);
    assert_memory_equal(level->art.tiles, sample->tiles, sizeof sample->tiles);
    assert_memory_equal(level->art.layers[0].squares, sample->squares, sizeof sample->squares);
    assert_int_equal(level->art.layers[0].opacity, 200);
    assert_true(level->art.layers[0].above);
    level_destroy(level);
}

static void test_the_first_hash_stands_for_the_textures_too(void **state) {
    Sample *sample = *state;
    sample->pixels[1][0]++;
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
    expect_load_refusal(&sample->packages, "'texture 2' does not match its hash");
}

static void test_refuses_a_bomb_by_its_header(void **state) {
    (void)state;
    // The start of a zstd frame that promises 2 GiB.
    uint8_t frame[] = {0x28, 0xb5, 0x2f, 0xfd, 0x80, 0x00, 0x00, 0x00, 0x00, 0x80};
    Package bomb = package_make("bomb", (Bytes){frame, sizeof frame});
    expect_load_refusal(&(PackageSet){1, &bomb}, "unpacks to 2147483648 bytes");
}

static void test_refuses_a_level_of_any_other_length(void **state) {
    Sample *sample = *state;
    Bytes bytes = unpacked(&sample->packages.items[0]);
    uint8_t padded[1024] = {0};
    memcpy(padded, bytes.data, bytes.size);
    for (size_t size = 0; size <= bytes.size + 1; size++) {
        if (size == bytes.size) continue;
        forge(&sample->packages.items[0], padded, size);
        expect_load_refusal(&sample->packages, "not a level");
    }
    bytes_free(&bytes);
}

static void test_a_level_with_any_bit_flipped_is_refused_or_whole(void **state) {
    Sample *sample = *state;
    Bytes bytes = unpacked(&sample->packages.items[0]);
    size_t loaded_count = 0;
    for (size_t bit = 0; bit < 8 * bytes.size; bit++) {
        const uint8_t mask = (uint8_t)(1 << bit % 8);
        bytes.data[bit / 8] ^= mask;
        forge(&sample->packages.items[0], bytes.data, bytes.size);
        bytes.data[bit / 8] ^= mask;
        Error error;
        Level *level = level_load(&sample->packages, &error);
        if (!level) continue;
        loaded_count++;
        assert_true(level_check(level, &error));
        level_destroy(level);
    }
    assert_in_range(loaded_count, 1, 2 * bytes.size);
    bytes_free(&bytes);
}

static void test_markers_stand_on_floor_and_include_a_spawn(void **state) {
    Sample *sample = *state;
    sample->markers[0].x_cell = 0;
    expect_pack_refusal(&sample->level, "cell 0, 0 is in a wall");
    sample->markers[0].x_cell = WIDTH_CELLS;
    expect_pack_refusal(&sample->level, "cell 3, 0 is in a wall");
    sample->markers[0] = (Marker){MARKER_HEALTH, 1, 0, 0};
    expect_pack_refusal(&sample->level, "no spawn");
}

static void test_creatures_are_bounded(void **state) {
    Sample *sample = *state;
    sample->markers[1].count = NEST_CREATURES_MAX + 1;
    expect_pack_refusal(&sample->level, "out of range");
    sample->level.marker_count = 2 + LEVEL_CREATURES_MAX / NEST_CREATURES_MAX;
    for (uint16_t i = 1; i < sample->level.marker_count; i++)
        sample->markers[i] = (Marker){MARKER_NEST, 1, 0, NEST_CREATURES_MAX};
    expect_pack_refusal(&sample->level, "16640 creatures");
}

static void test_tiles_lie_inside_textures(void **state) {
    Sample *sample = *state;
    const Tile tiles[] = {{2, 0, 0, 1, 1}, {0, 3, 0, 2, 2}, {0, 0, 1, 2, 2}};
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
        sample->textures[i] = (Texture){TEXTURE_SIDE_MAX_PX, TEXTURE_SIDE_MAX_PX, NULL};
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
        SAMPLE_TEST(test_creatures_are_bounded),
        SAMPLE_TEST(test_tiles_lie_inside_textures),
        SAMPLE_TEST(test_grids_hold_only_what_exists),
        SAMPLE_TEST(test_too_much_art_is_refused_without_its_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
