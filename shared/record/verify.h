// --verify: simulates a recording's inputs under this build, and compares each tick with the state
// that was recorded. Only the fields that both the recording and this build have are compared.
#pragma once

#include "shared/base/error.h"

// Fails with the first tick and field that differ, or with why the file cannot be read.
bool recording_verify(const char *path, uint32_t *tick_count, Error *error);
