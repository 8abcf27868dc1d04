// Who is kept out for now: the kicked, whoever keeps coming and going, and whoever keeps guessing
// at a password or the admin's secret.
#pragma once

#include "protocol/seal.h"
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
} Gate;

// Derives the keys of the two secrets, either of which may be empty. It is too slow for a tick.
bool gate_set_secrets(Gate *gate, const char *password, const char *admin_secret,
                      const PublicKey *server, Error *error);

// A kicked client may not have heard, and would reconnect by itself. It is told then, once.
void gate_note_kick(Gate *gate, const PublicKey *identity);
bool gate_take_kick(Gate *gate, const PublicKey *identity);

bool gate_take_handshake(Gate *gate, Address caller, int64_t now_us);

typedef enum {
    GUESS_RIGHT,
    GUESS_WRONG,
    GUESS_LOCKED_OUT, // This address has been wrong too often. It was not checked.
    GUESS_LATER,      // Everyone together has. It was not checked, and should come again.
} Guess;

Guess gate_check(Gate *gate, Address caller, const Seal *seal, const SecretKey *secret,
                 const SecretProof *proof, int64_t now_us);
