#include "server/travel/travel_tickets.h"

#include <string.h>

#include "shared/base/text.h"
#include "shared/system/files.h"

bool travel_tickets_init(TravelTickets *tickets, const Identity *identity, uint64_t run_id,
                         const char *trust, Error *error) {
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

static bool trusts(const TravelTickets *tickets, const PublicKey *key) {
    for (uint8_t i = 0; i < tickets->trusted_count; i++)
        if (public_key_equal(&tickets->trusted[i], key)) return true;
    return false;
}

bool travel_tickets_issue(const TravelTickets *tickets, Ticket *ticket, uint64_t now_unix_s) {
    if (!trusts(tickets, &ticket->destination)) return false;
    ticket->expires_unix_s = now_unix_s + TICKET_LIFE_S;
    ticket_sign(ticket, tickets->identity);
    return true;
}

bool travel_tickets_admit(TravelTickets *tickets, const Ticket *ticket, const PublicKey *player,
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
