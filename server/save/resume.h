// Decides whether a starting server resumes a save, and which one.
#pragma once

#include "server/save/save_store.h"
#include "shared/log/log.h"

typedef struct {
    SaveName name;
    Save *save; // NULL if a new match starts. The caller destroys it.
} Resumption;

typedef struct {
    Settings *settings;
    const Log *log;
    const char *data_folder; // NULL if there is none.
    Address address;         // The address that the server listens on.
} ResumeDesc;

// `url` is the command line's, with an empty map if that names none. If the host has chosen a game,
// only its saves count. If a save is resumed, `url` becomes its map, and the settings get its game.
//
// Fails if the newest save may be one that does not open, because an older match must not be taken
// in its place. Also fails if --resume comes with a map that is not the match's.
bool resumption_choose(const ResumeDesc *desc, Url *url, Resumption *resumed, Error *error);
