// Admission limits: checks passwords and admin secrets, rate-limits wrong guesses and handshakes
// for each address, and remembers recent kicks.
#pragma once

#include "protocol/encryption.h"
#include "protocol/transport.h"
#include "shared/base/rate_limit.h"

enum { LIMITED_ADDRESSES_MAX = 256, KICKS_MAX = 64 };

// A rate limiter for each address. When the table is full, the least used entry is replaced.
typedef struct {
    Ip groups[LIMITED_ADDRESSES_MAX]; // See ip_group().
    RateLimiter limiters[LIMITED_ADDRESSES_MAX];
} AddressLimiters;

typedef struct {
    SecretKey password, admin_secret;
    uint32_t kick_count; // Since the start. `kicks` is a ring.
    PublicKey kicks[KICKS_MAX];
    AddressLimiters handshakes, guessers;
    // Wrong guesses of all addresses together: each address's first, and its later ones.
    RateLimiter first_guesses, further_guesses;
} Admission;

// Derives the keys of the two secrets, either of which may be empty. It is too slow for a tick.
bool admission_set_secrets(Admission *admission, const char *password, const char *admin_secret,
                           const PublicKey *server, Error *error);

// A kicked client may miss the Refuse and reconnect by itself. It is then refused once more.
void admission_note_kick(Admission *admission, const PublicKey *identity);
bool admission_take_kick(Admission *admission, const PublicKey *identity);

bool admission_take_handshake(Admission *admission, Address caller, int64_t now_us);

typedef enum {
    GUESS_RIGHT,
    GUESS_WRONG,
    GUESS_LOCKED_OUT, // This address has been wrong too often. It was not checked.
    GUESS_LATER,      // Too many guesses in all were wrong. It was not checked, and may come again.
} Guess;

// Checks the caller's proof that it knows `secret`.
Guess admission_check(Admission *admission, Address caller, const Encryption *encryption,
                      const SecretKey *secret, const SecretProof *proof, int64_t now_us);
