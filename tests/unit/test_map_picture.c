// What each of Tiled's features looks like, on a map of 6 x 4 pixels. A picture is written row
// after row, each pixel as a letter for the pixel of sheet.png that it shows:
//
//     a b c d e f g h
//     i j k l m n o p
//     A B C D E F G H
//     I J K L M N O P
#include "client/view/scenery/map_picture.h"
#include "tests/support/cook_fixture.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

typedef struct {
    const char *picture;
    Recipe recipe;
} Case;

static Bytes paint(CookFixture *cooking, Recipe recipe, int64_t time_ms) {
    Bytes rgba;
    assert_true(map_picture_paint(&cook_fixture_cook(cooking, recipe)->art, time_ms, &rgba,
                                  &cooking->error));
    return rgba;
}

static void expect_picture(CookFixture *cooking, const Case *expected, int64_t time_ms) {
    Bytes rgba = paint(cooking, expected->recipe, time_ms);
    const Bounds bounds = cooking->level->art.picture_px;
    char picture[128] = "", *next = picture;
    for (size_t i = 0; i < rgba.size / 4; i++) {
        const uint8_t *pixel = &rgba.data[4 * i];
        if (i > 0 && i % (size_t)(bounds.right - bounds.left) == 0) *next++ = ' ';
        *next++ = (char)(pixel[3] == 0 ? '.' : "aiAI"[pixel[1] % 4] + pixel[0]);
    }
    bytes_free(&rgba);
    assert_string_equal(picture, expected->picture);
}

static void expect_pictures(CookFixture *cooking, const Case *cases, size_t count) {
    for (size_t i = 0; i < count; i++)
        expect_picture(cooking, &cases[i], 0);
}

#define SHEET(attributes, inside)                                                                  \
    "<tileset firstgid='1' " attributes "><image source='sheet.png'/>" inside "</tileset>"
#define WIDE "tilewidth='4' tileheight='2' "
#define OBJECTS(objects) "<objectgroup>" objects "</objectgroup>"

static void test_tiles_on_the_grid(void **state) {
    static const Case cases[] = {
        // Flipped not at all, across, down, diagonally, and diagonally and across.
        {"abbaij ijjiab aiia.. bjjb..", {.csv = "1,2147483649,1073741825,536870913,2684354561,0"}},
        {"..abc. ..ijk. ..ABC. ......",
         {.tileset = SHEET("tilewidth='3' tileheight='3'", "<tileoffset y='-1'/>"),
          .csv = "0,0,0,0,1,0"}},
        {"ai.... bj.... ck.... dl....", {.tileset = SHEET(WIDE, ""), .csv = "0,0,0,536870913,0,0"}},
        {"abefgh ijmnop ...... ......", {.tileset = SHEET(WIDE, ""), .csv = "1,2,0,0,0,0"}},
        {"abcdgh ijklop ...... ......",
         {.attributes = "renderorder='left-down'",
          .tileset = SHEET(WIDE, ""),
          .csv = "1,2,0,0,0,0"}},
        {"bb.... bb.... ...... ......",
         {.tileset = SHEET("tilewidth='1' tileheight='1' tilerendersize='grid'", ""),
          .csv = "2,0,0,0,0,0"}},
        {"....... ab..... ij..... ....... .......",
         {.body =
              "<group offsety='1'><layer><data encoding='csv'>1,0,0,0,0,0</data></layer></group>"
              "<layer offsetx='1' visible='0'/>"}},
    };
    expect_pictures(*state, cases, COUNT_OF(cases));
}

static void test_a_collection_of_images_and_rectangles_of_them(void **state) {
    const Case expected = {
        "klcdef ijklmn ABCDEF IJKLMN",
        {.tileset = "<tileset firstgid='1'><tile id='0'><image source='sheet.png'/></tile>"
                    "<tile id='1'><image source='unused and missing.png'/></tile>"
                    "<tile id='7' x='2' y='1' width='2' height='1'><image "
                    "source='sheet.png'/></tile></tileset>",
         .body = "<layer><data encoding='csv'>0,0,0,1,0,0</data></layer>" OBJECTS(
             "<object gid='8' y='1'/>")}};
    expect_picture(*state, &expected, 0);
    assert_int_equal(((const CookFixture *)*state)->packages.count, 2);
}

static void test_tile_objects(void **state) {
    static const Case cases[] = {
        {"...... .ab... .ij... ......", {.body = OBJECTS("<object gid='1' x='0.6' y='3'/>")}},
        {"...... ...... .ia... .jb...",
         {.body = OBJECTS("<object gid='1' x='1' y='2' rotation='90'/>")}},
        {"...... ..ab.. ..ij.. ......",
         {.tileset = SHEET("tilewidth='2' tileheight='2' objectalignment='center'", ""),
          .body = OBJECTS("<object gid='1' x='3' y='2'/>")}},
        {"cccccc cccccc ...... ......",
         {.tileset = SHEET("tilewidth='1' tileheight='1'", ""),
          .body = OBJECTS("<object gid='3' y='2' width='6' height='2'/>")}},
        {"..cc.. ..cc.. ...... ......",
         {.tileset = SHEET("tilewidth='1' tileheight='1' fillmode='preserve-aspect-fit'", ""),
          .body = OBJECTS("<object gid='3' y='2' width='6' height='2'/>")}},
        {"cd.... ab.... ij.... ......",
         {.body = OBJECTS("<object gid='1' y='3'/><object gid='2' y='2'/><object gid='3' y='4' "
                          "visible='0'/>")}},
        {"cd.... kl.... ij.... ......",
         {.body = "<objectgroup draworder='index'><object gid='1' y='3'/><object gid='2' "
                  "y='2'/></objectgroup>"}},
    };
    expect_pictures(*state, cases, COUNT_OF(cases));
}

static void test_a_template_has_a_tileset_of_its_own(void **state) {
    CookFixture *cooking = *state;
    scratch_write(&cooking->scratch, "things/wide.tsx",
                  "<tileset " WIDE "><image source='../sheet.png'/></tileset>");
    scratch_write(
        &cooking->scratch, "things/log.tx",
        "<template><tileset firstgid='1' source='wide.tsx'/><object gid='2147483650'/></template>");
    const Case expected = {"hgfe.. ponm.. cd.... kl....",
                           {.body = OBJECTS("<object template='things/log.tx' y='2'/>"
                                            "<object template='things/log.tx' gid='2' y='4'/>")}};
    expect_picture(cooking, &expected, 0);
}

static void test_image_layers(void **state) {
    static const Case cases[] = {
        {"...... ..abcd ..ijkl ..ABCD",
         {.body = "<imagelayer x='2' y='1'><image source='sheet.png'/></imagelayer><imagelayer/>"}},
        {"...... ghabcd opijkl GHABCD",
         {.body = "<imagelayer x='2' y='1' repeatx='1'><image source='sheet.png'/></imagelayer>"}},
        {"..IJKL ..abcd ..ijkl ..ABCD",
         {.body = "<imagelayer x='2' y='1' repeaty='1'><image source='sheet.png'/></imagelayer>"}},
        // "P6 1 1 255\n" and the bytes 3, 1, 0.
        {"l..... ...... ...... ......",
         {.body = "<imagelayer><image><data "
                  "encoding='base64'>UDYgMSAxIDI1NQoDAQA=</data></image></imagelayer>"}},
    };
    expect_pictures(*state, cases, COUNT_OF(cases));
}

static void test_animation_goes_by_time(void **state) {
    const Recipe recipe = {.tiles = "<tile id='0'><animation><frame tileid='1' duration='100'/>"
                                    "<frame tileid='0' duration='50'/></animation></tile>",
                           .csv = "1,0,0,0,0,0"};
    expect_picture(*state, &(Case){"cd.... kl.... ...... ......", recipe}, 99);
    expect_picture(*state, &(Case){"ab.... ij.... ...... ......", recipe}, 100);
    expect_picture(*state, &(Case){"cd.... kl.... ...... ......", recipe}, 150);
}

static void test_tints_and_opacities_multiply(void **state) {
    CookFixture *cooking = *state;
    scratch_write(&cooking->scratch, "white.ppm", "P6 1 1 255\n\xff\xff\xff");
    Bytes rgba = paint(
        cooking,
        (Recipe){.body =
                     "<group tintcolor='#ff8000' opacity='0.5'><imagelayer tintcolor='#80ff80ff'>"
                     "<image source='white.ppm'/></imagelayer></group>"},
        0);
    assert_memory_equal(rgba.data, ((uint8_t[]){255, 64, 0, 64}), 4);
    bytes_free(&rgba);
}

static void test_a_picture_that_is_too_large_is_refused(void **state) {
    CookFixture *cooking = *state;
    assert_true(cook_fixture_try_text(
        cooking, "<map width='200' height='200' tilewidth='128' tileheight='128'/>"));
    Bytes rgba;
    assert_false(map_picture_paint(&cooking->level->art, 0, &rgba, &cooking->error));
    assert_text_contains(cooking->error.text, "25600 x 25600");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COOK_TEST(test_tiles_on_the_grid),
        COOK_TEST(test_a_collection_of_images_and_rectangles_of_them),
        COOK_TEST(test_tile_objects),
        COOK_TEST(test_a_template_has_a_tileset_of_its_own),
        COOK_TEST(test_image_layers),
        COOK_TEST(test_animation_goes_by_time),
        COOK_TEST(test_tints_and_opacities_multiply),
        COOK_TEST(test_a_picture_that_is_too_large_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
