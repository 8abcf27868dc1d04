// Saving and loading a match: the commands, the autosave, and their messages and events.
#pragma once

#include "server/players/bans.h"
#include "server/save/resume.h"
#include "server/script/scripts.h"
#include "server/travel/travel.h"

typedef struct Saves Saves;

// All that it points to must outlive the Saves.
typedef struct {
    Settings *settings;
    const Log *log;
    Clock *clock;
    int64_t unix_offset_us;  // Added to the clock's time to get Unix time.
    const char *data_folder; // NULL to store nothing.
    Address address;         // The address that the server listens on.
    uint64_t seed;           // For the names of autosaves.
    Seats *seats;            // Also gives access to the world.
    Bans *bans;
    Travel *travel;
    Scripts *scripts;
} SavesDesc;

// `url` is the first map's. Starts to restore `resumed`, unless that is NULL.
Saves *saves_create(const SavesDesc *desc, const Url *url, const Resumption *resumed);
// Saves a last time, waits for the disk, and frees `saves`. With `ended`, the next start does not
// resume the match by default. Returns the name of the match's autosave, empty if it has none.
SaveName saves_close(Saves *saves, bool ended);

Save *saves_capture(Saves *saves); // The match as it is now. The caller destroys it.

// The commands `save`, `load` and `saves`. The last two read in the background. Until that is done
// they set `*pending` and return true, and the caller must repeat the call in a later pass.
bool saves_save(Saves *saves, const char *name, Error *error);
bool saves_load(Saves *saves, const char *name, bool *pending, Error *error);
bool saves_list(Saves *saves, bool *pending, Error *error);

// Call it when the next tick swaps to `level`, the map that saves_load() asked to travel to.
void saves_begin_loaded_match(Saves *saves, const Level *level);
void saves_fill_tick_input(Saves *saves,
                           TickInput *tick_input); // Adds a load's remaining commands.
void saves_tick(Saves *saves, bool has_peers);     // Collects finished jobs, and autosaves.
void saves_wait(Saves *saves);                     // Until all jobs have finished.

bool saves_are_restoring(const Saves *saves); // Part of a load has yet to reach the world.
bool saves_are_busy(const Saves *saves);      // If so, the server must not sleep.
bool saves_are_shown(const Saves *saves);     // Whether players see the Saving screen.
