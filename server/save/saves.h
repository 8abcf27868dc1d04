// Saving and loading a match: the commands, the autosave, and what the host is told.
#pragma once

#include "server/save/resume.h"
#include "server/server.h"

typedef struct Saves Saves;

Saves *saves_create(Server *server); // Restores the save that the server resumes, if any.
// Saves a last time, waits for the disk, and frees `saves`. With `ended`, the next start does not
// resume the match by default. Returns the name of the match's autosave, empty if it has none.
SaveName saves_close(Saves *saves, bool ended);

bool saves_save(Saves *saves, const char *name, Error *error);
bool saves_load(Saves *saves, const char *name, Error *error);
void saves_list(const Saves *saves);

// The next frame swaps to `level`, for the save that saves_load() asked to travel to.
void saves_begin_loaded_match(Saves *saves, const Level *level);
void saves_fill_tick_input(Saves *saves,
                           TickInput *tick_input); // With what is left to restore of a load.
void saves_tick(Saves *saves);                     // The autosave, and writes that have ended.
void saves_wait(Saves *saves);                     // Until all writes have.
bool saves_are_restoring(const Saves *saves);      // Part of a load has yet to reach the world.
bool saves_are_busy(const Saves *saves);           // So the server must not sleep.
bool saves_are_shown(const Saves *saves);          // Players see Saving.
