#include "server/net/gate.h"

static const RateLimit ADDRESS_HANDSHAKES = {128, SECOND_US / 4};
static const RateLimit ADDRESS_GUESSES = {5, 10 * SECOND_US};
static const RateLimit ALL_GUESSES = {10, SECOND_US / 2};

bool gate_set_secrets(Gate *gate, const char *password, const char *admin_secret,
                      const PublicKey *server, Error *error) {
    return secret_derive(password, server, &gate->password, error) &&
           secret_derive(admin_secret, server, &gate->admin_secret, error);
}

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

static RateLimiter *limiter_of(Callers *callers, uint32_t ipv4) {
    size_t least = 0;
    for (size_t i = 0; i < CALLERS_MAX; i++) {
        if (callers->ipv4s[i] == ipv4) return &callers->limiters[i];
        if (callers->limiters[i].repaid_us < callers->limiters[least].repaid_us) least = i;
    }
    callers->ipv4s[least] = ipv4;
    callers->limiters[least] = (RateLimiter){0};
    return &callers->limiters[least];
}

bool gate_take_handshake(Gate *gate, Address caller, int64_t now_us) {
    return address_is_loopback(caller) ||
           rate_limiter_take(limiter_of(&gate->handshakes, caller.ipv4), ADDRESS_HANDSHAKES,
                             now_us);
}

Guess gate_check(Gate *gate, Address caller, const Seal *seal, const SecretKey *secret,
                 const SecretProof *proof, int64_t now_us) {
    RateLimiter *own = limiter_of(&gate->guessers, caller.ipv4);
    const bool exempt = address_is_loopback(caller);
    if (!exempt && !rate_limiter_allows(*own, ADDRESS_GUESSES, now_us)) return GUESS_LOCKED_OUT;
    // Those who keep guessing must not use up the turn of someone who has never been wrong.
    RateLimiter *all = own->repaid_us == 0 ? &gate->first_guesses : &gate->further_guesses;
    if (!rate_limiter_allows(*all, ALL_GUESSES, now_us)) return GUESS_LATER;
    if (seal_check_secret(seal, secret, proof)) return GUESS_RIGHT;
    rate_limiter_take(own, ADDRESS_GUESSES, now_us);
    rate_limiter_take(all, ALL_GUESSES, now_us);
    return GUESS_WRONG;
}
