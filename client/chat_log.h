// The last few lines of chat. They age by the server's clock, so what was said during a stall is
// already old on return, and does not all appear as new.
#pragma once

#include "protocol/chat_line.h"

enum { CHAT_LOG_LINES = 8 };

typedef struct {
    ChatLine lines[CHAT_LOG_LINES]; // Newest first.
    uint32_t count;                 // How many lines have ever been added.
    uint32_t server_tick;           // An estimate of the server's present tick.
} ChatLog;

static inline uint32_t chat_age_ticks(const ChatLog *log, uint32_t index) {
    return log->server_tick - MIN(log->lines[index].tick, log->server_tick);
}
