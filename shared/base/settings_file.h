// Changes one entry of an INI file, and leaves all else in it as its user wrote it.
#pragma once

#include "shared/base/settings.h"

// Takes what settings_assign() does, applies it, and writes it to `settings->file`, if there is
// one. Nothing else is written, so what only the command line gave is never saved.
bool settings_keep(Settings *settings, Program program, const char *assignment, Error *error);
