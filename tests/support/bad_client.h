// Callers that follow the handshake only as far as a test wants, and then send what it likes.
#pragma once

#include "protocol/session.h"

typedef enum {
    STAGE_DIALLING,
    STAGE_CONNECTED,
    STAGE_CHALLENGED,
    STAGE_WELCOMED,
    STAGE_PLAYING,
} Stage;

typedef struct {
    Session session;
    Stage stage, goal;
    Identity identity;
    bool spectating;
    uint32_t heard[MESSAGE_KIND_COUNT];
    Use use;       // The last one.
    uint16_t seat; // From the last Pong.
    Refuse refusal;
} Caller;

enum { CALLERS_PER_BAD_CLIENT = 200 };

typedef struct {
    Transport *transport;
    Address server;
    uint32_t dial_count;
    Caller callers[CALLERS_PER_BAD_CLIENT];
} BadClient;

BadClient *bad_client_create(Transport *transport, Address server); // Takes the transport.
void bad_client_destroy(BadClient *bad_client);
// As someone new, in place of the caller with that index.
Caller *bad_client_call(BadClient *bad_client, uint16_t index, Stage goal);
void bad_client_listen(
    BadClient *bad_client); // Takes each caller a step towards its goal. Nothing is repeated.
uint32_t bad_client_count_at(const BadClient *bad_client,
                             Stage stage); // Those who got there, and were not refused.

Message caller_login(const Caller *caller);
