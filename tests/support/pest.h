// Callers that follow the handshake only as far as a test wants, and then send what it likes.
#pragma once

#include "protocol/channel.h"

typedef enum {
    STAGE_DIALLING,
    STAGE_CONNECTED,
    STAGE_CHALLENGED,
    STAGE_WELCOMED,
    STAGE_PLAYING,
} Stage;

typedef struct {
    Channel channel;
    Stage stage, goal;
    Identity identity;
    bool spectating;
    uint32_t heard[MESSAGE_KIND_COUNT];
    Use use;       // The last one.
    uint16_t seat; // From the last Pulse.
    Refuse refusal;
} Caller;

enum { CALLERS_PER_PEST = 200 };

typedef struct {
    Transport *transport;
    Address server;
    uint32_t dial_count;
    Caller callers[CALLERS_PER_PEST];
} Pest;

Pest *pest_create(Transport *transport, Address server); // Takes the transport.
void pest_destroy(Pest *pest);
// As someone new, in place of the caller with that index.
Caller *pest_call(Pest *pest, uint16_t index, Stage goal);
void pest_listen(Pest *pest); // Takes each caller a step towards its goal. Nothing is repeated.
uint32_t pest_count_at(const Pest *pest, Stage stage); // Those who got there, and were not refused.

Message caller_login(const Caller *caller);
