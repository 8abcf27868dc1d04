// Travel tickets, which carry a player's score and inventory between servers that trust each
// other's keys. The server that the player leaves signs a ticket, and the one they reach redeems
// it. A server trusts its own key. Between servers of different games, a ticket carries only the
// score.
#pragma once

#include "protocol/message.h"
#include "server/players/seats.h"

enum { TRUSTED_MAX = 40, USED_TICKETS_MAX = 4096, TICKET_LIFE_S = 30 };

typedef struct {
    const Identity *identity;
    uint64_t run_id;
    uint8_t trusted_count;
    PublicKey trusted[TRUSTED_MAX];
    struct {
        uint64_t serial, expires_unix_s;
    } used[USED_TICKETS_MAX];
} Tickets;

// Tickets expire by Unix time, which is the server's clock plus ServerDesc.unix_offset_us.
static inline uint64_t unix_seconds(int64_t now_us, int64_t unix_offset_us) {
    return (uint64_t)((now_us + unix_offset_us) / SECOND_US);
}

// `trust` is a list of keys, separated by commas.
bool tickets_init(Tickets *tickets, const Identity *identity, uint64_t run_id, const char *trust,
                  Error *error);

// Signs a ticket for the holder of `seat`. None is granted for NO_SEAT or an untrusted destination.
TicketGrant tickets_grant(const Tickets *tickets, Seats *seats, uint16_t seat, const TicketAsk *ask,
                          uint64_t now_unix_s);
// Uses the ticket up, credits its standing to `player` and fills in what they arrive with. If the
// ticket is not valid, it changes nothing and says why.
bool tickets_redeem(Tickets *tickets, Seats *seats, const Ticket *ticket, const PublicKey *player,
                    uint64_t now_unix_s, Arrival *arrival, Error *error);
