#include "server/gate.h"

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

// A new address takes the place of the one that has the least against it.
static Allowance *guesses_of(Gate *gate, uint32_t ipv4) {
    size_t least = 0;
    for (size_t i = 0; i < GUESSERS_MAX; i++) {
        if (gate->guessers[i].ipv4 == ipv4) return &gate->guessers[i].guesses;
        if (gate->guessers[i].guesses.repaid_us < gate->guessers[least].guesses.repaid_us)
            least = i;
    }
    gate->guessers[least].ipv4 = ipv4;
    gate->guessers[least].guesses = (Allowance){0};
    return &gate->guessers[least].guesses;
}

Guess gate_check(Gate *gate, Address caller, const Seal *seal, const char *secret,
                 const SecretProof *proof, int64_t now_us) {
    Allowance exempt = {0};
    Allowance *own = address_is_loopback(caller) ? &exempt : guesses_of(gate, caller.ipv4);
    if (!allowance_has_room(*own, ADDRESS_GUESSES, now_us)) return GUESS_LOCKED_OUT;
    if (!allowance_has_room(gate->all_guesses, ALL_GUESSES, now_us)) return GUESS_LATER;
    if (seal_check_secret(seal, secret, proof)) return GUESS_RIGHT;
    allowance_spend(own, ADDRESS_GUESSES, now_us);
    allowance_spend(&gate->all_guesses, ALL_GUESSES, now_us);
    return GUESS_WRONG;
}
