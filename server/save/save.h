// A saved match, in memory. It holds no pointer into the server, so any thread may use it.
#pragma once

#include <jansson.h>

#include "server/game_server.h"
#include "server/players/roster.h"
#include "server/travel/match_options.h"
#include "shared/level/url.h"
#include "shared/system/address.h"
#include "shared/system/clock.h"

typedef struct {
    uint32_t id; // The object's id in Tiled.
    const SavedKind *kind;
    int32_t value;
} SavedObject;

// The settings that are also MatchOptions.
typedef enum {
    MATCH_BOTS,
    MATCH_TIME_LIMIT,
    MATCH_MODE,
    MATCH_SCRIPT,
    MATCH_BOT_SKILL,
    MATCH_SETTING_COUNT
} MatchSetting;
extern const char *const MATCH_SETTING_NAMES[MATCH_SETTING_COUNT]; // Without "server.".

// Whether the command line or the settings file names the setting, even with its default value.
bool match_setting_is_given(const Settings *settings, MatchSetting setting);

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

// What a save keeps of the level script. All zeros if none ran.
typedef struct {
    json_t *json;
    Bytes table; // From saved_table_copy(). Empty if the table is in `json`, as it is after a read.
} SavedScript;

#define SAVE_SEQUENCE_MAX (NEVER_US / MILLISECOND_US)

typedef struct {
    char game_name[GAME_NAME_SIZE]; // As the file has it. Use save_game_name().
    const Game *game;               // NULL if this program lacks it.

    int64_t saved_unix_us;
    // save_store_store() sets these two.
    int64_t sequence;   // Higher than that of every save that was in the folder; 0 if unknown.
    json_t *unreadable; // The names of the folder's saves that did not open then, or NULL.

    Address address; // The address that the server listened on.
    bool local;      // The server was a player's own game.
    bool ended;      // The host ended the run, by `quit` or --duration.
    StartUrl start;

    SavedMap map;
    MatchOptions options;
    MatchOptions configured;         // What the server's settings said, before any URL or command.
    bool given[MATCH_SETTING_COUNT]; // match_setting_is_given() for each setting, at save time.

    bool paused, over;
    Outcome outcome;
    uint32_t elapsed_ticks;
    int32_t team_scores[TEAM_COUNT];

    Roster roster;
    size_t object_count;
    SavedObject *objects;
    SavedScript script;
} Save;

void save_destroy(Save *save);
const char *save_game_name(const Save *save);

void saved_script_free(SavedScript *script);
json_t *saved_script_to_json(const SavedScript *script); // With its table. NULL if none ran.

SavedMap saved_map_of(const char *name, const FolderList *content);
bool saved_map_has_moved(const SavedMap *map); // Its file is no longer where it was.
// Returns the name or path to cook for a saved map: its name if that still finds it, or else its
// file, or else a map of the same file name in a content folder.
Path saved_map_find(const SavedMap *map, const FolderList *content);

StartUrl start_url_of(const Url *url, const FolderList *content);
bool start_url_has_option(const StartUrl *start, const UrlOption *option); // With the same value.
