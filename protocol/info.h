// A server's answer to Query: what it is playing, and one page of its seats. It is not signed.
#pragma once

#include <stdio.h>

#include "shared/level/level.h"
#include "shared/sim/game.h"

enum { INFO_PAGE_SEATS = 16, INFO_PAGES_MAX = PLAYERS_MAX / INFO_PAGE_SEATS };

typedef struct {
    bool present, bot, away;
    int32_t score;
    char name[NAME_SIZE];
} InfoSeat;

typedef struct {
    uint32_t stamp;
    uint16_t people, bots, players_max;
    bool locked; // The server has a password. It then lists no seats, to keep its players private.
    GameMode mode;
    char name[NAME_SIZE], map[LEVEL_NAME_SIZE];
    uint8_t page, page_count;
    InfoSeat seats[INFO_PAGE_SEATS];
    char game[GAME_NAME_SIZE];
} Info;

// Writes the answer to --query as one line of JSON.
void info_print(FILE *out, const Info pages[INFO_PAGES_MAX], int64_t rtt_us);
