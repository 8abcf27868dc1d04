// A line of chat, as the server numbers it.
#pragma once

#include "shared/base/error.h"
#include "shared/log/log.h"
#include "shared/sim/tick_input.h"

enum { CHAT_TEXT_SIZE = 200 };

typedef struct {
    uint32_t serial, tick;
    uint16_t seat;        // NO_SEAT for a spectator or the host.
    char name[NAME_SIZE]; // Empty for the host.
    char text[CHAT_TEXT_SIZE];
} ChatLine;

// Fails if the text is empty, too long or not plain.
bool chat_text_copy(char out[CHAT_TEXT_SIZE], const char *text, Error *error);
void chat_line_log(const Log *log, const ChatLine *line);
