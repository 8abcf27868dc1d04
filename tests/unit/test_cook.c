// What the cooker makes of maps that it accepts.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "server/cook/map_files.h"
#include "shared/level/url.h"
#include "shared/sim/game.h"
#include "tests/support/cook_fixture.h"

static const Tile *tile_at(const Level *level, uint16_t layer, size_t cell) {
    const uint32_t tile_number =
        level->art.squares[level->art.layers[layer].first + cell] & SQUARE_TILE_MASK;
    assert_int_not_equal(tile_number, 0);
    return &level->art.tiles[tile_number - 1];
}

static void expect_tile(const Level *level, size_t cell, Bounds expected) {
    const Tile *tile = tile_at(level, 0, cell);
    const Bounds found = {tile->x_px, tile->y_px, tile->x_px + tile->width_px,
                          tile->y_px + tile->height_px};
    assert_memory_equal(&found, &expected, sizeof expected);
}

static void expect_spawn(const Level *level, uint16_t index, uint16_t x_cell, uint16_t y_cell) {
    assert_true(index < level->object_count);
    assert_int_equal(level->objects[index].class_index, OBJECT_SPAWN);
    assert_int_equal(level->objects[index].area.x_cell, x_cell);
    assert_int_equal(level->objects[index].area.y_cell, y_cell);
}

static void test_every_encoding_cooks_to_the_same_bytes(void **state) {
    const Level *level =
        cook_fixture_cook(*state, (Recipe){.csv = "\n1,0,8,\n2147483650,1073741825,536870917\n"});
    const uint32_t squares[] = {
        1, 0, 2, 3 | SQUARE_FLIP_X, 1 | SQUARE_FLIP_Y, 4 | SQUARE_FLIP_DIAGONAL};
    assert_memory_equal(level->art.squares, squares, sizeof squares);
    expect_tile(level, 2, (Bounds){6, 2, 8, 4});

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
        assert_true(hash_equal(&cook_fixture_cook(*state, recipes[i])->hash, &hash));
}

static void test_reads_the_header_and_passes_over_what_it_does_not_know(void **state) {
    CookFixture *cooking = *state;
    assert_true(cook_fixture_try_text(cooking,
                                      "<!DOCTYPE map SYSTEM 'map.dtd'>"
                                      "<map width='3' height='2' tilewidth='2' tileheight='2'"
                                      " backgroundcolor='#80a0b0c0' novelty='1'>"
                                      "<!-- A note --><novelty/></map>"));
    const Level *level = cooking->level;
    assert_string_equal(level->name, "map");
    assert_int_equal(level->width_cells, 3);
    assert_int_equal(level->height_cells, 2);
    assert_int_equal(level->art.cell_px, 2);
    assert_int_equal(level->art.background_rgb, 0xa0b0c0);
    assert_string_equal(cooking->warnings, "");
}

static void test_an_external_tileset_with_margin_spacing_and_transparent_colour(void **state) {
    CookFixture *cooking = *state;
    scratch_write(&cooking->scratch, "my art/tiles/set.tsx",
                  "<tileset tilewidth='2' tileheight='3' margin='1' spacing='2'>"
                  "<image source='../../sheet.png' trans='010000'/></tileset>");
    const Path path = scratch_write(&cooking->scratch, "my maps/the cave.tmx",
                                    "<map width='2' height='1' tilewidth='2' tileheight='2'>"
                                    "<tileset firstgid='5' source='../my art/tiles/set.tsx'/>"
                                    "<layer><data encoding='csv'>5,6</data></layer></map>");
    assert_true(cook_fixture_try(cooking, path.text));
    assert_string_equal(cooking->level->name, "the cave");
    expect_tile(cooking->level, 0, (Bounds){1, 1, 3, 4});
    expect_tile(cooking->level, 1, (Bounds){5, 1, 7, 4});
    Page *page = texture_unpack_page(&cooking->level->art.textures[0], 0, 0);
    const Pixel pixels[] = {0xff000000, 0, 0xff020000};
    assert_memory_equal(page->pixels, pixels, sizeof pixels);
    memory_free(page);
}

static void test_only_images_that_are_drawn_are_sent_and_each_once(void **state) {
    const CookFixture *cooking = *state;
    const Recipe recipe = {
        .body = "<tileset firstgid='9' tilewidth='4' tileheight='4'>"
                "  <image source='sheet.png'/></tileset>"
                "<tileset firstgid='11' tilewidth='2' tileheight='2'>"
                "  <image source='sheet.png' trans='#000000'/></tileset>"
                "<layer name='collision'><data encoding='csv'>11,0,0,0,0,0</data></layer>",
        .csv = "1,10,0,0,0,0",
    };
    const Level *level = cook_fixture_cook(*state, recipe);
    assert_int_equal(cooking->packages.count, 2);
    assert_int_equal(level->art.tile_count, 2);
    expect_tile(level, 1, (Bounds){4, 0, 8, 4});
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
    const Level *level = cook_fixture_cook(*state, recipe);
    assert_int_equal(level->art.layer_count, 3);
    assert_int_equal(level->art.layers[0].opacity, 64);
    assert_int_equal(level->art.layers[1].opacity, 128);
    assert_int_equal(level->art.layers[2].opacity, 255);
    assert_true(level->art.layers[0].above);
    assert_false(level->art.layers[1].above);
    assert_false(level->art.layers[2].above);
    assert_int_equal(tile_at(level, 2, 0)->x_px, 6);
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
        const Level *level = cook_fixture_cook(*state, recipes[i]);
        assert_int_equal(level->object_count, 1);
        expect_spawn(level, 0, 1, 1);
    }
}

static void test_a_map_with_no_spawn_gets_some_in_its_largest_room(void **state) {
    const Recipe recipe = {
        .body = "<layer name='collision'><data encoding='csv'>0,1,0,1,1,0</data></layer>",
    };
    const Level *level = cook_fixture_cook(*state, recipe);
    assert_int_equal(level->object_count, 2);
    expect_spawn(level, 0, 2, 0);
    expect_spawn(level, 1, 2, 1);
}

static void test_added_spawns_keep_off_the_void(void **state) {
    const Level *level = cook_fixture_cook(*state, (Recipe){.csv = "0,0,0,0,1,0"});
    assert_int_equal(level->object_count, 1);
    expect_spawn(level, 0, 1, 1);
}

static void test_the_default_map_cooks_by_name_the_same_each_time(void **state) {
    CookFixture *cooking = *state;
    assert_true(cook_fixture_try(cooking, "lobby"));
    assert_string_equal(cooking->level->name, "lobby");
    assert_string_equal(cooking->warnings, "");
    const Hash hash = cooking->level->hash;
    const Path path = path_of_game_content(cooking->game->name, "maps/lobby.tmx");
    assert_true(cook_fixture_try(cooking, path.text));
    assert_true(hash_equal(&cooking->level->hash, &hash));
}

static void test_portals_have_a_name_and_may_have_a_url(void **state) {
    const Recipe recipe = {
        .body = "<objectgroup><object class='Portal' name='east' x='5' y='3'>" PROPERTY(
            "url", "localhost:7000/cave#west") "</object>"
                                               "<object type='portal' name='in'/><object "
                                               "type='portal' x='-9'/></objectgroup>",
    };
    const Level *level = cook_fixture_cook(*state, recipe);
    assert_int_equal(level->portal_count, 2);
    assert_string_equal(level->portals[0].name, "east");
    assert_string_equal(level->portals[0].url, "localhost:7000/cave#west");
    assert_int_equal(level->portals[0].x_cell, 2);
    assert_int_equal(level->portals[0].y_cell, 1);
    assert_string_equal(level->portals[1].url, "");
}

static void test_a_cell_is_a_square_or_a_sensible_part_or_multiple(void **state) {
    static const struct {
        int columns, rows, width_px, height_px;
        int cell_px, width_cells, height_cells;
    } cases[] = {{10, 20, 32, 32, 32, 10, 20},  {10, 20, 32, 16, 16, 20, 20},
                 {10, 20, 24, 32, 24, 10, 27},  {100, 200, 2, 2, 8, 25, 50},
                 {10, 20, 2, 2, 2, 10, 20},     {3, 2, 512, 512, 128, 12, 8},
                 {2048, 1, 32, 16, 32, 2048, 1}};
    CookFixture *cooking = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Path tmx =
            path_format("<map width='%d' height='%d' tilewidth='%d' tileheight='%d'/>",
                        cases[i].columns, cases[i].rows, cases[i].width_px, cases[i].height_px);
        assert_true(cook_fixture_try_text(cooking, tmx.text));
        assert_int_equal(cooking->level->art.cell_px, cases[i].cell_px);
        assert_int_equal(cooking->level->width_cells, cases[i].width_cells);
        assert_int_equal(cooking->level->height_cells, cases[i].height_cells);
    }
}

static void test_an_infinite_map_is_cropped_to_the_chunks_that_have_tiles(void **state) {
    const Recipe recipe = {
        .attributes = "infinite='1'",
        .body =
            "<layer><data encoding='csv'><chunk x='-2' y='16' width='3' height='1'>0,2,3</chunk>"
            "  <chunk x='900' y='0' width='1' height='1'>0</chunk></data></layer>"
            "<layer><data encoding='csv'/></layer>"
            "<objectgroup><object type='spawn' x='-1' y='35'/></objectgroup>",
    };
    const Level *level = cook_fixture_cook(*state, recipe);
    assert_int_equal(level->width_cells, 32);
    assert_int_equal(level->height_cells, 16);
    expect_tile(level, 15, (Bounds){2, 0, 4, 2});
    expect_tile(level, 16, (Bounds){4, 0, 6, 2});
    expect_spawn(level, 0, 15, 1);
}

static void test_maps_that_share_a_tileset_share_its_package(void **state) {
    CookFixture *cooking = *state;
    cook_fixture_cook(cooking, (Recipe){.csv = "1,0,0,0,0,0"});
    const Hash hash = cooking->packages.items[1].hash;
    cook_fixture_cook(cooking, (Recipe){.csv = "0,0,5,6,0,0"});
    assert_true(hash_equal(&cooking->packages.items[1].hash, &hash));
}

static void test_content_folders_come_before_the_maps_that_ship(void **state) {
    CookFixture *cooking = *state;
    const char *tmx = "<map width='5' height='1' tilewidth='2' tileheight='2'/>";
    scratch_write(&cooking->scratch, "more/aaa.tmx", tmx);
    scratch_write(&cooking->scratch, "more/maps/lobby.tmx", tmx);
    cooking->content.items[cooking->content.count++] = scratch_path(&cooking->scratch, "more");
    assert_true(cook_fixture_try(cooking, "aaa"));
    assert_true(cook_fixture_try(cooking, "lobby"));
    assert_int_equal(cooking->level->width_cells, 5);
    MapNames shipped = map_names_list(&(FolderList){.game = cooking->game}),
             all = map_names_list(&cooking->content);
    assert_int_equal(all.count, shipped.count + 1);
    assert_string_equal(all.items[0].text, "aaa");
    map_names_free(&shipped);
    map_names_free(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COOK_TEST(test_every_encoding_cooks_to_the_same_bytes),
        COOK_TEST(test_reads_the_header_and_passes_over_what_it_does_not_know),
        COOK_TEST(test_an_external_tileset_with_margin_spacing_and_transparent_colour),
        COOK_TEST(test_only_images_that_are_drawn_are_sent_and_each_once),
        COOK_TEST(test_groups_pass_on_opacity_visibility_and_above),
        COOK_TEST(test_a_marker_is_at_the_centre_of_its_object),
        COOK_TEST(test_a_map_with_no_spawn_gets_some_in_its_largest_room),
        COOK_TEST(test_added_spawns_keep_off_the_void),
        COOK_TEST(test_the_default_map_cooks_by_name_the_same_each_time),
        COOK_TEST(test_portals_have_a_name_and_may_have_a_url),
        COOK_TEST(test_a_cell_is_a_square_or_a_sensible_part_or_multiple),
        COOK_TEST(test_an_infinite_map_is_cropped_to_the_chunks_that_have_tiles),
        COOK_TEST(test_maps_that_share_a_tileset_share_its_package),
        COOK_TEST(test_content_folders_come_before_the_maps_that_ship),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
