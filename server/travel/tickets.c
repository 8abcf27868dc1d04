#include "server/travel/tickets.h"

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

TicketGrant tickets_grant(const Tickets *tickets, Seats *seats, uint16_t seat, const TicketAsk *ask,
                          uint64_t now_unix_s) {
    Ticket ticket = {.destination = ask->destination, .run_id = ask->run_id};
    if (seat == NO_SEAT || !trusts(tickets, &ask->destination)) return (TicketGrant){false, ticket};
    const bool same_game = is_own_game(seats, ask->game);
    ticket.player = seats->items[seat].identity;
    randombytes_buf(&ticket.serial, sizeof ticket.serial);
    ticket.expires_unix_s = now_unix_s + TICKET_LIFE_S;
    text_copy(ticket.game, sizeof ticket.game, seats->world->game->name);
    ticket.standing = seats_issue_ticket(seats, seat, same_game);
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

bool tickets_redeem(Tickets *tickets, Seats *seats, const Ticket *ticket, const PublicKey *player,
                    uint64_t now_unix_s, Arrival *arrival, Error *error) {
    if (!use_up(tickets, ticket, player, now_unix_s, error)) return false;
    const bool same_game = is_own_game(seats, ticket->game);
    seats_redeem_ticket(seats, player, ticket->standing, same_game);
    *arrival = (Arrival){0};
    if (same_game) arrival->inventory = ticket->inventory;
    return true;
}
