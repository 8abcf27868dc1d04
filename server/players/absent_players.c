#include "server/players/absent_players.h"

AbsentPlayers absent_players_create(void) {
    return (AbsentPlayers){.items = NEW(AbsentPlayer, ABSENT_PLAYERS_MAX)};
}

void absent_players_destroy(AbsentPlayers *list) { memory_free(list->items); }

uint32_t absent_players_length(const AbsentPlayers *list) {
    return MIN(list->count, ABSENT_PLAYERS_MAX);
}

const AbsentPlayer *absent_players_at(const AbsentPlayers *list, uint32_t index) {
    const AbsentPlayer *absent =
        &list->items[(list->count - absent_players_length(list) + index) % ABSENT_PLAYERS_MAX];
    return absent->used ? absent : NULL;
}

static AbsentPlayer *entry_of(const AbsentPlayers *list, const PublicKey *identity) {
    for (AbsentPlayer *one = list->items; one < list->items + absent_players_length(list); one++)
        if (one->used && public_key_equal(&one->identity, identity)) return one;
    return NULL;
}

const AbsentPlayer *absent_players_find(const AbsentPlayers *list, const PublicKey *identity) {
    return entry_of(list, identity);
}

// Replaces the oldest entry without a score, if there is one, so that a flood of visitors cannot
// push scores out.
static AbsentPlayer *next_place(AbsentPlayers *list) {
    for (uint32_t passed = 0;; passed++) {
        AbsentPlayer *absent = &list->items[list->count++ % ABSENT_PLAYERS_MAX];
        const bool scored = absent->standing.score != 0 || absent->standing.earlier_score != 0;
        if (!absent->used || !scored || passed == ABSENT_PLAYERS_MAX) return absent;
    }
}

void absent_players_put(AbsentPlayers *list, AbsentPlayer absent) {
    AbsentPlayer *place = entry_of(list, &absent.identity);
    if (!place) place = next_place(list);
    *place = absent;
    place->used = true;
}

void absent_players_remove(AbsentPlayers *list, const PublicKey *identity) {
    AbsentPlayer *absent = entry_of(list, identity);
    if (absent) absent->used = false;
}

Standing standing_in_match(Standing standing, uint32_t from_match, uint32_t to_match) {
    return from_match == to_match ? standing : standing_in_next_match(standing);
}

Standing absent_player_standing(const AbsentPlayer *absent, uint32_t match_number) {
    return standing_in_match(absent->standing, absent->match_number, match_number);
}
