#include "protocol/ticket.h"

#include <sodium.h>

void wire_belongings(Wire *wire, Standing *standing, Inventory *inventory) {
    wire_i32(wire, &standing->score, -SCORE_MAX, SCORE_MAX);
    wire_i32(wire, &standing->earlier_score, -SCORE_MAX, SCORE_MAX);
    for (size_t i = 0; i < TALLIES_MAX; i++)
        standing->tallies[i] = (uint16_t)wire_small(wire, standing->tallies[i], UINT16_MAX);
    uint32_t size = INVENTORY_SIZE; // The zeros at its end are left out.
    while (size > 0 && inventory->bytes[size - 1] == 0)
        size--;
    if (wire_reading(wire)) *inventory = (Inventory){0};
    wire_bytes(wire, inventory->bytes, wire_range(wire, size, 0, INVENTORY_SIZE));
}

static void wire_signed_part(Wire *wire, Ticket *ticket) {
    wire_bytes(wire, ticket->issuer.bytes, KEY_SIZE);
    wire_bytes(wire, ticket->player.bytes, KEY_SIZE);
    wire_bytes(wire, ticket->destination.bytes, KEY_SIZE);
    wire_u64(wire, &ticket->run_id);
    wire_u64(wire, &ticket->serial);
    wire_u64(wire, &ticket->expires_unix_s);
    wire_text(wire, ticket->game, sizeof ticket->game);
    wire_belongings(wire, &ticket->standing, &ticket->inventory);
}

void wire_ticket(Wire *wire, Ticket *ticket) {
    wire_signed_part(wire, ticket);
    wire_bytes(wire, ticket->signature.bytes, SIGNATURE_SIZE);
}

// The label keeps this signature distinct from the handshake's proofs, which the same key signs.
typedef struct {
    char label[16];
    uint8_t fields[sizeof(Ticket)]; // Has room to spare, since the signature is left out.
} SignedText;

static SignedText signed_text(Ticket ticket) {
    SignedText text = {"a travel ticket", {0}};
    Wire wire = wire_writer(text.fields, sizeof text.fields);
    wire_signed_part(&wire, &ticket);
    return text;
}

void ticket_sign(Ticket *ticket, const Identity *issuer) {
    ticket->issuer = issuer->public_key;
    const SignedText text = signed_text(*ticket);
    crypto_sign_detached(ticket->signature.bytes, NULL, (const uint8_t *)&text, sizeof text,
                         issuer->secret_key);
}

bool ticket_is_genuine(const Ticket *ticket) {
    const SignedText text = signed_text(*ticket);
    return crypto_sign_verify_detached(ticket->signature.bytes, (const uint8_t *)&text, sizeof text,
                                       ticket->issuer.bytes) == 0;
}
