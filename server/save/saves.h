// Saving and loading a match.
#pragma once

#include "server/server.h"

typedef struct Saves Saves;

Saves *saves_create(Server *server);
void saves_close(Saves *saves); // Saves a last time, waits for the disk, and frees it.

bool saves_save(Saves *saves, const char *name, Error *error);
bool saves_load(Saves *saves, const char *name, Error *error);
void saves_list(const Saves *saves);

void saves_fill_frame(Saves *saves, Frame *frame); // With what is left to restore of a load.
void saves_tick(Saves *saves);                     // The autosave, and writes that have ended.
bool saves_are_busy(const Saves *saves);           // So the server must not sleep.
bool saves_are_shown(const Saves *saves);          // Players see Saving.
