// The durable facts of a match. A save shares nothing with the server, so any thread may hold it.
#pragma once

#include <jansson.h>

#include "protocol/address.h"
#include "server/players/roster.h"
#include "server/travel/match_options.h"
#include "shared/level/url.h"
#include "shared/system/clock.h"

typedef enum { SAVED_PICKUP, SAVED_DOOR, SAVED_NEST } SavedKind;

typedef struct {
    uint32_t id; // Tiled's.
    SavedKind kind;
    uint16_t value; // A pickup's wait in ticks, whether a door is open, or a nest's creatures.
} SavedObject;

typedef struct {
    Path name; // As the host gave it.
    Path file; // The absolute path that the name led to; empty if it led to no file.
} SavedMap;

// The URL that a server was started with. A restart is compared with it, because the match may
// have moved to another map and other options since.
typedef struct {
    SavedMap map;
    Path options; // As "?bots=3?mode=teams?", with no password.
} StartUrl;

#define SAVE_SEQUENCE_MAX (NEVER_US / MILLISECOND_US)

typedef struct {
    int64_t saved_unix_us;
    // save_store_store() sets these two.
    int64_t sequence;   // Higher than that of every save that was in the folder; 0 if unknown.
    json_t *unreadable; // The names of the folder's saves that did not open then, or NULL.

    Address address; // That the server listened on.
    bool local;      // The server was a player's own game.
    bool ended;      // The host ended the run, by `quit` or --duration.
    StartUrl start;

    SavedMap map;
    MatchOptions options;
    MatchOptions configured; // What the server's settings said, before any URL or command.

    bool paused, over;
    Outcome outcome;
    uint32_t elapsed_ticks;
    int32_t team_scores[TEAM_COUNT];

    Roster roster;
    size_t object_count;
    SavedObject *objects;
    json_t *script; // NULL if none ran.
} Save;

void save_destroy(Save *save);

SavedMap saved_map_of(const char *name, const FolderList *content);
bool saved_map_has_moved(const SavedMap *map); // Its file is no longer where it was.
// What to give the cook for that map today: its name if that still leads to it, or else its file,
// or else a map of the same file name in a content folder.
Path saved_map_find(const SavedMap *map, const FolderList *content);

StartUrl start_url_of(const Url *url, const FolderList *content);
bool start_url_has_option(const StartUrl *start, const UrlOption *option); // With the same value.

// The save's options, but for those that the host has since given other settings.
MatchOptions save_options_on_resume(const Save *save, const MatchOptions *configured);
