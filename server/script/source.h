// Finds and reads a script's file.
#pragma once

#include "shared/settings/settings.h"
#include "shared/system/files.h"

enum { SCRIPT_SIZE_MAX_BYTES = 256 << 10 };

typedef struct {
    char text[56]; // Lua truncates a longer name in its messages.
} ScriptName;

ScriptName script_name(const char *path); // Such as "waves.lua".
bool script_is_path(const char *script);

// A bare name is looked for in each folder of `content` (or NULL) and its scripts/, and then among
// the scripts that ship. The path that comes back is absolute, with no links in it.
bool script_find(const FolderList *content, const char *script, Path *path, Error *error);
// Returns UTF-8 with no byte-order mark.
bool script_read(const char *path, Bytes *text, Error *error);
// Finds, reads and compiles it, but runs nothing.
bool script_check(const FolderList *content, const char *script, Error *error);
