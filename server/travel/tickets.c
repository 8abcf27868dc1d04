#include "server/travel/tickets.h"

#include <sodium.h>

#include "server/state.h"

static const RateLimit TICKETS = {8, SECOND_US / 4};

static uint64_t unix_seconds(const Server *server) {
    return (uint64_t)((server->now_us + server->desc.unix_offset_us) / SECOND_US);
}

bool tickets_redeem(Server *server, Peer *peer, const Ticket *ticket) {
    Error error;
    if (!travel_tickets_admit(&server->tickets, ticket, &peer->login.identity, unix_seconds(server),
                              &error)) {
        peer_refuse(server, peer, REFUSE_BAD_TICKET, "%.190s", error.text);
        return false;
    }
    seats_redeem_ticket(&server->seats, &peer->login.identity, ticket->standing);
    peer->resumed = false;
    peer->arrival = (Arrival){.inventory = ticket->inventory};
    return true;
}

void tickets_grant(Server *server, Peer *peer, const TicketAsk *ask) {
    if (!rate_limiter_take(&peer->tickets, TICKETS, server->now_us)) return;
    TicketGrant grant = {.ticket = {.player = peer->login.identity,
                                    .destination = ask->destination,
                                    .run_id = ask->run_id}};
    const uint16_t seat = peer_seat(server, peer);
    if (seat != NO_SEAT) {
        randombytes_buf(&grant.ticket.serial, sizeof grant.ticket.serial);
        grant.ticket.standing = seats_belongings(&server->seats, seat).standing;
        grant.ticket.inventory = world_inventory(server->world, seat);
        grant.granted = travel_tickets_issue(&server->tickets, &grant.ticket, unix_seconds(server));
    }
    if (grant.granted)
        seat_note_ticket(&server->seats.items[seat], grant.ticket.standing,
                         server->world->match.number);
    session_send(&peer->session, &(Message){.kind = MESSAGE_TICKET_GRANT, .ticket_grant = grant});
}
