// Signs and checks travel tickets, between servers that trust each other's keys. A server trusts
// its own.
#pragma once

#include "protocol/message.h"

enum { TRUSTED_MAX = 40, USED_TICKETS_MAX = 4096, TICKET_LIFE_S = 30 };

typedef struct {
    const Identity *identity;
    uint64_t run_id;
    uint8_t trusted_count;
    PublicKey trusted[TRUSTED_MAX];
    struct {
        uint64_t serial, expires_unix_s;
    } used[USED_TICKETS_MAX];
} TravelTickets;

// `trust` is a list of keys, separated by commas.
bool travel_tickets_init(TravelTickets *tickets, const Identity *identity, uint64_t run_id,
                         const char *trust, Error *error);
// Dates and signs a ticket whose other fields are filled in. False if its destination is a
// stranger.
bool travel_tickets_issue(const TravelTickets *tickets, Ticket *ticket, uint64_t now_unix_s);
// Uses the ticket up, or says why it is no good.
bool travel_tickets_admit(TravelTickets *tickets, const Ticket *ticket, const PublicKey *player,
                          uint64_t now_unix_s, Error *error);
