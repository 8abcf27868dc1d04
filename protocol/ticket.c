#include "protocol/ticket.h"

#include <sodium.h>

void wire_belongings(Wire *wire, Standing *standing, Kit *kit) {
    wire_i32(wire, &standing->score, -SCORE_MAX, SCORE_MAX);
    wire_i32(wire, &standing->earlier_score, -SCORE_MAX, SCORE_MAX);
    wire_u16(wire, &standing->kills, 0, UINT16_MAX);
    wire_u16(wire, &standing->deaths, 0, UINT16_MAX);
    wire_u8(wire, &kit->health, 0, UINT8_MAX);
    wire_u8(wire, &kit->weapon, 0, WEAPON_SLOTS - 1);
    wire_bytes(wire, kit->ammo, sizeof kit->ammo);
}

static void wire_signed_part(Wire *wire, Ticket *ticket) {
    wire_bytes(wire, ticket->issuer.bytes, KEY_SIZE);
    wire_bytes(wire, ticket->player.bytes, KEY_SIZE);
    wire_bytes(wire, ticket->destination.bytes, KEY_SIZE);
    wire_u64(wire, &ticket->run_id);
    wire_u64(wire, &ticket->serial);
    wire_u64(wire, &ticket->expires_unix_s);
    wire_belongings(wire, &ticket->standing, &ticket->kit);
}

void wire_ticket(Wire *wire, Ticket *ticket) {
    wire_signed_part(wire, ticket);
    wire_bytes(wire, ticket->signature.bytes, SIGNATURE_SIZE);
}

// The label keeps it apart from the handshake's proofs, which the same key signs.
typedef struct {
    char label[16];
    uint8_t fields[192];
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
