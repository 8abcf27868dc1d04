#include "server/players/absent_players.h"

AbsentPlayers absent_players_create(void) {
    return (AbsentPlayers){.items = NEW(AbsentPlayer, ABSENT_PLAYERS_MAX)};
}

void absent_players_destroy(AbsentPlayers *absent_players) { memory_free(absent_players->items); }

uint32_t absent_players_length(const AbsentPlayers *absent_players) {
    return MIN(absent_players->count, ABSENT_PLAYERS_MAX);
}

const AbsentPlayer *absent_players_at(const AbsentPlayers *absent_players, uint32_t index) {
    const AbsentPlayer *absent =
        &absent_players
             ->items[(absent_players->count - absent_players_length(absent_players) + index) %
                     ABSENT_PLAYERS_MAX];
    return absent->used ? absent : NULL;
}

static AbsentPlayer *entry_of(const AbsentPlayers *absent_players, const PublicKey *identity) {
    for (AbsentPlayer *one = absent_players->items;
         one < absent_players->items + absent_players_length(absent_players); one++)
        if (one->used && public_key_equal(&one->identity, identity)) return one;
    return NULL;
}

const AbsentPlayer *absent_players_find(const AbsentPlayers *absent_players,
                                        const PublicKey *identity) {
    return entry_of(absent_players, identity);
}

// The oldest makes way, but one with a score only if all have one: anyone can come and go.
static AbsentPlayer *next_place(AbsentPlayers *absent_players) {
    for (uint32_t passed = 0;; passed++) {
        AbsentPlayer *absent = &absent_players->items[absent_players->count++ % ABSENT_PLAYERS_MAX];
        const bool scored = absent->standing.score != 0 || absent->standing.earlier_score != 0;
        if (!absent->used || !scored || passed == ABSENT_PLAYERS_MAX) return absent;
    }
}

void absent_players_put(AbsentPlayers *absent_players, AbsentPlayer absent) {
    AbsentPlayer *place = entry_of(absent_players, &absent.identity);
    if (!place) place = next_place(absent_players);
    *place = absent;
    place->used = true;
}

void absent_players_remove(AbsentPlayers *absent_players, const PublicKey *identity) {
    AbsentPlayer *absent = entry_of(absent_players, identity);
    if (absent) absent->used = false;
}

Standing standing_in_match(Standing standing, uint32_t from_match, uint32_t to_match) {
    return from_match == to_match ? standing : standing_in_next_match(standing);
}

Standing absent_player_standing(const AbsentPlayer *absent, uint32_t match_number) {
    return standing_in_match(absent->standing, absent->match_number, match_number);
}
