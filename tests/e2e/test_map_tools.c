// --check, --content and --render-map, as a map's author uses them.
#include <stb_image.h>

#include "tests/support/process.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static void expect_run(const Scratch *scratch, const char *program, const char *const arguments[],
                       int status, const char *words) {
    Process *process = process_start(scratch, (ProcessDesc){0}, program, arguments);
    assert_int_equal(process_wait(process), status);
    assert_text_contains(process_output(process), words);
    assert_int_equal(events_count(process_events(process), "listening"), 0);
    process_destroy(process);
}

static const char CAVE[] = "<map width='5' height='4' tilewidth='16' tileheight='16'>"
                           "<objectgroup><object type='portal' name='door'/></objectgroup></map>";

static void check_says_what_a_map_holds_or_what_is_wrong(void **state) {
    const Scratch *scratch = *state;
    scratch_write(scratch, "mine/maps/cave.tmx", CAVE);
    const Path folder = scratch_path(scratch, "mine");
    const Path broken = scratch_write(scratch, "broken.tmx", "<map>\n<layer></map>");
    expect_run(scratch, "tickwarp-server", ARGS("--content", folder.text, "--check", "cave"), 0,
               "cave: 5 x 4 cells of 16 pixels");
    expect_run(scratch, "tickwarp-server", ARGS("--check", "cave"), 1, "no map named 'cave'");
    expect_run(scratch, "tickwarp-server", ARGS("--check", broken.text), 1,
               "broken.tmx:2: broken XML");
    expect_run(scratch, "tickwarp-server", ARGS("--content", broken.text), 2, "is not a folder");
}

static void render_map_needs_no_display(void **state) {
    const Scratch *scratch = *state;
    const Path map = scratch_write(scratch, "cave.tmx", CAVE),
               png = scratch_path(scratch, "cave.png");
    expect_run(scratch, "tickwarp", ARGS("--render-map", map.text), 2, "the PNG file");
    expect_run(scratch, "tickwarp", ARGS("--render-map", "cave", png.text), 1, "no map named");
    assert_false(file_exists(png.text));
    expect_run(scratch, "tickwarp", ARGS("--render-map", map.text, png.text), 0, "");
    int width_px, height_px;
    assert_true(stbi_info(png.text, &width_px, &height_px, NULL));
    assert_int_equal(width_px, 80);
    assert_int_equal(height_px, 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(check_says_what_a_map_holds_or_what_is_wrong),
        SCRATCH_TEST(render_map_needs_no_display),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
