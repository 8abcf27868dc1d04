// The format's own words, which stay as they are whatever the rules do to their enums.
#pragma once

#include "server/save/save.h"
#include "shared/sim/names.h"

#define SAVE_FORMAT "tickwarp save"

// Each ends with NULL.
static const char *const OBJECT_WORDS[] = {
    [SAVED_PICKUP] = "pickup", [SAVED_DOOR] = "door", [SAVED_NEST] = "nest", NULL};
