// The last couple of minutes of encoded tick inputs: the server's history, and a client's backlog.
// Tick inputs and their parts may arrive in any order. The newest overwrite the oldest.
#pragma once

#include "protocol/message.h"
#include "shared/base/memory.h"

enum { TICK_LOG_LENGTH = 8192 };

typedef struct TickLog TickLog;

typedef struct {
    // NULL if the tick input is missing or incomplete. It is valid until the next put.
    const uint8_t *data;
    uint16_t size;
} TickBytes;

TickLog *tick_log_create(uint16_t players_max);
void tick_log_destroy(TickLog *log);

void tick_log_put(TickLog *log, uint32_t tick, TickBytes tick_input);
void tick_log_put_part(TickLog *log, const TickPart *part);
TickBytes tick_log_get(const TickLog *log, uint32_t tick);
TickPart tick_part(uint32_t tick, TickBytes tick_input, uint32_t index);

// A run of tick inputs as one bulk object. Packing fails if one is missing, or if the result would
// exceed `size_max`.
bool tick_log_pack(const TickLog *log, uint32_t first_tick, uint32_t last_tick, size_t size_max,
                   Bytes *packed);
bool tick_log_unpack(TickLog *log, uint32_t first_tick, Bytes packed);
