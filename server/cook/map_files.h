// Finds maps' files by name. A name is looked for in each DIR of `content` (which may be NULL) and
// in its DIR/maps, and then among the maps that ship.
#pragma once

#include "shared/base/error.h"
#include "shared/level/level.h"
#include "shared/settings/settings.h"
#include "shared/system/files.h"

typedef struct {
    char text[LEVEL_NAME_SIZE];
} MapName;

typedef struct {
    size_t count;
    MapName *items; // Sorted, with no repeats.
} MapNames;

MapNames map_names_list(const FolderList *content);
void map_names_free(MapNames *names);

// `map` is as for cook_map(). A failure lists the maps that there are.
bool map_file_find(const FolderList *content, const char *map, Path *path, Error *error);
// Whether each URL of a rotation leads to a map. A typo would otherwise show only when a match
// ends.
bool map_list_check(const Settings *settings, const char *list, Error *error);
// The file's base name without its extension, as plain text and cut to fit.
MapName map_file_name(const char *path);

// These two resolve a file that a map, a tileset or a template refers to. A name written on
// Windows may have backslashes, and may differ in case from the file on disk.
Path linked_name(const char *name); // Replaces backslashes with slashes.
// Resolves `name` against the folder of `file`. If no such file exists, case is ignored, provided
// that only one file then matches.
Path linked_file(const char *file, const char *name);
