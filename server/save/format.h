// A save as JSON, which docs/saves.md describes.
#pragma once

#include "server/save/save.h"

// Raised only when a field changes its meaning. Readers pass over fields that they do not know.
enum { SAVE_VERSION = 1 };

bool save_encode(const Save *save, Bytes *text, Error *error);
// A NUL follows the text. NULL if it is damaged or newer. The error goes on from "the save X".
Save *save_decode(const char *text, size_t size, Error *error);
