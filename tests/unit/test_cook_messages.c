// What the cooker says about maps that it refuses, or cannot cook in full.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "shared/level/url.h"
#include "tests/support/assert_text.h"
#include "tests/support/kitchen.h"

static void expect_refusal(Kitchen *kitchen, const char *message, const char *tmx) {
    assert_false(kitchen_try_text(kitchen, tmx));
    assert_text_contains(kitchen->error.text, message);
    assert_int_equal(kitchen->packages.count, 0);
}

static void expect_one_warning(Kitchen *kitchen, const char *message, const char *tmx) {
    kitchen_cook(kitchen, tmx);
    assert_text_contains(kitchen->warnings, message);
    assert_ptr_equal(strchr(kitchen->warnings, '\n'), strrchr(kitchen->warnings, '\n'));
}

// A map whose body is `count` times `open`, and then as many times `close`.
static void expect_too_many(Kitchen *kitchen, const char *message, size_t count, const char *open,
                            const char *close) {
    Bytes body = bytes_alloc(count * (strlen(open) + strlen(close)) + 1);
    char *end = (char *)body.data;
    for (size_t i = 0; i < 2 * count; i++)
        end = stpcpy(end, i < count ? open : close);
    Bytes tmx = bytes_alloc(body.size + sizeof MAP(""));
    snprintf((char *)tmx.data, tmx.size, MAP("%s"), (const char *)body.data);
    expect_refusal(kitchen, message, (const char *)tmx.data);
    bytes_free(&body);
    bytes_free(&tmx);
}

#define TILESET_OF(image) "<tileset firstgid='1' tilewidth='2' tileheight='2'>" image "</tileset>"
#define ONE_TILE LAYER("", "1,0,0,0,0,0")

static void test_a_missing_map_lists_those_that_there_are(void **state) {
    Kitchen *kitchen = *state;
    assert_false(kitchen_try(kitchen, "nowhere"));
    assert_text_contains(kitchen->error.text, "no map named 'nowhere'");
    assert_text_contains(kitchen->error.text, DEFAULT_MAP);
    const Path path = scratch_path(&kitchen->scratch, "nowhere.tmx");
    assert_false(kitchen_try(kitchen, path.text));
    assert_text_contains(kitchen->error.text, path.text);
}

static void test_files_that_are_not_tmx(void **state) {
    expect_refusal(*state, "map.tmx: the file is empty", "");
    expect_refusal(*state, "map.tmx: the file is JSON", "\n{\"type\": \"map\"}");
    expect_refusal(*state, "map.tmx: this is not a Tiled map", "<tileset/>");
    expect_refusal(*state, "map.tmx:1: broken XML", "a shopping list");
    expect_refusal(*state, "map.tmx:3: broken XML (Opening and ending tag mismatch",
                   MAP("<group></layer>\n\n<"));
    expect_refusal(*state, "map.tmx:2: XML entities are not allowed",
                   "<!DOCTYPE map [\n<!ENTITY sheet SYSTEM 'sheet.png'>]>" MAP("&sheet;"));
}

static void test_kinds_of_map_that_are_not_supported(void **state) {
    expect_refusal(*state, "map.tmx:1: isometric maps", MAP_WITH("orientation='isometric'", ""));
    expect_refusal(*state, "map.tmx:1: infinite maps", MAP_WITH("infinite='1'", ""));
    expect_refusal(*state, "map.tmx:1: the grid is not square",
                   "<map width='1' height='1' tilewidth='2' tileheight='3'/>");
    expect_refusal(*state, "map.tmx:2: tileset '' is a collection",
                   MAP_WITH("", TILESET_OF("<tile id='0'><image source='sheet.png'/></tile>")));
    expect_refusal(*state, "map.tmx:2: embedded images",
                   MAP_WITH("", TILESET_OF("<image format='png'/>")));
}

static void test_missing_and_broken_tilesets_and_images(void **state) {
    Kitchen *kitchen = *state;
    const char *const external = MAP_WITH("", "<tileset firstgid='1' source='my set.tsx'/>");
    expect_refusal(kitchen, "map.tmx:2: cannot read", external);
    scratch_write(&kitchen->scratch, "my set.tsx", "\n\n" TILESET_OF("<image source='a.png'/>"));
    expect_refusal(kitchen, "my set.tsx:3: cannot read", external);
    assert_text_contains(kitchen->error.text, "a.png");
    scratch_write(&kitchen->scratch, "a.png", "no picture");
    expect_refusal(kitchen, "my set.tsx:3: cannot decode a.png", external);
    scratch_write(&kitchen->scratch, "a.png", "P6 8193 1 255\n");
    expect_refusal(kitchen, "a.png is 8193 x 1 pixels", external);
}

static void test_bad_attributes(void **state) {
    expect_refusal(*state, "map.tmx:1: <map> has no 'width'", "<map/>");
    expect_refusal(*state, "width '2049' is not a whole number from 1 to 2048",
                   "<map width='2049'/>");
    expect_refusal(*state, "'red' is not a colour", MAP_WITH("backgroundcolor='red'", ""));
    expect_refusal(*state, "map.tmx:3: x 'nan' is not a number",
                   MAP(OBJECTS("<object type='spawn' x='nan'/>")));
    expect_refusal(*state, "map.tmx:3: 'above' is 'maybe'",
                   MAP("<group>" PROPERTY("above", "maybe") "</group>"));
    expect_refusal(*state, "map.tmx:3: value '257' is not a whole number from 1 to 256",
                   MAP(OBJECTS("<object type='nest'>" PROPERTY("count", "257") "</object>")));
}

static void test_bad_layer_data(void **state) {
    const char *const damaged[] = {
        MAP("<layer/>"),
        MAP(LAYER("", "1,1,1,1,1")),
        MAP(LAYER("", "1,1,1,1,1,1,1")),
        MAP(LAYER("", "1,1,x,1,1,1")),
        MAP(LAYER("", "1,1,-1,1,1,1")),
        MAP("<layer><data><tile/></data></layer>"),
        MAP("<layer><data encoding='base64'>AAAA</data></layer>"),
        MAP("<layer><data encoding='base64'>!</data></layer>"),
        MAP("<layer><data encoding='base64' compression='zstd'>AAAA</data></layer>"),
        // Zeros: too few, and too many.
        MAP("<layer><data encoding='base64' compression='zlib'>eJxjYMAEAAAUAAE=</data></layer>"),
        MAP("<layer><data encoding='base64' compression='zlib'>eJxjYMANAAAcAAE=</data></layer>"),
    };
    for (size_t i = 0; i < COUNT_OF(damaged); i++)
        expect_refusal(*state, "map.tmx:3: layer '' is damaged", damaged[i]);
    expect_refusal(*state, "'hex' is unknown", MAP("<layer><data encoding='hex'/></layer>"));
    expect_refusal(*state, "'lzma' is unknown",
                   MAP("<layer><data encoding='base64' compression='lzma'/></layer>"));
    expect_refusal(*state, "layer 'floor' uses tile 9", MAP(LAYER("name='floor'", "9,0,0,0,0,0")));
    expect_refusal(*state, "every cell is a wall", MAP(LAYER("name='collision'", "1,1,1,1,1,1")));
}

static void test_limits(void **state) {
    expect_too_many(*state, "nest at most 64 deep", 65, "<group>", "</group>");
    expect_too_many(*state, "at most 256 layers", LEVEL_LAYERS_MAX + 1, ONE_TILE, "");
    expect_too_many(*state, "at most 1023 tilesets", LEVEL_TEXTURES_MAX, TILESET_WITH("", ""), "");
    expect_too_many(*state, "at most 4096 markers", LEVEL_MARKERS_MAX + 1,
                    OBJECTS("<object type='spawn'/>"), "");
    expect_too_many(*state, "map.tmx: its nests hold 16640 creatures", 65,
                    OBJECTS("<object type='nest'>" PROPERTY("count", "256") "</object>"), "");
}

static void test_layers_and_objects_that_are_left_out_get_one_warning(void **state) {
    expect_one_warning(*state, "map.tmx:3: image layers",
                       MAP("<imagelayer><image source='sheet.png'/></imagelayer>"));
    expect_one_warning(*state, "map.tmx:3: tile and text objects",
                       MAP(OBJECTS("<object gid='1'/>\n<object><text/></object>")));
    expect_one_warning(*state, "templates", MAP(OBJECTS("<object template='a.tx'/>")));
    expect_one_warning(*state, "objects make no walls",
                       MAP("<objectgroup name='collision'><object/></objectgroup>"));
    expect_one_warning(*state, "offsets", MAP("<group offsetx='1'>" ONE_TILE "</group>"));
    expect_one_warning(*state, "tint", MAP("<group tintcolor='#ff0000'>" ONE_TILE "</group>"));
    expect_one_warning(*state, "parallax", MAP(LAYER("parallaxy='2'", "1,0,0,0,0,0")));
    expect_one_warning(*state, "blend modes", MAP(LAYER("mode='add'", "1,0,0,0,0,0")));
}

#define LARGE_TILE(attributes)                                                                     \
    "<tileset firstgid='1' tilewidth='4' tileheight='4' " attributes                               \
    "><image source='sheet.png'/></tileset>" ONE_TILE

static void test_what_is_left_out_of_tilesets_gets_one_warning(void **state) {
    expect_one_warning(*state, "map.tmx:2: offsets",
                       MAP_WITH("", TILESET_WITH("", "<tileoffset y='1'/>") ONE_TILE));
    expect_one_warning(*state, "animated tiles",
                       MAP_WITH("", TILESET_WITH("", "<tile id='0'><animation/></tile>") ONE_TILE));
    expect_one_warning(
        *state, "collision shapes",
        MAP_WITH("", TILESET_WITH("", "<tile id='0'>" OBJECTS("<object/>") "</tile>") ONE_TILE));
    expect_one_warning(*state, "not scaled", MAP_WITH("", LARGE_TILE("tilerendersize='grid'")));
    expect_one_warning(*state, "render order", MAP_WITH("renderorder='left-up'", LARGE_TILE("")));
}

static void test_what_is_hidden_is_not_missed(void **state) {
    Kitchen *kitchen = *state;
    kitchen_cook(kitchen,
                 MAP("<group visible='0' tintcolor='#ff0000' offsetx='1'>" ONE_TILE
                     "<imagelayer><image/></imagelayer>" OBJECTS("<object gid='1'/>") "</group>"));
    assert_string_equal(kitchen->warnings, "");
}

static void test_a_marker_in_a_wall_or_off_the_map_is_left_out(void **state) {
    Kitchen *kitchen = *state;
    const Level *level = kitchen_cook(
        kitchen,
        MAP(OBJECTS("<object type='health' x='1'/>\n<object type='spawn' x='3' y='-0.5'/>\n"
                    "<object type='nest' x='1e30'/><object type='spawn' x='3'/>")
                LAYER("name='collision'", "1,0,0,0,0,0")));
    assert_int_equal(level->marker_count, 1);
    assert_text_contains(kitchen->warnings, "map.tmx:3: this health is in a wall");
    assert_text_contains(kitchen->warnings, "map.tmx:4: this spawn");
    assert_text_contains(kitchen->warnings, "map.tmx:5: this nest");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        KITCHEN_TEST(test_a_missing_map_lists_those_that_there_are),
        KITCHEN_TEST(test_files_that_are_not_tmx),
        KITCHEN_TEST(test_kinds_of_map_that_are_not_supported),
        KITCHEN_TEST(test_missing_and_broken_tilesets_and_images),
        KITCHEN_TEST(test_bad_attributes),
        KITCHEN_TEST(test_bad_layer_data),
        KITCHEN_TEST(test_limits),
        KITCHEN_TEST(test_layers_and_objects_that_are_left_out_get_one_warning),
        KITCHEN_TEST(test_what_is_left_out_of_tilesets_gets_one_warning),
        KITCHEN_TEST(test_what_is_hidden_is_not_missed),
        KITCHEN_TEST(test_a_marker_in_a_wall_or_off_the_map_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
