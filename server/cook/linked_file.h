// Resolves the name of a file that a map, a tileset or a template refers to. A name written on
// Windows may have backslashes, and may differ in case from the file on disk.
#pragma once

#include "shared/system/files.h"

Path linked_name(const char *name); // Replaces backslashes with slashes.
// Resolves `name` against the folder of `file`. If no such file exists, case is ignored, provided
// that only one file then matches.
Path linked_file(const char *file, const char *name);
