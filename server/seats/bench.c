#include "server/seats/bench.h"

Bench bench_create(void) { return (Bench){.items = NEW(Benched, BENCH_SIZE)}; }

void bench_destroy(Bench *bench) { memory_free(bench->items); }

uint32_t bench_length(const Bench *bench) { return MIN(bench->count, BENCH_SIZE); }

const Benched *bench_at(const Bench *bench, uint32_t index) {
    const Benched *benched =
        &bench->items[(bench->count - bench_length(bench) + index) % BENCH_SIZE];
    return benched->used ? benched : NULL;
}

static Benched *entry_of(const Bench *bench, const PublicKey *identity) {
    for (Benched *one = bench->items; one < bench->items + bench_length(bench); one++)
        if (one->used && public_key_equal(&one->identity, identity)) return one;
    return NULL;
}

const Benched *bench_find(const Bench *bench, const PublicKey *identity) {
    return entry_of(bench, identity);
}

// The oldest makes way, but one with a score only if all have one: anyone can come and go.
static Benched *next_place(Bench *bench) {
    for (uint32_t passed = 0;; passed++) {
        Benched *benched = &bench->items[bench->count++ % BENCH_SIZE];
        const bool scored = benched->standing.score != 0 || benched->standing.earlier_score != 0;
        if (!benched->used || !scored || passed == BENCH_SIZE) return benched;
    }
}

void bench_put(Bench *bench, Benched benched) {
    Benched *place = entry_of(bench, &benched.identity);
    if (!place) place = next_place(bench);
    *place = benched;
    place->used = true;
}

void bench_remove(Bench *bench, const PublicKey *identity) {
    Benched *benched = entry_of(bench, identity);
    if (benched) benched->used = false;
}

Standing standing_in_match(Standing standing, uint32_t from_match, uint32_t to_match) {
    return from_match == to_match ? standing : standing_in_next_match(standing);
}

Standing benched_standing(const Benched *benched, uint32_t match_number) {
    return standing_in_match(benched->standing, benched->match_number, match_number);
}
