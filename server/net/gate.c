#include "server/net/gate.h"

static const AllowanceRule ADDRESS_HANDSHAKES = {128, SECOND_US / 4};
static const AllowanceRule ADDRESS_GUESSES = {5, 10 * SECOND_US};
static const AllowanceRule ALL_GUESSES = {10, SECOND_US / 2};

void gate_note_kick(Gate *gate, const PublicKey *identity) {
    gate->kicks[gate->kick_count++ % KICKS_MAX] = *identity;
}

bool gate_take_kick(Gate *gate, const PublicKey *identity) {
    for (uint32_t i = 0; i < MIN(gate->kick_count, KICKS_MAX); i++) {
        if (!public_key_equal(&gate->kicks[i], identity)) continue;
        gate->kicks[i] = (PublicKey){0};
        return true;
    }
    return false;
}

static Allowance *allowance_of(Callers *callers, uint32_t ipv4) {
    size_t least = 0;
    for (size_t i = 0; i < CALLERS_MAX; i++) {
        if (callers->ipv4s[i] == ipv4) return &callers->allowances[i];
        if (callers->allowances[i].repaid_us < callers->allowances[least].repaid_us) least = i;
    }
    callers->ipv4s[least] = ipv4;
    callers->allowances[least] = (Allowance){0};
    return &callers->allowances[least];
}

bool gate_take_handshake(Gate *gate, Address caller, int64_t now_us) {
    return address_is_loopback(caller) ||
           allowance_spend(allowance_of(&gate->handshakes, caller.ipv4), ADDRESS_HANDSHAKES,
                           now_us);
}

Guess gate_check(Gate *gate, Address caller, const Seal *seal, const char *secret,
                 const SecretProof *proof, int64_t now_us) {
    Allowance *own = allowance_of(&gate->guessers, caller.ipv4);
    const bool exempt = address_is_loopback(caller);
    if (!exempt && !allowance_has_room(*own, ADDRESS_GUESSES, now_us)) return GUESS_LOCKED_OUT;
    // Those who keep guessing must not use up the turn of someone who has never been wrong.
    Allowance *all = own->repaid_us == 0 ? &gate->first_guesses : &gate->further_guesses;
    if (!allowance_has_room(*all, ALL_GUESSES, now_us)) return GUESS_LATER;
    if (seal_check_secret(seal, secret, proof)) return GUESS_RIGHT;
    allowance_spend(own, ADDRESS_GUESSES, now_us);
    allowance_spend(all, ALL_GUESSES, now_us);
    return GUESS_WRONG;
}
