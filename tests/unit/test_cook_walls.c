// Where a map's walls come from. Each case is a map of 3 x 2 cells of 2 pixels.
#include "tests/support/cook_fixture.h"
#include "tests/support/testing.h"

typedef struct {
    const char *walls; // Row after row, with '#' for a wall.
    Recipe recipe;
} Case;

static void expect_walls(CookFixture *cooking, const Case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Level *level = cook_fixture_cook(cooking, cases[i].recipe);
        char walls[16] = "";
        for (size_t cell = 0; cell < level_cell_count(level); cell++)
            walls[cell] = level->solid[cell] ? '#' : '.';
        assert_string_equal(walls, cases[i].walls);
    }
}

#define DATA(csv) "<data encoding='csv'>" csv "</data>"
#define SOLID PROPERTY("solid", "true")

static void test_a_collision_layer_makes_walls_and_no_art(void **state) {
    static const Case cases[] = {
        {"#.....", {.body = "<layer name='Collision'>" DATA("1,0,0,0,0,0") "</layer>"}},
        {"....#.", {.body = "<layer name='COLLISION' visible='0'>" DATA("0,0,0,0,7,0") "</layer>"}},
        {".#....",
         {.body = "<group name='collision' offsetx='2'><layer>" DATA(
              "1,0,0,0,0,0") "</layer></group>"}},
    };
    const CookFixture *cooking = *state;
    expect_walls(*state, cases, COUNT_OF(cases));
    assert_int_equal(cooking->level->art.layer_count, 0);
}

static void test_the_solid_property(void **state) {
    static const Case cases[] = {
        {".#.#..",
         {.tiles = "<tile id='1'>" SOLID "</tile><tile id='99'/>", .csv = "1,2,3,2147483650,0,0"}},
        {"#.#...",
         {.tiles = SOLID "<tile id='1'>" PROPERTY("solid", "false") "</tile>",
          .csv = "1,2,3,0,0,0"}},
        {"......", {.tiles = SOLID, .body = "<layer visible='0'>" DATA("1,1,1,0,0,0") "</layer>"}},
        {"......",
         {.tiles = SOLID, .body = "<layer parallaxx='2'>" DATA("1,1,1,0,0,0") "</layer>"}},
        {"..#...", {.body = "<layer>" SOLID DATA("0,0,1,0,0,0") "</layer>"}},
        {"##....",
         {.body = "<objectgroup><object width='4' height='2'>" SOLID "</object></objectgroup>"}},
        {"....#.",
         {.tiles = "<tile id='0'>" SOLID "</tile>",
          .body = "<objectgroup><object gid='1' x='2' y='4'/></objectgroup>"}},
    };
    expect_walls(*state, cases, COUNT_OF(cases));
}

#define COLLISION(objects)                                                                         \
    { .body = "<objectgroup name='collision'>" objects "</objectgroup>" }

static void test_shapes_on_a_collision_layer(void **state) {
    static const Case cases[] = {
        {".##.##", COLLISION("<object x='1.8' width='9' height='4'/>")},
        {"#..#..", COLLISION("<object x='2' width='4' height='2' rotation='90'/>")},
        {"##.#..", COLLISION("<object><polygon points='0,0 4,0 0,4'/></object>")},
        {"###..#", COLLISION("<object x='1' y='1'><polyline points='0,0 4,0 4,2'/></object>")},
        {"##.#..",
         COLLISION("<object x='-3.6' y='-3.6' width='7.2' height='7.2'><ellipse/></object>"
                   "<object x='5' y='3'><point/></object>")},
        {"...###", COLLISION("<object y='2' width='6' height='2'><capsule/></object>")},
        {"...###", COLLISION("<object y='3' width='6' height='0.1'/>")},
        {"......", COLLISION("<object type='spawn' width='6' height='2'/>")},
    };
    expect_walls(*state, cases, COUNT_OF(cases));
}

#define SHAPE(size) "<tile id='0'><objectgroup><object " size "/></objectgroup></tile>"
#define WIDE_TILES(tiles)                                                                          \
    "<tileset firstgid='1' tilewidth='4' tileheight='2'><image source='sheet.png'/>" tiles         \
    "</tileset>"

static void test_the_collision_shapes_of_tiles_go_where_the_tile_does(void **state) {
    static const Case cases[] = {
        {"#.....", {.tiles = SHAPE("width='2' height='1'"), .csv = "1,2,0,0,0,0"}},
        {"......", {.tiles = SHAPE("width='1' height='1'"), .csv = "1,2,0,0,0,0"}},
        {"#.....", {.tileset = WIDE_TILES(SHAPE("width='2' height='2'")), .csv = "1,0,0,0,0,0"}},
        {".#....",
         {.tileset = WIDE_TILES(SHAPE("width='2' height='2'")), .csv = "2147483649,0,0,0,0,0"}},
        {"...###",
         {.tiles = SHAPE("y='1' width='2' height='1'"),
          .body = "<objectgroup><object gid='1' y='4' width='6' height='4'/></objectgroup>"}},
    };
    expect_walls(*state, cases, COUNT_OF(cases));
}

static void test_a_collision_shape_of_a_tile_may_be_a_template(void **state) {
    CookFixture *cooking = *state;
    scratch_write(&cooking->scratch, "slab.tx",
                  "<template><object width='2' height='2'/></template>");
    const Case one = {"#.....", {.tiles = SHAPE("template='slab.tx'"), .csv = "1,2,0,0,0,0"}};
    expect_walls(cooking, &one, 1);
}

static void test_stray_spaces_and_line_ends_change_no_meaning(void **state) {
    static const Case cases[] = {
        {"#.....",
         {.body = "<group><layer name='collision '>" DATA("1,0,0,0,0,0") "</layer></group>"}},
        {"#.....", {.tiles = PROPERTY(" solid", "true "), .csv = "1,0,0,0,0,0"}},
        // Tiled writes a value that has a line end as the element's text.
        {"#.....",
         {.tiles = "<properties><property name='solid'>true\n</property></properties>",
          .csv = "1,0,0,0,0,0"}},
        {"......", COLLISION("<object type='spawn ' width='6' height='2'/>")},
        {"......", COLLISION("<object class=' spawn' width='6' height='2'/>")},
    };
    expect_walls(*state, cases, COUNT_OF(cases));
}

// A cell is 4 square pixels, so a wall takes more than 1.
static void test_a_wall_is_more_than_a_quarter_wherever_the_shapes_lie(void **state) {
    const struct {
        double width_px, height_px;
        bool is_wall;
    } boxes[] = {{0.90625, 1.40625, true}, {1.01, 1, true},   {1, 1, false},
                 {0.7, 1.4, false},        {0.74, 1.4, true}, {1.4, 0.74, true}};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        for (int place = 0; place < 25; place++) {
            const int column = place % 5, row = place / 5;
            const Path tiles =
                path_format(SHAPE("x='%g' y='%g' width='%g' height='%g'"), 0.14 * column,
                            0.14 * row, boxes[i].width_px, boxes[i].height_px);
            const Recipe recipe = {.tiles = tiles.text, .csv = "1,2,0,0,0,0"};
            assert_int_equal(cook_fixture_cook(*state, recipe)->solid[0], boxes[i].is_wall);
        }
    }
}

#define SHAPES(objects)                                                                            \
    { .tiles = "<tile id='0'><objectgroup>" objects "</objectgroup></tile>", .csv = "1,2,0,0,0,0" }
#define SOLID_LAYER_AT(x) "<layer name='collision' offsetx='" x "'>" DATA("1,0,0,0,0,0") "</layer>"

static void test_slanted_round_and_shifted_shapes_count_by_their_area(void **state) {
    static const Case cases[] = {
        {"#.....", SHAPES("<object><polygon points='0,0 2,0 0,1.02'/></object>")},
        {"......", SHAPES("<object><polygon points='0,0 2,0 0,0.98'/></object>")},
        {"#.....",
         SHAPES("<object x='0.4' y='0.4' width='1.16' height='1.16'><ellipse/></object>")},
        {"......", SHAPES("<object x='0.4' y='0.4' width='1.1' height='1.1'><ellipse/></object>")},
        {"##....", {.body = SOLID_LAYER_AT("0.55")}},
        {"#.....", {.body = SOLID_LAYER_AT("0.45")}},
    };
    expect_walls(*state, cases, COUNT_OF(cases));
}

static void test_shapes_add_up_and_an_overlap_counts_once(void **state) {
    static const Case cases[] = {
        {"#.....",
         SHAPES("<object width='2' height='0.3'/><object y='1' width='2' height='0.3'/>")},
        {"......", SHAPES("<object width='1' height='1'/><object width='1' height='1'/>")},
        {"......",
         SHAPES("<object width='1' height='0.75'/><object y='0.25' width='1' height='0.75'/>")},
    };
    expect_walls(*state, cases, COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COOK_TEST(test_a_collision_layer_makes_walls_and_no_art),
        COOK_TEST(test_the_solid_property),
        COOK_TEST(test_shapes_on_a_collision_layer),
        COOK_TEST(test_the_collision_shapes_of_tiles_go_where_the_tile_does),
        COOK_TEST(test_a_collision_shape_of_a_tile_may_be_a_template),
        COOK_TEST(test_stray_spaces_and_line_ends_change_no_meaning),
        COOK_TEST(test_a_wall_is_more_than_a_quarter_wherever_the_shapes_lie),
        COOK_TEST(test_slanted_round_and_shifted_shapes_count_by_their_area),
        COOK_TEST(test_shapes_add_up_and_an_overlap_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
