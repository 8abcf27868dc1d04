// A byte of choices, and a snapshot without its compression and its level's hash.
#include "shared/base/compress.h"
#include "shared/sim/schema.h"
#include "shared/sim/snapshot.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/worlds.h"

enum { PLAYED_TICKS = 20, SOWN_SEATS = 3, SOWN_MOMENTS = 4, MOMENT_TICKS = 100 };
// Drawing takes far longer than the rest, so it needs all three bits.
enum { CHOICE_LEVEL = 1, CHOICE_SHOWN = 2 | 4 | 8, CHOICE_SEAT = 16 };

static void add_to_seed(void *seeds, const uint8_t *data, size_t size) {
    seed_bytes(seeds, data, size);
}

static void sow(void *fixture, Seeds *seeds) {
    const Theatre *theatre = fixture;
    for (unsigned i = 0; i < FUZZ_LEVELS * MODE_COUNT; i++) {
        const WorldDesc desc = {fuzzed_game, SOWN_SEATS, 3 * MOMENT_TICKS + 10, i, i / FUZZ_LEVELS};
        BotMatch *match = bot_match_create(theatre->levels[i % FUZZ_LEVELS], &desc, BOT_STYLE_LOAD);
        for (unsigned moment = 0; moment < SOWN_MOMENTS; moment++) {
            bot_match_run(match, MOMENT_TICKS);
            seed_begin(seeds);
            seed_byte(seeds, i % FUZZ_LEVELS * CHOICE_LEVEL | (moment == 1 ? CHOICE_SHOWN : 0));
            world_encode(match->world, add_to_seed, seeds);
        }
        bot_match_destroy(match);
    }
}

static World *load(const Level *level, Feed fields) {
    Bytes raw = bytes_alloc(sizeof(Hash) + fields.size);
    memcpy(mempcpy(raw.data, &level->hash, sizeof(Hash)), fields.data, fields.size);
    Bytes packed = compress_bytes(raw.data, raw.size, COMPRESS_FAST);
    World *world = snapshot_load(fuzzed_game, level, packed, &(Error){0});
    bytes_free(&packed);
    bytes_free(&raw);
    return world;
}

static void run(void *fixture, Feed feed) {
    Theatre *theatre = fixture;
    const uint8_t choices = feed_byte(&feed);
    const Level *level = theatre->levels[choices / CHOICE_LEVEL % FUZZ_LEVELS];
    const bool shown = (choices & CHOICE_SHOWN) == CHOICE_SHOWN;
    World *world = load(level, feed);
    if (!world)
        world = snapshot_load(fuzzed_game, level, (Bytes){(uint8_t *)feed.data, feed.size},
                              &(Error){0});
    if (!world) return;
    theatre->events.count = 0;
    if (shown) theatre_show(theatre, world, choices / CHOICE_SEAT);
    theatre_play(theatre, world, PLAYED_TICKS);
    if (shown) theatre_show(theatre, world, choices / CHOICE_SEAT);
    world_destroy(world);
}

const FuzzTarget FUZZ_SNAPSHOT = {
    "snapshot", 8192, 600, .prepare = theatre_create, .sow = sow, .run = run, .per_game = true};
