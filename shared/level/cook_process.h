// Cooks a map in a child process, `tickwarp-server --cook`. A crash or a lack of memory then ends
// only the child, and a cook that is no longer needed can be killed.
#pragma once

#include <stdatomic.h>

#include "shared/level/package.h"
#include "shared/log/log.h"
#include "shared/settings/settings.h"

typedef struct {
    const char *program;          // The path of tickwarp-server.
    const Game *game;             // For its --game.
    const FolderList *content;    // For its --content. May be NULL.
    const Log *log;               // Receives the child's warnings.
    const atomic_bool *cancelled; // Another thread sets this to make the cook fail. May be NULL.
} CookProcessDesc;

// Waits for the child. `script` is as in CookedMap.
bool cook_process_run(const CookProcessDesc *desc, const char *map, PackageSet *packages,
                      Path *script, Error *error);
// The child's side: writes the script's path, a NUL and the packages as a bundle.
bool cook_process_write(FILE *out, const PackageSet *packages, const Path *script, Error *error);

// A map's packages in one stream: how `tickwarp-server --cook` hands them to its parent.
Bytes bundle_write(const PackageSet *packages);
bool bundle_read(Bytes bundle, PackageSet *packages, Error *error);
