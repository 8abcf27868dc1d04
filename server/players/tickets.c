#include "server/players/tickets.h"

#include <sodium.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/system/files.h"

bool tickets_init(Tickets *tickets, const Identity *identity, uint64_t run_id, const char *trust,
                  Error *error) {
    tickets->identity = identity;
    tickets->run_id = run_id;
    tickets->trusted[tickets->trusted_count++] = identity->public_key;
    Path list = path_format("%s", trust);
    for (char *rest = list.text, *key; (key = text_next_item(&rest));) {
        if (tickets->trusted_count == TRUSTED_MAX)
            return FAIL(error, "server.trust: the limit is %d keys", TRUSTED_MAX - 1);
        if (!public_key_parse(key, &tickets->trusted[tickets->trusted_count++]))
            return FAIL(error, "server.trust: '%s' is not a key as a server prints it", key);
    }
    return true;
}

static bool trusts(const Tickets *tickets, const PublicKey *key) {
    for (uint8_t i = 0; i < tickets->trusted_count; i++)
        if (public_key_equal(&tickets->trusted[i], key)) return true;
    return false;
}

// Tallies and inventories mean nothing outside the game that made them.
static bool is_own_game(const Seats *seats, const char *game) {
    return strcmp(seats->world->game->name, game) == 0;
}

// Returns the standing that a ticket carries out, and records that it has been carried.
static Standing carry_out(Seats *seats, uint16_t index, bool same_game) {
    const AbsentPlayer record = seats_record_of_holder(seats, index);
    Standing carried = record.standing, ticketed = record.standing;
    if (!same_game) {
        memset(carried.tallies, 0, sizeof carried.tallies);
        memcpy(ticketed.tallies, record.ticketed.tallies, sizeof ticketed.tallies);
    }
    seat_note_ticket(&seats->items[index], ticketed, record.match_number);
    return carried;
}

TicketGrant tickets_grant(const Tickets *tickets, Seats *seats, uint16_t seat, const TicketAsk *ask,
                          uint64_t now_unix_s) {
    Ticket ticket = {.destination = ask->destination, .run_id = ask->run_id};
    if (seat == NO_SEAT || !trusts(tickets, &ask->destination)) return (TicketGrant){false, ticket};
    const bool same_game = is_own_game(seats, ask->game);
    ticket.player = seats->items[seat].identity;
    randombytes_buf(&ticket.serial, sizeof ticket.serial);
    ticket.expires_unix_s = now_unix_s + TICKET_LIFE_S;
    text_copy(ticket.game, sizeof ticket.game, seats->world->game->name);
    ticket.standing = carry_out(seats, seat, same_game);
    if (same_game) ticket.inventory = world_inventory(seats->world, seat);
    ticket_sign(&ticket, tickets->identity);
    return (TicketGrant){true, ticket};
}

static bool use_up(Tickets *tickets, const Ticket *ticket, const PublicKey *player,
                   uint64_t now_unix_s, Error *error) {
    if (!trusts(tickets, &ticket->issuer) || !ticket_is_genuine(ticket))
        return FAIL(error,
                    "it does not trust the server that the player comes from (server.trust)");
    if (!public_key_equal(&ticket->player, player) || ticket->run_id != tickets->run_id ||
        !public_key_equal(&ticket->destination, &tickets->identity->public_key))
        return FAIL(error, "the ticket is for another player or another server");
    if (ticket->expires_unix_s <= now_unix_s)
        return FAIL(error, "the ticket has expired, or the two servers' clocks differ");

    size_t vacant = USED_TICKETS_MAX;
    for (size_t i = 0; i < USED_TICKETS_MAX; i++) {
        if (tickets->used[i].expires_unix_s <= now_unix_s)
            vacant = i;
        else if (tickets->used[i].serial == ticket->serial)
            return FAIL(error, "the ticket has been used");
    }
    if (vacant == USED_TICKETS_MAX)
        return FAIL(error, "too many players are arriving; try again soon");
    tickets->used[vacant].serial = ticket->serial;
    tickets->used[vacant].expires_unix_s = ticket->expires_unix_s;
    return true;
}

static int32_t merge_score(int64_t carried, int64_t here, int64_t ticketed) {
    return (int32_t)CLAMP(carried + here - ticketed, -SCORE_MAX, SCORE_MAX);
}

static uint16_t merge_count(int32_t carried, int32_t here, int32_t ticketed) {
    return (uint16_t)CLAMP(carried + here - ticketed, 0, UINT16_MAX);
}

// The player's standing becomes the ticket's, plus what they earned here that no ticket has
// carried, so that no point counts twice.
static void carry_in(Seats *seats, const PublicKey *identity, Standing carried, bool same_game) {
    AbsentPlayer record = seats_take_record(seats, identity);
    const Standing here = record.standing, ticketed = record.ticketed;
    // With equal carried and ticketed tallies, the merge leaves the tallies here as they are.
    if (!same_game) memcpy(carried.tallies, ticketed.tallies, sizeof carried.tallies);
    record.standing =
        (Standing){.score = merge_score(carried.score, here.score, ticketed.score),
                   .earlier_score = merge_score(carried.earlier_score, here.earlier_score,
                                                ticketed.earlier_score)};
    for (size_t i = 0; i < TALLIES_MAX; i++)
        record.standing.tallies[i] =
            merge_count(carried.tallies[i], here.tallies[i], ticketed.tallies[i]);
    record.ticketed = carried;
    record.reason = ABSENT_UNSEATED;
    record.from_save = false;
    absent_players_put(&seats->absent_players, record);
    seats->turnover++;
}

bool tickets_redeem(Tickets *tickets, Seats *seats, const Ticket *ticket, const PublicKey *player,
                    uint64_t now_unix_s, Arrival *arrival, Error *error) {
    if (!use_up(tickets, ticket, player, now_unix_s, error)) return false;
    const bool same_game = is_own_game(seats, ticket->game);
    carry_in(seats, player, ticket->standing, same_game);
    *arrival = (Arrival){0};
    if (same_game) arrival->inventory = ticket->inventory;
    return true;
}
