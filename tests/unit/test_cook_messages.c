// What the cooker says about maps that it refuses, or cannot cook in full.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "shared/level/url.h"
#include "tests/support/assert_text.h"
#include "tests/support/cook_fixture.h"

typedef struct {
    const char *message;
    Recipe recipe;
} Case;

static void expect_text_refusal(CookFixture *cooking, const char *message, const char *tmx) {
    assert_false(cook_fixture_try_text(cooking, tmx));
    assert_text_contains(cooking->error.text, message);
}

static void expect_refusal(CookFixture *cooking, const char *message, Recipe recipe) {
    assert_false(cook_fixture_try_recipe(cooking, recipe));
    assert_text_contains(cooking->error.text, message);
    assert_int_equal(cooking->packages.count, 0);
}

// A map whose body is `count` times `open`, and then as many times `close`.
static void expect_too_many(CookFixture *cooking, const char *message, size_t count,
                            const char *open, const char *close) {
    char *body = NEW(char, 1 + count * (strlen(open) + strlen(close)));
    char *end = body;
    for (size_t i = 0; i < 2 * count; i++)
        end = stpcpy(end, i < count ? open : close);
    expect_refusal(cooking, message, (Recipe){.body = body});
    memory_free(body);
}

static void test_a_missing_map_lists_those_that_there_are(void **state) {
    CookFixture *cooking = *state;
    assert_false(cook_fixture_try(cooking, "nowhere"));
    assert_text_contains(cooking->error.text, "no map named 'nowhere'");
    assert_text_contains(cooking->error.text, "lobby");
    const Path path = scratch_path(&cooking->scratch, "nowhere.tmx");
    assert_false(cook_fixture_try(cooking, path.text));
    assert_text_contains(cooking->error.text, path.text);
}

static void test_files_may_be_named_as_on_windows(void **state) {
    CookFixture *cooking = *state;
    const Scratch *scratch = &cooking->scratch;
    scratch_write(
        scratch, "my art [2]/Tiles.tsx",
        "<tileset tilewidth='2' tileheight='2'><image source='..\\SHEET.PNG'/></tileset>");
    scratch_write(scratch, "my art [2]/start.tx", "<template><object type='Spawn'/></template>");
    scratch_write(scratch, "my art [2]/rules.lua", "");
    Recipe recipe = {
        .tileset = "<tileset firstgid='1' source='My Art [2]\\tiles.tsx'/>",
        .body = PROPERTY("Script", "my art [2]\\Rules.lua") "<objectgroup><object template='my art "
                                                            "[2]\\START.tx'/></objectgroup>",
        .csv = "1,0,0,0,0,0"};
    cook_fixture_cook(cooking, recipe);
    scratch_write(scratch, "my art [2]/TILES.tsx", "");
    expect_refusal(cooking, "tiles.tsx", recipe);
    expect_refusal(cooking, "outside the map's folder",
                   (Recipe){.body = PROPERTY("script", "..\\a.lua")});
    assert_true(cook_fixture_try(cooking, "Lobby"));
    assert_string_equal(cooking->level->name, "lobby");
}

static void test_files_that_are_not_tmx(void **state) {
    expect_text_refusal(*state, "map.tmx: the file is empty", "");
    expect_text_refusal(*state, "map.tmx: the file is JSON", "\n{\"type\": \"map\"}");
    expect_text_refusal(*state, "map.tmx: this is not a Tiled map", "<tileset/>");
    expect_text_refusal(*state, "map.tmx:1: broken XML", "a shopping list");
    expect_text_refusal(*state, "map.tmx:2: broken XML (Opening and ending tag mismatch",
                        "<map>\n<group></layer>\n\n<");
    expect_text_refusal(*state, "map.tmx:2: XML entities are not allowed",
                        "<!DOCTYPE map [\n<!ENTITY a SYSTEM 'sheet.png'>]><map>&a;</map>");
}

static void test_kinds_of_map_that_are_not_supported(void **state) {
    expect_refusal(*state, "map.tmx:1: isometric maps",
                   (Recipe){.attributes = "orientation='isometric'"});
    expect_refusal(*state, "map.tmx:1: staggered maps",
                   (Recipe){.attributes = "orientation='staggered'"});
}

static void test_a_portal_names_no_file(void **state) {
#define PORTAL(url)                                                                                \
    { .body = "<objectgroup><object type='portal'>" PROPERTY("url", url) "</object></objectgroup>" }
    static const Case cases[] = {
        {"map.tmx:3: a portal's url cannot name a file", PORTAL("cave.tmx")},
        {"cannot name a file", PORTAL("localhost/../cave")},
        {"map.tmx:3: the port", PORTAL("localhost:0")},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(*state, cases[i].message, cases[i].recipe);
}

static void test_missing_and_broken_tilesets_and_images(void **state) {
    CookFixture *cooking = *state;
    const Recipe external = {.tileset = "<tileset firstgid='1' source='my set.tsx'/>"};
    expect_refusal(cooking, "map.tmx:2: cannot read", external);
    scratch_write(&cooking->scratch, "my set.tsx",
                  "<tileset tilewidth='2' tileheight='2'>\n\n<image source='a.png'/></tileset>");
    expect_refusal(cooking, "my set.tsx:3: cannot read", external);
    assert_text_contains(cooking->error.text, "a.png");
    scratch_write(&cooking->scratch, "a.png", "no picture");
    expect_refusal(cooking, "my set.tsx:3: cannot decode a.png", external);
    scratch_write(&cooking->scratch, "a.png", "P6 8193 1 255\n");
    expect_refusal(cooking, "a.png is 8193 x 1 pixels", external);
    expect_refusal(cooking, "map.tmx:3: cannot read",
                   (Recipe){.body = "<objectgroup><object template='a.tx'/></objectgroup>"});
    expect_refusal(cooking, "put the image there",
                   (Recipe){.body = "<imagelayer><image source='b.png'/></imagelayer>"});
}

static void test_bad_attributes(void **state) {
    static const Case cases[] = {
        {"'red' is not a colour", {.attributes = "backgroundcolor='red'"}},
        {"map.tmx:3: x 'nan' is not a number",
         {.body = "<objectgroup><object type='spawn' x='nan'/></objectgroup>"}},
        {"map.tmx:3: the points are damaged",
         {.body = "<objectgroup name='collision'><object><polygon points='1,2 "
                  "3'/></object></objectgroup>"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(*state, cases[i].message, cases[i].recipe);
    expect_text_refusal(*state, "map.tmx:1: <map> has no 'width'", "<map/>");
    expect_text_refusal(*state, "width '2049' is not a whole number from 1 to 2048",
                        "<map width='2049'/>");
}

static void test_bad_layer_data(void **state) {
    static const Recipe damaged[] = {
        {.csv = "1,1,1,1,1"},
        {.csv = "1,1,1,1,1,1,1"},
        {.csv = "1,1,x,1,1,1"},
        {.csv = "1,1,-1,1,1,1"},
        {.body = "<layer><data><tile/></data></layer>"},
        {.body = "<layer><data encoding='base64'>AAAA</data></layer>"},
        {.body = "<layer><data encoding='base64'>!</data></layer>"},
        {.body = "<layer><data encoding='base64' compression='zstd'>AAAA</data></layer>"},
        // Five empty squares, and seven.
        {.body = "<layer><data encoding='base64' compression='zlib'>"
                 "eJxjYMAEAAAUAAE=</data></layer>"},
        {.body = "<layer><data encoding='base64' compression='zlib'>"
                 "eJxjYMANAAAcAAE=</data></layer>"},
    };
    for (size_t i = 0; i < COUNT_OF(damaged); i++)
        expect_refusal(*state, "is damaged, or does not have its 6 tiles", damaged[i]);

    static const Case cases[] = {
        {"'hex' is unknown", {.body = "<layer><data encoding='hex'/></layer>"}},
        {"'lzma' is unknown",
         {.body = "<layer><data encoding='base64' compression='lzma'/></layer>"}},
        {"every cell is a wall",
         {.body = "<layer name='collision'><data encoding='csv'>1,1,1,1,1,1</data></layer>"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(*state, cases[i].message, cases[i].recipe);
}

static void test_limits(void **state) {
    expect_too_many(*state, "nested at most 64 deep", 65, "<group>", "</group>");
    expect_too_many(*state, "at most 256 layers", ART_LAYERS_MAX + 1,
                    "<layer><data encoding='csv'>1,0,0,0,0,0</data></layer>", "");
    expect_too_many(*state, "at most 1024 tilesets", 1024,
                    "<tileset firstgid='1' tilewidth='2' tileheight='2'>"
                    "<image source='sheet.png'/></tileset>",
                    "");
    expect_text_refusal(*state, "the map is 16777216 x 8192 pixels",
                        "<map width='2048' height='1' tilewidth='8192' tileheight='8192'/>");
    expect_refusal(*state, "the tiles span 4016 x 16",
                   (Recipe){.attributes = "infinite='1'",
                            .body =
                                "<layer><data encoding='csv'><chunk width='1' height='1'>1</chunk>"
                                "<chunk x='4000' width='1' height='1'>1</chunk></data></layer>"});
    expect_too_many(*state, "at most 4096 markers", LEVEL_MARKERS_MAX + 1,
                    "<objectgroup><object type='spawn'/></objectgroup>", "");
}

#define PLANE(parallax)                                                                            \
    "<layer parallaxx='" #parallax "'><data encoding='csv'>1,0,0,0,0,0</data></layer>\n"

static void test_what_is_left_out_gets_one_warning(void **state) {
    static const Case cases[] = {
        {"map.tmx:3: text objects",
         {.body = "<objectgroup><object><text/></object>\n<object><text/></object></objectgroup>"}},
        {"map.tmx:12: there are too many changes of parallax",
         {.body = PLANE(2) PLANE(2) PLANE(3) PLANE(4) PLANE(5) PLANE(6) PLANE(7) PLANE(8) PLANE(9)
              PLANE(10)}},
        {"blend modes", {.body = "<group mode='add'/>"}},
        {"map.tmx:3: tiles that no tileset has", {.csv = "9,10,0,0,0,0"}},
        {"map.tmx:3: this property is neither",
         {.body = "<group>" PROPERTY("above", "maybe") "</group>"}},
    };
    CookFixture *cooking = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cook_fixture_cook(cooking, cases[i].recipe);
        assert_text_contains(cooking->warnings, cases[i].message);
        assert_ptr_equal(strchr(cooking->warnings, '\n'), strrchr(cooking->warnings, '\n'));
    }
}

static void test_what_is_hidden_is_not_missed(void **state) {
    const CookFixture *cooking = *state;
    const Recipe recipe = {
        .body = "<group visible='0' tintcolor='#ff0000' offsetx='1'>"
                "  <layer><data encoding='csv'>1,0,0,0,0,0</data></layer>"
                "  <imagelayer><image/></imagelayer>"
                "  <objectgroup><object gid='1'/></objectgroup>"
                "</group>",
    };
    const Level *level = cook_fixture_cook(*state, recipe);
    assert_int_equal(level->art.layer_count, 0);
    assert_string_equal(cooking->warnings, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COOK_TEST(test_a_missing_map_lists_those_that_there_are),
        COOK_TEST(test_files_may_be_named_as_on_windows),
        COOK_TEST(test_files_that_are_not_tmx),
        COOK_TEST(test_kinds_of_map_that_are_not_supported),
        COOK_TEST(test_missing_and_broken_tilesets_and_images),
        COOK_TEST(test_bad_attributes),
        COOK_TEST(test_bad_layer_data),
        COOK_TEST(test_limits),
        COOK_TEST(test_what_is_left_out_gets_one_warning),
        COOK_TEST(test_what_is_hidden_is_not_missed),
        COOK_TEST(test_a_portal_names_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
