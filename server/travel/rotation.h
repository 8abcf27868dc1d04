// The server's place in server.rotation. An entry's options hold only while its map is played.
#pragma once

#include "server/travel/match_options.h"

// All zeros if the present map was not reached through an entry.
typedef struct {
    uint32_t number;            // Counted from 1. A list may name one map several times.
    MatchOptions before, after; // The settings without the entry's options, and with them.
} RotationEntry;

// Gives the URL and the number of the entry after the present one. If `map` is not in the rotation,
// it gives the first entry and returns false.
bool rotation_next(const RotationEntry *present, const Settings *settings, const char *map,
                   Path *url, uint32_t *number);
Path rotation_first_map(const Settings *settings); // Empty if the rotation is.
// Puts the first entry's options into the settings.
RotationEntry rotation_enter_first(Settings *settings);
// Takes the entry's options out of the settings.
void rotation_leave(RotationEntry *present, Settings *settings);
// A save holds a match's options, but not the entry that they came from. This finds the entry for
// `map` whose options are in force, if there is one. Leaving that entry will restore `before`.
RotationEntry rotation_find_entry(const Settings *settings, const char *map,
                                  const MatchOptions *before);

// Compares two names or paths, however each is written.
bool maps_are_same(const char *a, const char *b);
