// A travel ticket: a player's score and inventory, signed by the server that they leave. The client
// presents it to the server that they join.
#pragma once

#include "protocol/identity.h"
#include "shared/base/wire.h"
#include "shared/sim/game.h"

typedef struct {
    PublicKey issuer, player, destination;
    uint64_t run_id; // The destination's, so that a ticket cannot be used again after a restart.
    uint64_t serial; // Random. The destination takes each only once.
    uint64_t expires_unix_s;
    char game[GAME_NAME_SIZE]; // The issuer's, which defines the tallies and the inventory.
    Standing standing;
    Inventory inventory;
    Signature signature;
} Ticket;

void ticket_sign(Ticket *ticket, const Identity *issuer);
bool ticket_is_genuine(const Ticket *ticket);

void wire_ticket(Wire *wire, Ticket *ticket);
void wire_belongings(Wire *wire, Standing *standing, Inventory *inventory);
