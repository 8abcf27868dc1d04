// What the cooker makes of maps that it accepts.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "shared/level/url.h"
#include "tests/support/kitchen.h"

static const Tile *tile_at(const Level *level, uint16_t layer, size_t cell) {
    const uint32_t tile_number = level->art.layers[layer].squares[cell] & SQUARE_TILE_MASK;
    assert_int_not_equal(tile_number, 0);
    return &level->art.tiles[tile_number - 1];
}

static void expect_tile(const Level *level, size_t cell, Tile expected) {
    assert_memory_equal(tile_at(level, 0, cell), &expected, sizeof expected);
}

// Row after row, with '#' for a wall.
static void expect_walls(const Level *level, const char *picture) {
    assert_int_equal(level_cell_count(level), strlen(picture));
    for (size_t cell = 0; picture[cell]; cell++)
        assert_int_equal(level->solid[cell], picture[cell] == '#');
}

static void expect_marker(const Level *level, uint16_t index, Marker expected) {
    assert_true(index < level->marker_count);
    assert_int_equal(level->markers[index].kind, expected.kind);
    assert_int_equal(level->markers[index].x_cell, expected.x_cell);
    assert_int_equal(level->markers[index].y_cell, expected.y_cell);
    assert_int_equal(level->markers[index].count, expected.count);
}

static void test_every_encoding_cooks_to_the_same_bytes(void **state) {
    const Level *level =
        kitchen_cook(*state, (Recipe){.csv = "\n1,0,8,\n2147483650,1073741825,536870917\n"});
    const uint32_t squares[] = {
        1, 0, 2, 3 | SQUARE_FLIP_X, 1 | SQUARE_FLIP_Y, 4 | SQUARE_FLIP_DIAGONAL};
    assert_memory_equal(level->art.layers[0].squares, squares, sizeof squares);
    expect_tile(level, 2, (Tile){0, 6, 2, 2, 2});

    const Hash hash = level->hash;
    static const Recipe recipes[] = {
        {.body = "<layer><data><tile gid='1'/><tile/><tile gid='8'/><tile gid='2147483650'/>"
                 "<tile gid='1073741825'/><tile gid='536870917'/></data></layer>"},
        {.body = "<layer><data encoding='base64'>\n"
                 "  AQAAAAAAAAAIAAAAAgAAgAEAAEAFAAAg\n</data></layer>"},
        {.body = "<layer><data encoding='base64' compression='zlib'>"
                 "eJxjZIAADiBmYmBoYGRgcGBlYFAAAAbEAPI=</data></layer>"},
        {.body = "<layer><data encoding='base64' compression='gzip'>"
                 "H4sIAAAAAAACA2NkgAAOIGZiYGhgZGBwYGVgUAAAtSZwQxgAAAA=</data></layer>"},
        {.body = "<layer><data encoding='base64' compression='zstd'>"
                 "KLUv/SAYwQAAAQAAAAAAAAAIAAAAAgAAgAEAAEAFAAAg</data></layer>"},
    };
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        assert_true(hash_equal(&kitchen_cook(*state, recipes[i])->hash, &hash));
}

static void test_reads_the_header_and_passes_over_what_it_does_not_know(void **state) {
    Kitchen *kitchen = *state;
    assert_true(kitchen_try_text(kitchen, "<!DOCTYPE map SYSTEM 'map.dtd'>"
                                          "<map width='3' height='2' tilewidth='2' tileheight='2'"
                                          " backgroundcolor='#80a0b0c0' novelty='1'>"
                                          "<!-- A note --><novelty/></map>"));
    const Level *level = kitchen->level;
    assert_string_equal(level->name, "map");
    assert_int_equal(level->width_cells, 3);
    assert_int_equal(level->height_cells, 2);
    assert_int_equal(level->art.cell_px, 2);
    assert_int_equal(level->art.background_rgb, 0xa0b0c0);
    assert_string_equal(kitchen->warnings, "");
}

static void test_an_external_tileset_with_margin_spacing_and_transparent_colour(void **state) {
    Kitchen *kitchen = *state;
    scratch_write(&kitchen->scratch, "my art/tiles/set.tsx",
                  "<tileset tilewidth='2' tileheight='3' margin='1' spacing='2'>"
                  "<image source='../../sheet.png' trans='010000'/></tileset>");
    const Path path = scratch_write(&kitchen->scratch, "my maps/the cave.tmx",
                                    "<map width='2' height='1' tilewidth='2' tileheight='2'>"
                                    "<tileset firstgid='5' source='../my art/tiles/set.tsx'/>"
                                    "<layer><data encoding='csv'>5,6</data></layer></map>");
    assert_true(kitchen_try(kitchen, path.text));
    assert_string_equal(kitchen->level->name, "the cave");
    expect_tile(kitchen->level, 0, (Tile){0, 1, 1, 2, 3});
    expect_tile(kitchen->level, 1, (Tile){0, 5, 1, 2, 3});
    const uint8_t rgba[] = {0, 0, 0, 255, 0, 0, 0, 0, 2, 0, 0, 255};
    assert_memory_equal(kitchen->level->art.textures[0].rgba, rgba, sizeof rgba);
}

static void test_only_images_that_are_drawn_are_sent_and_each_once(void **state) {
    const Kitchen *kitchen = *state;
    const Recipe recipe = {
        .body = "<tileset firstgid='9' tilewidth='4' tileheight='4'>"
                "  <image source='sheet.png'/></tileset>"
                "<tileset firstgid='11' tilewidth='2' tileheight='2'>"
                "  <image source='sheet.png' trans='#000000'/></tileset>"
                "<layer name='collision'><data encoding='csv'>11,0,0,0,0,0</data></layer>",
        .csv = "1,10,0,0,0,0",
    };
    const Level *level = kitchen_cook(*state, recipe);
    assert_int_equal(kitchen->packages.count, 2);
    assert_int_equal(level->art.tile_count, 2);
    expect_tile(level, 1, (Tile){0, 4, 0, 4, 4});
}

static void test_groups_pass_on_opacity_visibility_and_above(void **state) {
    const Recipe recipe = {
        .body = "<group opacity='0.5'>"
                "  <properties><property name='above' value='true'/></properties>"
                "  <layer opacity='0.5'><data encoding='csv'>1,0,0,0,0,0</data></layer>"
                "  <layer><properties><property name='above' value='false'/></properties>"
                "    <data encoding='csv'>2,0,0,0,0,0</data></layer>"
                "</group>"
                "<group visible='0'><layer><data encoding='csv'>3,0,0,0,0,0</data></layer></group>"
                "<layer visible='0'><data encoding='csv'>3,0,0,0,0,0</data></layer>",
        .csv = "4,0,0,0,0,0",
    };
    const Level *level = kitchen_cook(*state, recipe);
    assert_int_equal(level->art.layer_count, 3);
    assert_int_equal(level->art.layers[0].opacity, 64);
    assert_int_equal(level->art.layers[1].opacity, 128);
    assert_int_equal(level->art.layers[2].opacity, 255);
    assert_true(level->art.layers[0].above);
    assert_false(level->art.layers[1].above);
    assert_false(level->art.layers[2].above);
    assert_int_equal(tile_at(level, 2, 0)->x_px, 6);
}

static void test_a_collision_layer_makes_walls_and_no_art(void **state) {
    const Recipe recipe = {
        .body = "<layer name='Collision'><data encoding='csv'>1,0,0,0,0,0</data></layer>"
                "<layer name='COLLISION' visible='0'>"
                "  <data encoding='csv'>0,0,0,0,7,0</data></layer>",
    };
    const Level *level = kitchen_cook(*state, recipe);
    expect_walls(level, "#...#.");
    assert_int_equal(level->art.layer_count, 0);
}

static void test_solid_tiles_make_walls_where_they_are_drawn(void **state) {
    const Recipe recipe = {
        .tiles =
            "<tile id='1'><properties><property name='solid' value='true'/></properties></tile>"
            "<tile id='2'><properties><property name='solid' value='false'/></properties></tile>"
            "<tile id='99'/>",
        .body = "<layer><data encoding='csv'>1,2,3,2147483650,0,0</data></layer>"
                "<layer visible='0'><data encoding='csv'>2,2,2,2,2,2</data></layer>",
        .csv = "0,1,0,0,0,0",
    };
    const Level *level = kitchen_cook(*state, recipe);
    expect_walls(level, ".#.#..");
}

static void test_markers_come_from_type_or_class(void **state) {
    const Recipe recipe = {
        .body = "<objectgroup>"
                "  <object type='Spawn' x='2' y='1.9'><point/></object>"
                "  <object class='NEST' x='0' y='0'/>"
                "  <object type='nest' x='0' y='0'>"
                "    <properties><property name='count' value='30'/></properties></object>"
                "  <object name='health' type='door' x='0' y='0'/>"
                "  <object type='health' x='5' y='3' visible='0'/>"
                "  <object type='scatter' x='0' y='2'/>"
                "  <object type='rocket' x='4' y='0'/>"
                "</objectgroup>",
    };
    const Level *level = kitchen_cook(*state, recipe);
    assert_int_equal(level->marker_count, 6);
    expect_marker(level, 0, (Marker){MARKER_SPAWN, 1, 0, 0});
    expect_marker(level, 1, (Marker){MARKER_NEST, 0, 0, 8});
    expect_marker(level, 2, (Marker){MARKER_NEST, 0, 0, 30});
    expect_marker(level, 3, (Marker){MARKER_HEALTH, 2, 1, 0});
    expect_marker(level, 4, (Marker){MARKER_SCATTER, 0, 1, 0});
    expect_marker(level, 5, (Marker){MARKER_ROCKET, 2, 0, 0});
}

static void test_a_marker_is_at_the_centre_of_its_object(void **state) {
    static const Recipe recipes[] = {
        {.body = "<objectgroup><object type='spawn' x='0' y='0' width='6' height='6'/>"
                 "</objectgroup>"},
        {.body =
             "<objectgroup><object type='spawn' x='4' y='0' width='6' height='2' rotation='90'/>"
             "</objectgroup>"},
        {.body = "<objectgroup><object type='spawn' gid='1' x='1' y='5' width='4' height='4'/>"
                 "</objectgroup>"},
        {.tileset = "<tileset firstgid='1' tilewidth='2' tileheight='2' objectalignment='right'>"
                    "<image source='sheet.png'/></tileset>",
         .body = "<objectgroup><object type='spawn' gid='1' x='5' y='3' width='4' height='4'/>"
                 "</objectgroup>"},
        {.body = "<group offsetx='2'><objectgroup offsety='2'><object type='spawn' x='1' y='1'/>"
                 "</objectgroup></group>"},
    };
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        const Level *level = kitchen_cook(*state, recipes[i]);
        assert_int_equal(level->marker_count, 1);
        expect_marker(level, 0, (Marker){MARKER_SPAWN, 1, 1, 0});
    }
}

static void test_a_map_with_no_spawn_gets_some_in_its_largest_room(void **state) {
    const Recipe recipe = {
        .body = "<layer name='collision'><data encoding='csv'>0,1,0,1,1,0</data></layer>",
    };
    const Level *level = kitchen_cook(*state, recipe);
    assert_int_equal(level->marker_count, 2);
    expect_marker(level, 0, (Marker){MARKER_SPAWN, 2, 0, 0});
    expect_marker(level, 1, (Marker){MARKER_SPAWN, 2, 1, 0});
}

static void test_added_spawns_keep_off_the_void(void **state) {
    const Level *level = kitchen_cook(*state, (Recipe){.csv = "0,0,0,0,1,0"});
    assert_int_equal(level->marker_count, 1);
    expect_marker(level, 0, (Marker){MARKER_SPAWN, 1, 1, 0});
}

static void test_the_default_map_cooks_by_name_the_same_each_time(void **state) {
    Kitchen *kitchen = *state;
    assert_true(kitchen_try(kitchen, DEFAULT_MAP));
    assert_string_equal(kitchen->level->name, DEFAULT_MAP);
    assert_string_equal(kitchen->warnings, "");
    const Hash hash = kitchen->level->hash;
    const Path path = path_of_content("maps/" DEFAULT_MAP MAP_EXTENSION);
    assert_true(kitchen_try(kitchen, path.text));
    assert_true(hash_equal(&kitchen->level->hash, &hash));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        KITCHEN_TEST(test_every_encoding_cooks_to_the_same_bytes),
        KITCHEN_TEST(test_reads_the_header_and_passes_over_what_it_does_not_know),
        KITCHEN_TEST(test_an_external_tileset_with_margin_spacing_and_transparent_colour),
        KITCHEN_TEST(test_only_images_that_are_drawn_are_sent_and_each_once),
        KITCHEN_TEST(test_groups_pass_on_opacity_visibility_and_above),
        KITCHEN_TEST(test_a_collision_layer_makes_walls_and_no_art),
        KITCHEN_TEST(test_solid_tiles_make_walls_where_they_are_drawn),
        KITCHEN_TEST(test_markers_come_from_type_or_class),
        KITCHEN_TEST(test_a_marker_is_at_the_centre_of_its_object),
        KITCHEN_TEST(test_a_map_with_no_spawn_gets_some_in_its_largest_room),
        KITCHEN_TEST(test_added_spawns_keep_off_the_void),
        KITCHEN_TEST(test_the_default_map_cooks_by_name_the_same_each_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
