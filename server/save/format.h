// A save as JSON, which docs/reference.md describes.
#pragma once

#include "server/save/save.h"

#define SAVE_FORMAT "tickwarp save"

// Raised only when a field changes its meaning. Readers ignore fields that they do not know.
enum { SAVE_VERSION = 1 };

bool save_encode(const Save *save, Bytes *text, Error *error);
// A NUL must follow the text. Returns NULL if the save is damaged or of a newer version, with an
// error that completes "the save X". If this program lacks the save's game, only the engine's
// fields are read.
Save *save_decode(const char *text, size_t size, Error *error);
