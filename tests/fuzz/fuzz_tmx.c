// A map and the files that it names, in the order of FILES, with a form feed after each.
#include <glob.h>
#include <unistd.h>

#include "server/cook/cook.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/worlds.h"

static const char *const FILES[] = {"map.tmx", "tiles.tsx", "thing.tx", "sheet.pgm"};
// A larger level is not played or drawn, which would take seconds.
enum { TRIED_CELLS_MAX = 1 << 14 };

static void sow(void *fixture, Seeds *seeds) {
    (void)fixture;
    seed_begin(seeds);
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        seed_file(seeds, path_beside(path_of_content("../tests/fuzz/map/").text, FILES[i]).text);
        seed_byte(seeds, '\f');
    }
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
    if (!cook_map(&(CookDesc){&(Log){0}, NULL}, FILES[0], &packages, &error)) {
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

// From after some `opening` up to the next `end`. It is empty if none is found.
static Feed pick(const uint8_t *data, size_t size, const char *opening, char end, Random *random) {
    const size_t from = random_below(random, (uint32_t)size);
    const uint8_t *found = memmem(data + from, size - from, opening, strlen(opening));
    if (!found) return (Feed){data + size, 0};
    found += strlen(opening);
    return feed_until(&(Feed){found, (size_t)(data + size - found)}, end);
}

static size_t splice(uint8_t *data, size_t size, size_t size_max, Feed old, Feed new) {
    if (size - old.size + new.size > size_max) return size;
    Bytes copy = bytes_copy(new.data, new.size);
    const size_t at = (size_t)(old.data - data);
    memmove(data + at + new.size, data + at + old.size, size - at - old.size);
    memcpy(data + at, copy.data, new.size);
    bytes_free(&copy);
    return size - old.size + new.size;
}

// Most of libFuzzer's own mutations only break the XML, so these change a value or a whole line.
static size_t mutate(uint8_t *data, size_t size, size_t size_max, Random *random) {
    static const char *const edges[] = {"",
                                        "0",
                                        "1",
                                        "-1",
                                        "2",
                                        "7",
                                        "129",
                                        "256",
                                        "2049",
                                        "8192",
                                        "65535",
                                        "65536",
                                        "1048576",
                                        "2147483647",
                                        "-2147483648",
                                        "4294967295",
                                        "0.5",
                                        "1e-9",
                                        "-1e30",
                                        "1e300",
                                        "nan",
                                        ".",
                                        "0,0 1e9,-1e9 5,1e-9"};
    const Feed value = pick(data, size, "=\"", '"', random);
    const Feed line = pick(data, size, "\n", '\n', random);
    const char *edge = edges[random_below(random, COUNT_OF(edges))];
    switch (random_below(random, 8)) {
    case 0:
        return LLVMFuzzerMutate(data, size, size_max);
    case 1:
        return splice(data, size, size_max, line, (Feed){data, 0});
    case 2:
        return splice(data, size, size_max, (Feed){line.data, 0},
                      pick(data, size, "\n", '\n', random));
    case 3:
    case 4:
        return splice(data, size, size_max, value, pick(data, size, "=\"", '"', random));
    default:
        return splice(data, size, size_max, value, (Feed){(const uint8_t *)edge, strlen(edge)});
    }
}

const FuzzTarget FUZZ_TMX = {"tmx", 8192, 200,    theatre_create,
                             sow,   run,  mutate, .writes_files = true};
