// Tick inputs for a new world: for each, a byte that says how long its inputs are held, and a
// piece.
#include "protocol/tick_codec.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/worlds.h"

enum { SEATS = 4, TIME_LIMIT_TICKS = 300, SOWN_TICKS = 40, HELD_TICKS_MAX = 16, TICKS_MAX = 600 };

typedef struct {
    uint8_t bytes[TICK_INPUT_SIZE_MAX];
    size_t size;
} Encoded;

static void encode(const World *world, TickInput *tick_input, Encoded *encoded) {
    Wire wire = wire_writer(encoded->bytes, sizeof encoded->bytes);
    assert_true(tick_input_wire(&wire, world, tick_input, &(uint32_t){0}));
    encoded->size = wire_size(&wire);
}

static bool decode(const World *world, const uint8_t *bytes, size_t size, TickInput *tick_input) {
    Wire wire = wire_reader(bytes, size);
    return tick_input_wire(&wire, world, tick_input, &(uint32_t){0});
}

// As plain_mend() does for a message.
static bool decode_mended(const World *world, Feed piece, TickInput *tick_input) {
    Bytes padded = feed_padded(piece, TICK_INPUT_SIZE_MAX);
    Wire wire = wire_reader(padded.data, padded.size);
    tick_input_wire(&wire, world, tick_input, &(uint32_t){0});
    const bool valid = !wire.failed && decode(world, padded.data, wire_size(&wire), tick_input);
    bytes_free(&padded);
    return valid;
}

static void step(Theatre *theatre, World **world, const TickInput *tick_input) {
    if (tick_input->swap.kind != SWAP_NONE) {
        World *old = *world;
        *world = world_travel(old, theatre->levels[tick_input->swap.epoch % FUZZ_LEVELS],
                              &tick_input->swap);
        world_destroy(old);
    }
    theatre->events.count = 0;
    world_step(*world, tick_input, &theatre->events);
}

static World *first_world(const Theatre *theatre, GameMode mode) {
    return world_create(theatre->levels[0],
                        &(WorldDesc){fuzzed_game, SEATS, TIME_LIMIT_TICKS, 1, mode});
}

static void sow_match(Theatre *theatre, Seeds *seeds, GameMode mode, SwapKind swap) {
    BotMatch match = {.world = first_world(theatre, mode)};
    match.bots = bots_create(match.world, BOT_STYLE_LOAD, swap);
    Random random = {seeds->count};
    seed_begin(seeds);
    seed_byte(seeds, mode);
    for (unsigned i = 0; i < SOWN_TICKS; i++) {
        bot_match_plan(&match);
        bot_match_disturb(&match, &random);
        match.tick_input.swap =
            (Swap){.kind = i == SOWN_TICKS / 2 ? swap : SWAP_NONE, .epoch = 1 + mode};
        Encoded encoded;
        encode(match.world, &match.tick_input, &encoded);
        seed_byte(seeds, 0);
        seed_piece(seeds, encoded.bytes, encoded.size);
        step(theatre, &match.world, &match.tick_input);
        if (match.tick_input.swap.kind == SWAP_NONE) continue;
        bots_destroy(match.bots);
        match.bots = bots_create(match.world, BOT_STYLE_LOAD, swap);
    }
    bots_destroy(match.bots);
    world_destroy(match.world);
}

static void sow(void *fixture, Seeds *seeds) {
    for (GameMode mode = 0; mode < MODE_COUNT; mode++)
        for (SwapKind swap = 0; swap < SWAP_KIND_COUNT; swap++)
            sow_match(fixture, seeds, mode, swap);
}

// A twin steps each tick input as it reads after being written again, and is now and then reloaded.
static void run(void *fixture, Feed feed) {
    Theatre *theatre = fixture;
    World *world = first_world(theatre, feed_byte(&feed) % MODE_COUNT), *twin = world_clone(world);
    TickInput tick_input = {0}, again = {0};
    for (unsigned count = 1; feed.size > 0 && world->tick < TICKS_MAX; count++) {
        const unsigned held_ticks = feed_byte(&feed) % HELD_TICKS_MAX;
        if (!decode_mended(world, feed_piece(&feed), &tick_input)) continue;
        Encoded encoded;
        encode(world, &tick_input, &encoded);
        assert_true(decode(twin, encoded.bytes, encoded.size, &again));
        for (unsigned tick = 0; tick <= held_ticks; tick++) {
            step(theatre, &world, &tick_input);
            step(theatre, &twin, &again);
            tick_input.swap.kind = again.swap.kind = SWAP_NONE;
        }
        if (count % 16 != 0) continue;
        World *reloaded = world_reloaded(twin);
        world_destroy(twin);
        twin = reloaded;
    }
    assert_worlds_agree(world, twin);
    theatre_play(theatre, world, 2);
    world_destroy(twin);
    world_destroy(world);
}

const FuzzTarget FUZZ_TICKS = {
    "ticks", 4096, 300, .prepare = theatre_create, .sow = sow, .run = run, .per_game = true};
