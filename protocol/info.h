// A server's answer to Query: what it is playing, and one page of its seats. It is not signed.
#pragma once

#include "shared/level/level.h"
#include "shared/sim/tick_input.h"

enum { INFO_PAGE_SEATS = 16, INFO_PAGES_MAX = PLAYERS_MAX / INFO_PAGE_SEATS };

typedef struct {
    bool present, bot, away;
    int32_t score;
    char name[NAME_SIZE];
} InfoSeat;

typedef struct {
    uint32_t stamp;
    uint16_t people, bots, players_max;
    bool locked; // By a password. It then has no pages: who plays there is not for strangers.
    GameMode mode;
    char name[NAME_SIZE], map[LEVEL_NAME_SIZE];
    uint8_t page, page_count;
    InfoSeat seats[INFO_PAGE_SEATS];
} Info;
