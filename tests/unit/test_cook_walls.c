// Where a map's walls come from. Each case is a map of 3 x 2 cells of 2 pixels.
#include "tests/support/kitchen.h"
#include "tests/support/testing.h"

typedef struct {
    const char *walls; // Row after row, with '#' for a wall.
    Recipe recipe;
} Case;

static void expect_walls(Kitchen *kitchen, const Case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Level *level = kitchen_cook(kitchen, cases[i].recipe);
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
    const Kitchen *kitchen = *state;
    expect_walls(*state, cases, COUNT_OF(cases));
    assert_int_equal(kitchen->level->art.layer_count, 0);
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
    Kitchen *kitchen = *state;
    scratch_write(&kitchen->scratch, "slab.tx",
                  "<template><object width='2' height='2'/></template>");
    const Case one = {"#.....", {.tiles = SHAPE("template='slab.tx'"), .csv = "1,2,0,0,0,0"}};
    expect_walls(kitchen, &one, 1);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        KITCHEN_TEST(test_a_collision_layer_makes_walls_and_no_art),
        KITCHEN_TEST(test_the_solid_property),
        KITCHEN_TEST(test_shapes_on_a_collision_layer),
        KITCHEN_TEST(test_the_collision_shapes_of_tiles_go_where_the_tile_does),
        KITCHEN_TEST(test_a_collision_shape_of_a_tile_may_be_a_template),
        KITCHEN_TEST(test_stray_spaces_and_line_ends_change_no_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
