// Which save `--resume` carries on from.
#pragma once

#include "server/save/shelf.h"

typedef struct {
    SaveName name;
    Save *save; // NULL if there is none to resume.
} Resumption;

// Fails if the one that it would be does not open: an older one is never taken in its place.
bool resumption_find(const char *data, uint16_t port, Resumption *found, Error *error);
