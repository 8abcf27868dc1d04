// Who is kept out for now: the kicked, whoever keeps coming and going, and whoever keeps guessing
// at a password or the admin's secret.
#pragma once

#include "protocol/encryption.h"
#include "protocol/transport.h"
#include "shared/base/rate_limit.h"

enum { CALLERS_MAX = 256, KICKS_MAX = 64 };

// A limiter for each address. A new one takes the place of the one with the least against it.
typedef struct {
    uint32_t ipv4s[CALLERS_MAX];
    RateLimiter limiters[CALLERS_MAX];
} Callers;

typedef struct {
    SecretKey password, admin_secret;
    uint32_t kick_count; // Ever; the oldest makes way.
    PublicKey kicks[KICKS_MAX];
    Callers handshakes, guessers;
    RateLimiter first_guesses, further_guesses; // Of all addresses together.
} Admission;

// Derives the keys of the two secrets, either of which may be empty. It is too slow for a tick.
bool admission_set_secrets(Admission *admission, const char *password, const char *admin_secret,
                           const PublicKey *server, Error *error);

// A kicked client may not have heard, and would reconnect by itself. It is told then, once.
void admission_note_kick(Admission *admission, const PublicKey *identity);
bool admission_take_kick(Admission *admission, const PublicKey *identity);

bool admission_take_handshake(Admission *admission, Address caller, int64_t now_us);

typedef enum {
    GUESS_RIGHT,
    GUESS_WRONG,
    GUESS_LOCKED_OUT, // This address has been wrong too often. It was not checked.
    GUESS_LATER,      // Everyone together has. It was not checked, and should come again.
} Guess;

Guess admission_check(Admission *admission, Address caller, const Encryption *encryption,
                      const SecretKey *secret, const SecretProof *proof, int64_t now_us);
