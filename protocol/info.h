// A server's answer to Query. It is not signed, so it serves only to fill a list.
#pragma once

#include "shared/level/level.h"

typedef struct {
    uint32_t stamp;
    uint16_t people, players_max;
    bool locked; // By a password.
    char map[LEVEL_NAME_SIZE];
} Info;
