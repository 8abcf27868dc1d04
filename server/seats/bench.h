// The scores of those who lost their seat without quitting, kept for when they come back.
#pragma once

#include "protocol/identity.h"
#include "shared/sim/world.h"

enum { BENCH_SIZE = 2048 };

typedef struct {
    bool used;
    PublicKey identity;
    Standing standing;
    uint32_t match_number;
    bool from_save; // And they have not been here since.
} Benched;

typedef struct {
    Benched *items; // A ring.
    uint32_t count; // Ever, with the entries that were passed over.
} Bench;

Bench bench_create(void);
void bench_destroy(Bench *bench);

const Benched *bench_find(const Bench *bench, const PublicKey *identity); // Or NULL.
void bench_put(Bench *bench, Benched benched); // In place of any entry that the player has.
void bench_remove(Bench *bench, const PublicKey *identity);

// Its places, oldest first. An empty one gives NULL.
uint32_t bench_length(const Bench *bench);
const Benched *bench_at(const Bench *bench, uint32_t index);

// What they would bring to the match numbered `match_number`.
Standing benched_standing(const Benched *benched, uint32_t match_number);
