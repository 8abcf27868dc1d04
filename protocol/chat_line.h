// A line of chat, as the server numbers it.
#pragma once

#include "shared/sim/tick_input.h"

enum { CHAT_TEXT_SIZE = 200 };

typedef struct {
    uint32_t serial, tick;
    uint16_t seat;        // NO_SEAT for one who has none.
    char name[NAME_SIZE]; // Empty for the host.
    char text[CHAT_TEXT_SIZE];
} ChatLine;
