// What a fuzz target is, and the shapes that inputs take. docs/architecture.md has the overview.
#pragma once

#include <stdio.h>

#include "shared/base/random.h"
#include "shared/base/wire.h"
#include "shared/sim/game.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

// What is left of an input. Past its end it gives zeros.
typedef struct {
    const uint8_t *data;
    size_t size;
} Feed;

uint8_t feed_byte(Feed *feed);
Feed feed_piece(Feed *feed);           // After two bytes of length.
Feed feed_until(Feed *feed, char end); // Which is left out.
Bytes feed_text(Feed feed);            // A copy that ends in a NUL, which `size` does not count.
Bytes feed_padded(Feed feed, size_t size); // Cut or filled with zeros.
void feed_to_file(Feed feed, const char *path);

// The game that this run fuzzes. A target that is not `per_game` gets the first in GAMES.
extern const Game *fuzzed_game;

Path sample_path(const char *name); // Of a file in tests/fuzz/map/.
// A game may bring samples of its own in its tests/fuzz/. These fall back on its default map, and
// on the engine's script.
Path game_sample_map(void);
Path game_sample_script(void);

// Seeds are written one after another, each to a file of its own.
typedef struct {
    Path folder;
    unsigned count;
    FILE *file;
} Seeds;

void seed_begin(Seeds *seeds);
void seed_byte(Seeds *seeds, unsigned byte);
void seed_bytes(Seeds *seeds, const void *data, size_t size);
void seed_piece(Seeds *seeds, const void *data, size_t size);
void seed_file(Seeds *seeds, const char *path);
void seed_texts(Seeds *seeds, const char *const *texts, size_t count); // A whole seed for each.

// `fixture` is what `prepare` returned, if there is one.
typedef struct {
    const char *name;
    size_t size_max;     // Of an input.
    unsigned quick_runs; // For a second or two.
    void *(*prepare)(void);
    void (*sow)(void *fixture, Seeds *seeds);
    void (*run)(void *fixture, Feed feed);
    // In place, and returns the new size. NULL leaves it all to libFuzzer.
    size_t (*mutate)(uint8_t *data, size_t size, size_t size_max, Random *random);
    bool per_game;     // It is run once for each game, as NAME.GAME.
    bool writes_files; // So each input starts in an empty folder.
} FuzzTarget;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t size_max);

extern const FuzzTarget FUZZ_URL, FUZZ_SETTINGS, FUZZ_KEYS, FUZZ_COMMANDS, FUZZ_TRANSFER,
    FUZZ_SERVER, FUZZ_CLIENT, FUZZ_TICKS, FUZZ_SNAPSHOT, FUZZ_RECORDING, FUZZ_LEVEL, FUZZ_TMX,
    FUZZ_SAVES, FUZZ_BANS;
