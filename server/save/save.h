// The durable facts of a match. A save shares nothing with the server, so any thread may hold it.
#pragma once

#include <jansson.h>

#include "server/match_options.h"
#include "server/seats/lineup.h"

typedef enum { SAVED_PICKUP, SAVED_DOOR, SAVED_NEST } SavedKind;

typedef struct {
    uint32_t id; // Tiled's.
    SavedKind kind;
    uint16_t value; // A pickup's wait in ticks, whether a door is open, or a nest's creatures.
} SavedObject;

typedef struct {
    int64_t saved_unix_us;
    uint16_t port; // Of the server that made it.
    bool local;    // That server was a player's own game.

    Path map;      // As the host named it, and
    Path map_file; // where that led, from the root; empty if nowhere.
    MatchOptions options;
    MatchOptions configured; // What the server's settings said, before any URL or command.

    bool paused, over;
    Outcome outcome;
    uint32_t elapsed_ticks;
    int32_t team_scores[TEAM_COUNT];

    Lineup lineup;
    size_t object_count;
    SavedObject *objects;
    json_t *script; // NULL if none ran.
} Save;

void save_destroy(Save *save);

// The name, if it still leads to a map, since the content may have moved. Otherwise the file.
Path save_find_map(const Save *save, const FolderList *content);
// The save's options, but for those that the host has since given other settings.
MatchOptions save_options_on_resume(const Save *save, const MatchOptions *configured);
