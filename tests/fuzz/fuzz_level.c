// A byte of choices, and a map's packages: a piece for each block, not yet compressed, and an empty
// piece after each package. The level names its textures by stand-ins for their hashes.
#include "server/cook/cook.h"
#include "shared/level/blocks.h"
#include "shared/level/cook_process.h"
#include "shared/level/loader.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/worlds.h"
#include "tests/support/game_maps.h"

enum { PACKAGES = 4 };
enum { CHOICE_SHOWN = 1 | 2, CHOICE_BUNDLE = 0xff }; // With the last, the input is a whole bundle.

static Hash stand_in(size_t package) {
    Hash hash;
    memset(&hash, 'A' + (int)package, sizeof hash);
    return hash;
}

static void replace_hash(Bytes block, Hash old, Hash new) {
    uint8_t *found = memmem(block.data, block.size, &old, sizeof old);
    if (found) memcpy(found, &new, sizeof new);
}

static void sow_blocks(Seeds *seeds, const PackageSet *set, Bytes package) {
    for (size_t offset = 0; offset < package.size;) {
        Bytes block;
        assert_true(block_read(package, &offset, &block, &(Error){0}));
        for (size_t i = 1; i < set->count; i++)
            replace_hash(block, set->items[i].hash, stand_in(i));
        seed_piece(seeds, block.data, block.size);
        bytes_free(&block);
    }
    seed_piece(seeds, "", 0);
}

static void sow_packages(Seeds *seeds, PackageSet set) {
    for (unsigned shown = 0; shown < 2; shown++) {
        seed_begin(seeds);
        seed_byte(seeds, shown * CHOICE_SHOWN);
        for (size_t i = 0; i < set.count; i++)
            sow_blocks(seeds, &set, set.items[i].bytes);
    }
    Bytes bundle = bundle_write(&set);
    seed_begin(seeds);
    seed_byte(seeds, CHOICE_BUNDLE);
    seed_bytes(seeds, bundle.data, bundle.size);
    bytes_free(&bundle);
    package_set_free(&set);
}

static void sow(void *fixture, Seeds *seeds) {
    (void)fixture;
    PackageSet set;
    Error error;
    // The engine's map has every kind of art. A game that requires objects of its own refuses it.
    if (cook_map(&(CookDesc){.game = fuzzed_game}, sample_path("map.tmx").text, &set, &(Path){0},
                 &error))
        sow_packages(seeds, set);

    Level *level = game_map_cook_without_art(fuzzed_game, game_sample_map().text);
    if (!level_pack(level, &set, &error)) fail_msg("%s", error.text);
    sow_packages(seeds, set);
    level_destroy(level);
}

static Package take_package(Feed *feed, const PackageSet *set) {
    BlockWriter writer = {.effort = COMPRESS_FAST};
    for (Feed piece; (piece = feed_piece(feed)).size > 0;) {
        Bytes block = bytes_copy(piece.data, piece.size);
        for (size_t i = 1; i < set->count; i++)
            replace_hash(block, stand_in(i), set->items[i].hash);
        block_write(&writer, block.data, block.size);
        bytes_free(&block);
    }
    return package_make("fuzzed", block_writer_finish(&writer));
}

// The level is packed last, when the hashes of its textures are known.
static PackageSet take_packages(Feed feed) {
    PackageSet set = {1, NEW(Package, PACKAGES)};
    Feed level = feed;
    while (feed_piece(&feed).size > 0)
        continue;
    for (; feed.size > 0 && set.count < PACKAGES; set.count++)
        set.items[set.count] = take_package(&feed, &set);
    set.items[0] = take_package(&level, &set);
    return set;
}

static void run(void *fixture, Feed feed) {
    const uint8_t choices = feed_byte(&feed);
    PackageSet set;
    Error error;
    if (choices != CHOICE_BUNDLE)
        set = take_packages(feed);
    else if (!bundle_read((Bytes){(uint8_t *)feed.data, feed.size}, &set, &error))
        return;
    Level *level = level_load(&set, &error);
    package_set_free(&set);
    if (!level) return;
    theatre_try_level(fixture, level, (choices & CHOICE_SHOWN) == CHOICE_SHOWN);
    level_destroy(level);
}

const FuzzTarget FUZZ_LEVEL = {
    "level", 16384, 300, .prepare = theatre_create, .sow = sow, .run = run, .per_game = true};
