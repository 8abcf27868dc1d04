// A map and the files that it names, in the order of FILES, with a form feed after each.
#include <glob.h>
#include <unistd.h>

#include "server/cook/cook.h"
#include "shared/level/loader.h"
#include "tests/fuzz/text_edits.h"
#include "tests/fuzz/worlds.h"

static const char *const FILES[] = {"map.tmx", "tiles.tsx", "thing.tx", "sheet.pgm", "busy.lua"};
// A larger level is not played or drawn, which would take seconds.
enum { TRIED_CELLS_MAX = 1 << 14 };

static void sow(void *fixture, Seeds *seeds) {
    (void)fixture;
    seed_begin(seeds);
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        seed_file(seeds, sample_path(FILES[i]).text);
        seed_byte(seeds, '\f');
    }
    seed_begin(seeds);
    seed_file(seeds, game_sample_map().text);
    glob_t maps;
    assert_int_equal(glob(path_of_content("../tests/maps/*.tmx").text, 0, NULL, &maps), 0);
    for (size_t i = 0; i < maps.gl_pathc; i++) {
        seed_begin(seeds);
        seed_file(seeds, maps.gl_pathv[i]);
    }
    globfree(&maps);
}

static void run(void *fixture, Feed feed) {
    for (size_t i = 0; i < COUNT_OF(FILES) && feed.size > 0; i++)
        feed_to_file(feed_until(&feed, '\f'), FILES[i]);
    assert_int_equal(symlink(path_of_content("../tests/maps/swatch.png").text, "swatch.png"), 0);
    PackageSet packages;
    Error error = {""};
    if (!cook_map(&(CookDesc){fuzzed_game, &(Log){0}, NULL}, FILES[0], &packages, &(Path){0},
                  &error)) {
        assert_string_not_equal(error.text, "");
        return;
    }
    Level *level = level_load(&packages, &error);
    if (!level) fail_msg("what was cooked does not load: %s", error.text);
    if (level && level_cell_count(level) <= TRIED_CELLS_MAX)
        theatre_try_level(fixture, level, level->hash.bytes[1] % 8 == 0);
    level_destroy(level);
    package_set_free(&packages);
}

static size_t mutate(uint8_t *data, size_t size, size_t size_max, Random *random) {
    return text_mutate(data, size, size_max, random, "=\"", "\"");
}

const FuzzTarget FUZZ_TMX = {
    "tmx", 8192, 200, theatre_create, sow, run, mutate, .writes_files = true, .per_game = true};
