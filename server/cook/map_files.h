// Between the names of maps and their files.
#pragma once

#include "shared/base/error.h"
#include "shared/base/files.h"

// `map` is as for cook_map(). A failure lists the maps that there are.
bool map_file_find(const char *map, Path *path, Error *error);
// The file's base name without its extension, as plain text and cut to fit.
void map_file_name(const char *path, char *name, size_t capacity);
