// File paths in JSON. A path may hold any byte but NUL, while JSON holds only UTF-8, so a path that
// is not UTF-8 is stored in hexadecimal, under its key with "_hex" added.
#pragma once

#include <jansson.h>

#include "shared/system/files.h"

json_t *path_put_in_json(json_t *object, const char *key, const Path *path); // Returns `object`.
// The path is empty if the object has none. False if the field holds something that is no path.
bool path_get_from_json(const json_t *object, const char *key, Path *path);
