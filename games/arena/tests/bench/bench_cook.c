// How long maps take to cook, load, stream and draw: those named on the command line, or two that
// ship and four that are hard. Times are of this thread's CPU, since one slice is so short that
// being switched out would hide it.
#include <sodium.h>
#include <time.h>

#include "games/arena/rules/state.h"
#include "server/cook/cook.h"
#include "shared/base/random.h"
#include "shared/level/loader.h"
#include "tests/bench/table.h"
#include "tests/support/large_maps.h"
#include "tests/support/render_fixture.h"

enum { WIDTH_PX = 1280, HEIGHT_PX = 720, FRAME_COUNT = 240, PAN_PX_PER_FRAME = 4 };
#define STREAMING_PER_PASS_US (4 * MILLISECOND_US)

// A clock that notes the longest time between two readings.
typedef struct {
    Clock clock;
    int64_t last_us, longest_us;
} Stopwatch;

static int64_t cpu_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * SECOND_US + now.tv_nsec / 1000;
}

static int64_t lap(Clock *clock) {
    Stopwatch *watch = (Stopwatch *)clock;
    const int64_t now_us = cpu_us();
    watch->longest_us = MAX(watch->longest_us, now_us - watch->last_us);
    return watch->last_us = now_us;
}

typedef struct {
    Row cook, load, slice, first_view, unit, frame, worst_frame, size;
} Rows;

static Level *time_cooking(const char *map, Rows *rows, size_t run) {
    PackageSet packages;
    Error error;
    const int64_t start_us = cpu_us();
    if (!cook_map(&(CookDesc){.game = &arena_game}, map, &packages, &(Path){0}, &error))
        refuse("%s", error.text);
    const int64_t cooked_us = cpu_us();
    for (uint16_t i = 0; i < packages.count; i++)
        rows->size.runs[run] += (double)packages.items[i].bytes.size / 1e3;

    Stopwatch watch = {.last_us = cooked_us};
    LevelLoader *loader = level_loader_create(&packages);
    Level *level = NULL;
    for (; !level; lap(&watch.clock))
        if (level_loader_step(loader, &level, &error) == LOAD_FAILED) refuse("%s", error.text);
    level_loader_destroy(loader);
    rows->cook.runs[run] = ms_from_us(cooked_us - start_us);
    rows->load.runs[run] = ms_from_us(watch.last_us - cooked_us);
    rows->slice.runs[run] = ms_from_us(watch.longest_us);
    return level;
}

static void pan_across(const Level *level, Rows *rows, size_t run) {
    RenderFixture *render = render_fixture_create(WIDTH_PX, HEIGHT_PX);
    Stopwatch watch = {.clock.now_us = lap};
    int64_t total_us = 0, worst_us = 0, filling_us = 0;
    bool filled = false;
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        const int at_px = (int)frame * PAN_PX_PER_FRAME;
        const int64_t start_us = cpu_us();
        render_fixture_draw(render, level, frame, at_px, at_px);
        const int64_t drawn_us = watch.last_us = cpu_us();
        const bool ready = scenery_stream(render->scenery, level, NULL, &watch.clock,
                                          drawn_us + STREAMING_PER_PASS_US);
        const int64_t end_us = lap(&watch.clock);
        if (!filled) filling_us += end_us - drawn_us;
        filled |= ready;
        total_us += end_us - start_us;
        worst_us = MAX(worst_us, end_us - start_us);
    }
    render_fixture_destroy(render);
    if (!filled) refuse("the view of %s never filled", level->name);
    rows->first_view.runs[run] = ms_from_us(filling_us);
    rows->unit.runs[run] = ms_from_us(watch.longest_us);
    rows->frame.runs[run] = ms_from_us(total_us / FRAME_COUNT);
    rows->worst_frame.runs[run] = ms_from_us(worst_us);
}

static void measure(const char *map) {
    const Row plain = {.unit = "ms"}, slice = {"ms", GOAL_AT_MOST, .target = 1};
    Rows rows = {
        plain,         plain, slice, plain, slice, plain, {"ms", GOAL_AT_MOST, .target = 16.7},
        {.unit = "kB"}};
    Path name;
    for (size_t run = 0; run < RUN_COUNT; run++) {
        Level *level = time_cooking(map, &rows, run);
        pan_across(level, &rows, run);
        name = path_format("`%s`", level->name);
        level_destroy(level);
    }
    cell_print(&rows.cook, "Cooking", name.text);
    cell_print(&rows.size, "Packages", name.text);
    cell_print(&rows.load, "Loading", name.text);
    cell_print(&rows.slice, "Longest slice of loading", name.text);
    cell_print(&rows.first_view, "Precaching", name.text);
    cell_print(&rows.unit, "Longest unit of streaming", name.text);
    cell_print(&rows.frame, "Mean frame", name.text);
    cell_print(&rows.worst_frame, "Worst frame", name.text);
}

static FILE *create(const Path *path) {
    FILE *file = fopen(path->text, "w");
    if (!file) refuse("cannot write %s", path->text);
    return file;
}

// Gradients with a little noise.
static void write_image(const Scratch *scratch, const char *name, uint32_t side_px) {
    const Path path = scratch_path(scratch, name);
    FILE *file = create(&path);
    fprintf(file, "P6 %u %u 255\n", side_px, side_px);
    Random random = {1};
    for (uint32_t y = 0; y < side_px; y++) {
        for (uint32_t x = 0; x < side_px; x++) {
            putc_unlocked((uint8_t)(x / 8), file);
            putc_unlocked((uint8_t)(y / 8), file);
            putc_unlocked((int)random_below(&random, 2), file);
        }
    }
    fclose(file);
}

static Path write_largest_map(const Scratch *scratch) {
    write_image(scratch, "tiles.ppm", 512);
    const Path path = scratch_path(scratch, "2048x2048 cells.tmx");
    FILE *file = create(&path);
    fputs("<map width='2048' height='2048' tilewidth='32' tileheight='32'>"
          "<tileset firstgid='1' tilewidth='32' tileheight='32'><image "
          "source='tiles.ppm'/></tileset>",
          file);
    Random random = {1};
    for (int layer = 0; layer < 2; layer++) {
        fputs("<layer><data encoding='csv'>", file);
        for (int i = 0; i < ART_GRID_SIDE_MAX * ART_GRID_SIDE_MAX; i++)
            fprintf(file, "%u,", 1 + random_below(&random, 256));
        fputs("</data></layer>", file);
    }
    fputs("</map>", file);
    fclose(file);
    return path;
}

static Path write_largest_image(const Scratch *scratch) {
    write_image(scratch, "huge.ppm", TEXTURE_SIDE_MAX_PX);
    return scratch_write(scratch, "8192x8192 image.tmx",
                         "<map width='256' height='256' tilewidth='32' tileheight='32'>"
                         "<imagelayer><image source='huge.ppm'/></imagelayer></map>");
}

int main(int argc, char **argv) {
    if (sodium_init() < 0) refuse("libsodium cannot start");
    for (int i = 1; i < argc; i++)
        measure(argv[i]);
    if (argc > 1) return EXIT_SUCCESS;
    measure("foundry");
    measure("expanse");
    const Scratch scratch = scratch_create();
    measure(write_largest_map(&scratch).text);
    measure(write_largest_image(&scratch).text);
    measure(map_of_objects(&scratch, 60000).text);
    measure(map_of_parallax(&scratch, 6).text);
    scratch_destroy(&scratch);
    return EXIT_SUCCESS;
}
