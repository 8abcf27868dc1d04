// Tells players with the same name apart: the second "Ann" becomes "Ann (2)".
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/sim/modes.h"

enum { NAME_NUMBERS_MAX = 4096 }; // More than a server has players and spectators.

typedef struct {
    char wanted[NAME_SIZE];
    char stem[NAME_SIZE];         // What goes before a number.
    bool taken[NAME_NUMBERS_MAX]; // By number. Number 1 is the wanted name itself.
} UniqueName;

UniqueName unique_name_start(const char *wanted);
void unique_name_avoid(UniqueName *unique, const char *other); // Call it for everyone else.
// If `name` is already a free form of the wanted name it stays, so that a reconnection changes no
// name. Otherwise it becomes the first free one.
void unique_name_choose(const UniqueName *unique, char name[NAME_SIZE]);
