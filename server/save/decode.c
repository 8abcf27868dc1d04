// Reads a save from JSON. Fields that it does not know are ignored.
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "server/save/format.h"
#include "server/save/json_path.h"
#include "shared/sim/names.h"

#define DAY_MS (24 * 60 * MINUTE_US / MILLISECOND_US)

static Path read_path(SaveReader *reader, const json_t *object, const char *key) {
    Path path;
    if (!path_get_from_json(object, key, &path))
        save_refuse(reader, key, path_format("a path of under %zu bytes", sizeof path.text).text);
    return path;
}

static const json_t *enter(SaveReader *reader, const json_t *root, const char *key, bool required) {
    reader->place[0] = '\0';
    const json_t *object = save_read_part(reader, root, key, JSON_OBJECT, required);
    snprintf(reader->place, sizeof reader->place, "%s.", key);
    return object;
}

static size_t count_items(SaveReader *reader, const json_t *root, const char *key,
                          size_t count_max) {
    reader->place[0] = '\0';
    const size_t count = json_array_size(save_read_part(reader, root, key, JSON_ARRAY, true));
    if (count <= count_max) return count;
    save_refuse(reader, key, path_format("a list of at most %zu", count_max).text);
    return 0;
}

static const json_t *enter_item(SaveReader *reader, const json_t *root, const char *key,
                                size_t index) {
    const json_t *item = json_array_get(json_object_get(root, key), index);
    reader->place[0] = '\0';
    if (!json_is_object(item)) save_refuse(reader, key, "a list of objects");
    snprintf(reader->place, sizeof reader->place, "%s[%zu].", key, index);
    return item;
}

static void read_options(SaveReader *reader, const json_t *object, MatchOptions *options) {
    options->mode = (GameMode)save_read_word(reader, object, "mode", GAME_MODE_NAMES);
    options->time_limit_us =
        save_read_integer(reader, object, "time_limit_ms", 0, DAY_MS) * MILLISECOND_US;
    options->bots = (int32_t)save_read_integer(reader, object, "bots", 0, PLAYERS_MAX);
    options->bot_skill =
        json_object_get(object, "bot_skill")
            ? (BotSkill)save_read_word(reader, object, "bot_skill", BOT_SKILL_NAMES)
            : BOT_SKILL_HARD;
    options->script = read_path(reader, object, "script");
}

static void read_order(SaveReader *reader, const json_t *root, Save *save) {
    save->saved_unix_us =
        save_read_integer(reader, root, "saved_unix_ms", 0, NEVER_US / MILLISECOND_US) *
        MILLISECOND_US;
    save->sequence = save_read_integer(reader, root, "sequence", 0, SAVE_SEQUENCE_MAX);
    save->unreadable =
        json_deep_copy(save_read_part(reader, root, "unreadable", JSON_ARRAY, false));
}

static void read_map(SaveReader *reader, const json_t *object, SavedMap *map) {
    map->name = read_path(reader, object, "name");
    map->file = read_path(reader, object, "file");
}

static void read_server(SaveReader *reader, const json_t *server, Save *save) {
    const json_t *host = save_read_part(reader, server, "address", JSON_STRING, false);
    if (host && !ip_parse(json_string_value(host), &save->address.ip))
        save_refuse(reader, "address", "an IP address");
    save->address.port = (uint16_t)save_read_integer(reader, server, "port", 0, UINT16_MAX);
    save->local = save_read_flag(reader, server, "local");
    save->ended = save_read_flag(reader, server, "ended");
    const json_t *url = enter(reader, server, "url", false);
    read_map(reader, url, &save->start.map);
    save->start.options = read_path(reader, url, "options");
    read_options(reader, enter(reader, server, "settings", false), &save->configured);
    const json_t *given = enter(reader, server, "given", false);
    for (MatchSetting setting = 0; setting < MATCH_SETTING_COUNT; setting++)
        save->given[setting] = save_read_flag(reader, given, MATCH_SETTING_NAMES[setting]);
}

static void read_map_and_options(SaveReader *reader, const json_t *root, Save *save) {
    read_options(reader, enter(reader, root, "options", true), &save->options);
    read_map(reader, enter(reader, root, "map", true), &save->map);
    if (save->map.name.text[0] == '\0') save_refuse(reader, "name", "a map's name or path");
}

static int32_t read_score(SaveReader *reader, const json_t *object, const char *key) {
    return (int32_t)save_read_integer(reader, object, key, -SCORE_MAX, SCORE_MAX);
}

static void read_match(SaveReader *reader, const json_t *match, Save *save) {
    save->elapsed_ticks = save_read_ticks(reader, match, "elapsed_ms", SCORE_MAX);
    save->paused = save_read_flag(reader, match, "paused");
    save->over = save_read_flag(reader, match, "over");
    save->outcome = (Outcome)save_read_word(reader, match, "outcome", OUTCOME_NAMES);
    const json_t *scores = enter(reader, match, "team_scores", false);
    for (Team team = TEAM_NONE + 1; team < TEAM_COUNT; team++)
        save->team_scores[team] = read_score(reader, scores, TEAM_NAMES[team]);
}

static void read_spot_and_inventory(SaveReader *reader, const json_t *item, Arrival *arrival) {
    arrival->spot = save_read_spot(reader, item);
    const json_t *hex = save_read_part(reader, item, "inventory", JSON_STRING, false);
    if (hex && sodium_hex2bin(arrival->inventory.bytes, INVENTORY_SIZE, json_string_value(hex),
                              json_string_length(hex), NULL, NULL, NULL) != 0)
        save_refuse(reader, "inventory",
                    path_format("up to %d bytes in hexadecimal", INVENTORY_SIZE).text);
}

static RosterEntry read_roster_entry(SaveReader *reader, const Game *game, const json_t *item) {
    RosterEntry entry = {.bot = save_read_flag(reader, item, "bot")};
    entry.seat = (uint16_t)save_read_integer(reader, item, "seat", 0, PLAYERS_MAX - 1);
    save_read_text(reader, item, "name", entry.name, sizeof entry.name);
    const char *key = json_string_value(json_object_get(item, "identity"));
    if (!entry.bot && !(key && public_key_parse(key, &entry.identity)))
        save_refuse(reader, "identity", "a player's key");

    Arrival *arrival = &entry.arrival;
    arrival->team = (Team)save_read_word(reader, item, "team", TEAM_NAMES);
    arrival->standing.score = read_score(reader, item, "score");
    arrival->standing.earlier_score = read_score(reader, item, "earlier_score");
    for (size_t i = 0; game && i < TALLIES_MAX && game->tally_names[i]; i++)
        arrival->standing.tallies[i] =
            (uint16_t)save_read_integer(reader, item, game->tally_names[i], 0, UINT16_MAX);
    const GameServer *hooks = game_server_of(game);
    (hooks->read_player ? hooks->read_player : read_spot_and_inventory)(reader, item, arrival);
    return entry;
}

static RosterEntry *read_entries(SaveReader *reader, const Game *game, const json_t *root,
                                 const char *key, size_t count_max, size_t *count) {
    *count = count_items(reader, root, key, count_max);
    RosterEntry *entries = NEW(RosterEntry, *count);
    for (size_t i = 0; i < *count; i++)
        entries[i] = read_roster_entry(reader, game, enter_item(reader, root, key, i));
    return entries;
}

// NULL for a kind that the game does not have.
static const SavedKind *read_kind(SaveReader *reader, const Game *game, const json_t *item) {
    const SavedKind *kind = game_server_of(game)->saved_kinds;
    const char *name = json_string_value(save_read_part(reader, item, "kind", JSON_STRING, false));
    while (kind && kind->name && name && strcasecmp(kind->name, name) != 0)
        kind++;
    if (kind && kind->name) return kind;
    if (game)
        save_refuse(reader, "kind", path_format("a kind of object that %s has", game->name).text);
    return NULL;
}

static void read_objects(SaveReader *reader, const json_t *root, Save *save) {
    const size_t count = count_items(reader, root, "objects", LEVEL_OBJECTS_MAX);
    save->objects = NEW(SavedObject, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *item = enter_item(reader, root, "objects", i);
        const uint32_t id = (uint32_t)save_read_integer(reader, item, "id", 1, UINT32_MAX);
        const SavedKind *kind = read_kind(reader, save->game, item);
        if (kind)
            save->objects[save->object_count++] = (SavedObject){id, kind, kind->read(reader, item)};
    }
}

static void read_game(SaveReader *reader, const json_t *root, Save *save) {
    save_read_text(reader, root, "game", save->game_name, sizeof save->game_name);
    save->game = game_find(save_game_name(save), &(Error){0});
}

static bool read_root(const json_t *root, Save *save, Error *error) {
    const char *format = json_string_value(json_object_get(root, "format"));
    if (!format || strcasecmp(format, SAVE_FORMAT) != 0)
        return FAIL(error, "is damaged: its format must be \"" SAVE_FORMAT "\"");
    SaveReader reader = {.error = error};
    const int64_t version = save_read_integer(&reader, root, "version", 1, INT32_MAX);
    if (version > SAVE_VERSION)
        return FAIL(error,
                    "is from a newer Tickwarp: its version is %d, and this one reads up to %d",
                    (int)version, SAVE_VERSION);
    read_game(&reader, root, save);
    read_order(&reader, root, save);
    read_server(&reader, enter(&reader, root, "server", false), save);
    read_map_and_options(&reader, root, save);
    read_match(&reader, enter(&reader, root, "match", true), save);
    Roster *roster = &save->roster;
    roster->seated =
        read_entries(&reader, save->game, root, "players", PLAYERS_MAX, &roster->seated_count);
    roster->absent =
        read_entries(&reader, save->game, root, "bench", ABSENT_PLAYERS_MAX, &roster->absent_count);
    read_objects(&reader, root, save);
    save->script.json = json_incref((json_t *)enter(&reader, root, "script", false));
    return !reader.failed;
}

Save *save_decode(const char *text, size_t size, Error *error) {
    json_error_t problem;
    json_t *root = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &problem);
    if (!root) {
        error_format(error, "is damaged at line %d: %s", problem.line, problem.text);
        return NULL;
    }
    Save *save = NEW(Save, 1);
    const bool read = read_root(root, save, error);
    json_decref(root);
    if (read) return save;
    save_destroy(save);
    return NULL;
}
