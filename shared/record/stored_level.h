// A level as a recording holds it: named columns, and plain pixels. It owes nothing to the cooked
// format, so that format can change. Object classes and their properties are matched by name.
#pragma once

#include "shared/level/level.h"
#include "shared/record/byte_stream.h"
#include "shared/sim/game.h"

// Room for a level that is at every one of its limits.
enum { STORED_LEVEL_SIZE_MAX = 704 << 20 };

void stored_level_write(const Level *level, const Game *game, Buffer *out);
// The level is cooked again, and passes the same checks as one that a server sends.
Level *stored_level_read(Bytes stored, const Game *game, Error *error);
