#include "server/net/admission.h"

static const RateLimit ADDRESS_HANDSHAKES = {128, SECOND_US / 4};
static const RateLimit ADDRESS_GUESSES = {5, 10 * SECOND_US};
static const RateLimit ALL_GUESSES = {10, SECOND_US / 2};

bool admission_set_secrets(Admission *admission, const char *password, const char *admin_secret,
                           const PublicKey *server, Error *error) {
    return secret_derive(password, server, &admission->password, error) &&
           secret_derive(admin_secret, server, &admission->admin_secret, error);
}

void admission_note_kick(Admission *admission, const PublicKey *identity) {
    admission->kicks[admission->kick_count++ % KICKS_MAX] = *identity;
}

bool admission_take_kick(Admission *admission, const PublicKey *identity) {
    for (uint32_t i = 0; i < MIN(admission->kick_count, KICKS_MAX); i++) {
        if (!public_key_equal(&admission->kicks[i], identity)) continue;
        admission->kicks[i] = (PublicKey){0};
        return true;
    }
    return false;
}

static RateLimiter *limiter_of(AddressLimiters *table, Address caller) {
    const Ip group = ip_group(caller.ip);
    size_t least = 0;
    for (size_t i = 0; i < LIMITED_ADDRESSES_MAX; i++) {
        if (ip_equal(table->groups[i], group)) return &table->limiters[i];
        if (table->limiters[i].repaid_us < table->limiters[least].repaid_us) least = i;
    }
    table->groups[least] = group;
    table->limiters[least] = (RateLimiter){0};
    return &table->limiters[least];
}

bool admission_take_handshake(Admission *admission, Address caller, int64_t now_us) {
    return address_is_loopback(caller) ||
           rate_limiter_take(limiter_of(&admission->handshakes, caller), ADDRESS_HANDSHAKES,
                             now_us);
}

Guess admission_check(Admission *admission, Address caller, const Encryption *encryption,
                      const SecretKey *secret, const SecretProof *proof, int64_t now_us) {
    RateLimiter *own = limiter_of(&admission->guessers, caller);
    const bool exempt = address_is_loopback(caller);
    if (!exempt && !rate_limiter_allows(*own, ADDRESS_GUESSES, now_us)) return GUESS_LOCKED_OUT;
    // First guesses have a limit of their own, so that persistent guessers cannot lock others out.
    RateLimiter *all =
        own->repaid_us == 0 ? &admission->first_guesses : &admission->further_guesses;
    if (!rate_limiter_allows(*all, ALL_GUESSES, now_us)) return GUESS_LATER;
    if (encryption_check_secret(encryption, secret, proof)) return GUESS_RIGHT;
    rate_limiter_take(own, ADDRESS_GUESSES, now_us);
    rate_limiter_take(all, ALL_GUESSES, now_us);
    return GUESS_WRONG;
}
