// The INI file: reading it, and changing one entry while all else stays as its user wrote it.
#pragma once

#include "shared/settings/settings.h"

bool settings_load_file(Settings *settings, const char *path, Error *error);
// Takes what settings_assign() does, applies it, and writes it to `settings->file`, if there is
// one. Nothing else is written, so what only the command line gave is never saved.
bool settings_keep(Settings *settings, Program program, const char *assignment, Error *error);
