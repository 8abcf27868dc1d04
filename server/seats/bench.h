// The people who have been on this server and hold no seat now, with their scores, kept for when
// they come back.
#pragma once

#include "protocol/identity.h"
#include "shared/sim/world.h"

enum { BENCH_SIZE = 2048 };

typedef enum {
    BENCH_UNSEATED,      // They gave their seat up to watch, or a save or a ticket brought them.
    BENCH_SPECTATOR,     // They have only watched.
    BENCH_AWAY,          // They were away for too long.
    BENCH_ADDRESS_SHARE, // Their address had over its share of a full server.
    BENCH_LEFT,          // They quit or were sent away, so they are admitted as a newcomer is.
} BenchReason;

typedef struct {
    bool used;
    BenchReason reason;
    PublicKey identity;
    Standing standing;
    Standing ticketed; // As Seat.ticketed.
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

// A standing of the match numbered `from_match`, as it counts in the one numbered `to_match`.
Standing standing_in_match(Standing standing, uint32_t from_match, uint32_t to_match);
// What they would bring to the match numbered `match_number`.
Standing benched_standing(const Benched *benched, uint32_t match_number);
