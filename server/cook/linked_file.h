// The file that a map, a tileset or a template names. One made on Windows may have backslashes, and
// letters in another case than on the disk.
#pragma once

#include "shared/system/files.h"

Path linked_name(const char *name); // With slashes for backslashes.
// `name` as seen from the folder that holds `file`. Another case is taken if only one file has it.
Path linked_file(const char *file, const char *name);
