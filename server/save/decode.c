// Reading a save. A field that is left out has its zero, and one that is not known is passed over.
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "games/arena/rules/state.h"
#include "server/save/format.h"
#include "server/save/json_path.h"
#include "server/save/words.h"
#include "shared/base/text.h"
#include "shared/system/clock.h"

#define DAY_MS (24 * 60 * MINUTE_US / MILLISECOND_US)

// The first failure sticks, and the caller checks once.
typedef struct {
    bool failed;
    Error *error;
    char place[48]; // Where the fields that are being read are, such as "players[2]."
} Reader;

static void refuse(Reader *reader, const char *key, const char *wanted) {
    if (!reader->failed)
        error_format(reader->error, "is damaged: %s%s must be %s", reader->place, key, wanted);
    reader->failed = true;
}

static const json_t *read_part(Reader *reader, const json_t *object, const char *key,
                               json_type type, bool required) {
    const json_t *part = json_object_get(object, key);
    if (part ? json_typeof(part) == type : !required) return part;
    refuse(reader, key,
           type == JSON_OBJECT  ? "an object"
           : type == JSON_ARRAY ? "a list"
                                : "a string");
    return NULL;
}

static int64_t read_integer(Reader *reader, const json_t *object, const char *key, int64_t min,
                            int64_t max) {
    const json_t *field = json_object_get(object, key);
    const int64_t value = json_integer_value(field);
    if ((!field || json_is_integer(field)) && value >= min && value <= max) return value;
    refuse(reader, key,
           path_format("a whole number from %lld to %lld", (long long)min, (long long)max).text);
    return min;
}

static bool read_flag(Reader *reader, const json_t *object, const char *key) {
    const json_t *field = json_object_get(object, key);
    if (field && !json_is_boolean(field)) refuse(reader, key, "true or false");
    return json_is_true(field);
}

static void read_text(Reader *reader, const json_t *object, const char *key, char *text,
                      size_t capacity) {
    const json_t *field = read_part(reader, object, key, JSON_STRING, false);
    if (field && (!text_copy(text, capacity, json_string_value(field)) ||
                  strlen(text) != json_string_length(field) || !text_is_plain(text)))
        refuse(reader, key, path_format("plain text of under %zu bytes", capacity).text);
}

static Path read_path(Reader *reader, const json_t *object, const char *key) {
    Path path;
    if (!path_get_from_json(object, key, &path))
        refuse(reader, key, path_format("a path of under %zu bytes", sizeof path.text).text);
    return path;
}

// -1 if it is none of them.
static int find_word(const char *const words[], const json_t *field) {
    for (int i = 0; json_is_string(field) && words[i]; i++)
        if (strcasecmp(json_string_value(field), words[i]) == 0) return i;
    return -1;
}

static int read_word(Reader *reader, const json_t *object, const char *key,
                     const char *const words[]) {
    const json_t *field = json_object_get(object, key);
    const int index = field ? find_word(words, field) : 0;
    if (index >= 0) return index;
    Path wanted = path_format("one of: %s", words[0]);
    for (int i = 1; words[i]; i++)
        wanted = path_format("%s, %s", wanted.text, words[i]);
    refuse(reader, key, wanted.text);
    return 0;
}

static uint32_t read_ticks(Reader *reader, const json_t *object, const char *key,
                           uint32_t ticks_max) {
    const int64_t length_ms = read_integer(reader, object, key, 0, 1000 * DAY_MS);
    return (uint32_t)MIN(length_ms * TICKS_PER_SECOND / 1000, ticks_max);
}

static const json_t *enter(Reader *reader, const json_t *root, const char *key, bool required) {
    reader->place[0] = '\0';
    const json_t *object = read_part(reader, root, key, JSON_OBJECT, required);
    snprintf(reader->place, sizeof reader->place, "%s.", key);
    return object;
}

static size_t count_items(Reader *reader, const json_t *root, const char *key, size_t count_max) {
    reader->place[0] = '\0';
    const size_t count = json_array_size(read_part(reader, root, key, JSON_ARRAY, true));
    if (count <= count_max) return count;
    refuse(reader, key, path_format("a list of at most %zu", count_max).text);
    return 0;
}

static const json_t *enter_item(Reader *reader, const json_t *root, const char *key, size_t index) {
    const json_t *item = json_array_get(json_object_get(root, key), index);
    reader->place[0] = '\0';
    if (!json_is_object(item)) refuse(reader, key, "a list of objects");
    snprintf(reader->place, sizeof reader->place, "%s[%zu].", key, index);
    return item;
}

static void read_options(Reader *reader, const json_t *object, MatchOptions *options) {
    options->mode = (GameMode)read_word(reader, object, "mode", GAME_MODE_NAMES);
    options->time_limit_us =
        read_integer(reader, object, "time_limit_ms", 0, DAY_MS) * MILLISECOND_US;
    options->bots = (int32_t)read_integer(reader, object, "bots", 0, PLAYERS_MAX);
    options->script = read_path(reader, object, "script");
}

static void read_order(Reader *reader, const json_t *root, Save *save) {
    save->saved_unix_us =
        read_integer(reader, root, "saved_unix_ms", 0, NEVER_US / MILLISECOND_US) * MILLISECOND_US;
    save->sequence = read_integer(reader, root, "sequence", 0, SAVE_SEQUENCE_MAX);
    save->unreadable = json_deep_copy(read_part(reader, root, "unreadable", JSON_ARRAY, false));
}

static void read_map(Reader *reader, const json_t *object, SavedMap *map) {
    map->name = read_path(reader, object, "name");
    map->file = read_path(reader, object, "file");
}

static void read_server(Reader *reader, const json_t *server, Save *save) {
    const json_t *host = read_part(reader, server, "address", JSON_STRING, false);
    if (host && inet_pton(AF_INET, json_string_value(host), &save->address.ipv4) != 1)
        refuse(reader, "address", "an IPv4 address");
    save->address.port = (uint16_t)read_integer(reader, server, "port", 0, UINT16_MAX);
    save->local = read_flag(reader, server, "local");
    save->ended = read_flag(reader, server, "ended");
    const json_t *url = enter(reader, server, "url", false);
    read_map(reader, url, &save->start.map);
    save->start.options = read_path(reader, url, "options");
    read_options(reader, enter(reader, server, "settings", false), &save->configured);
}

static void read_map_and_options(Reader *reader, const json_t *root, Save *save) {
    read_options(reader, enter(reader, root, "options", true), &save->options);
    read_map(reader, enter(reader, root, "map", true), &save->map);
    if (save->map.name.text[0] == '\0') refuse(reader, "name", "a map's name or path");
}

static int32_t read_score(Reader *reader, const json_t *object, const char *key) {
    return (int32_t)read_integer(reader, object, key, -SCORE_MAX, SCORE_MAX);
}

static void read_match(Reader *reader, const json_t *match, Save *save) {
    save->elapsed_ticks = read_ticks(reader, match, "elapsed_ms", SCORE_MAX);
    save->paused = read_flag(reader, match, "paused");
    save->over = read_flag(reader, match, "over");
    save->outcome = (Outcome)read_word(reader, match, "outcome", OUTCOME_NAMES);
    const json_t *scores = enter(reader, match, "team_scores", false);
    for (Team team = TEAM_NONE + 1; team < TEAM_COUNT; team++)
        save->team_scores[team] = read_score(reader, scores, TEAM_NAMES[team]);
}

// A weapon that these rules lack is lost, and the rest of the kit is kept.
static void read_pawn(Reader *reader, const json_t *pawn, Arrival *arrival) {
    arrival->spot.x_px = (uint16_t)read_integer(reader, pawn, "x_px", 0, UINT16_MAX);
    arrival->spot.y_px = (uint16_t)read_integer(reader, pawn, "y_px", 0, UINT16_MAX);
    Kit *kit = (Kit *)arrival->inventory.bytes;
    kit->health = (uint8_t)read_integer(reader, pawn, "health", 0, UINT8_MAX);
    const char *in_hand = json_string_value(read_part(reader, pawn, "weapon", JSON_STRING, false));
    const json_t *ammo = read_part(reader, pawn, "ammo", JSON_OBJECT, false);
    for (Weapon weapon = 0; weapon < WEAPON_COUNT; weapon++) {
        const char *name = WEAPON_LABELS[weapon].name;
        if (in_hand && strcasecmp(in_hand, name) == 0) kit->weapon = (uint8_t)weapon;
        kit->ammo[weapon] = (uint8_t)read_integer(reader, ammo, name, 0, UINT8_MAX);
    }
}

static RosterEntry read_roster_entry(Reader *reader, const json_t *item) {
    RosterEntry entry = {.bot = read_flag(reader, item, "bot")};
    entry.seat = (uint16_t)read_integer(reader, item, "seat", 0, PLAYERS_MAX - 1);
    read_text(reader, item, "name", entry.name, sizeof entry.name);
    const char *key = json_string_value(json_object_get(item, "identity"));
    if (!entry.bot && !(key && public_key_parse(key, &entry.identity)))
        refuse(reader, "identity", "a player's key");

    Arrival *arrival = &entry.arrival;
    arrival->team = (Team)read_word(reader, item, "team", TEAM_NAMES);
    arrival->standing.score = read_score(reader, item, "score");
    arrival->standing.earlier_score = read_score(reader, item, "earlier_score");
    arrival->standing.tallies[TALLY_KILLS] =
        (uint16_t)read_integer(reader, item, "kills", 0, UINT16_MAX);
    arrival->standing.tallies[TALLY_DEATHS] =
        (uint16_t)read_integer(reader, item, "deaths", 0, UINT16_MAX);
    read_pawn(reader, read_part(reader, item, "pawn", JSON_OBJECT, false), arrival);
    return entry;
}

static RosterEntry *read_entrants(Reader *reader, const json_t *root, const char *key,
                                  size_t count_max, size_t *count) {
    *count = count_items(reader, root, key, count_max);
    RosterEntry *entrants = NEW(RosterEntry, *count);
    for (size_t i = 0; i < *count; i++)
        entrants[i] = read_roster_entry(reader, enter_item(reader, root, key, i));
    return entrants;
}

static uint16_t read_object_value(Reader *reader, const json_t *item, SavedKind kind) {
    if (kind == SAVED_DOOR) return read_flag(reader, item, "open");
    if (kind == SAVED_NEST) return (uint16_t)read_integer(reader, item, "creatures", 0, UINT16_MAX);
    if (read_flag(reader, item, "there")) return 0;
    if (!json_object_get(item, "back_in_ms")) return WAIT_FOREVER;
    return (uint16_t)read_ticks(reader, item, "back_in_ms", WAIT_FOREVER - 1);
}

static void read_objects(Reader *reader, const json_t *root, Save *save) {
    save->object_count = count_items(reader, root, "objects", LEVEL_OBJECTS_MAX);
    save->objects = NEW(SavedObject, save->object_count);
    for (size_t i = 0; i < save->object_count; i++) {
        const json_t *item = enter_item(reader, root, "objects", i);
        SavedObject *object = &save->objects[i];
        object->id = (uint32_t)read_integer(reader, item, "id", 1, UINT32_MAX);
        object->kind = (SavedKind)read_word(reader, item, "kind", OBJECT_WORDS);
        object->value = read_object_value(reader, item, object->kind);
    }
}

static bool read_root(const json_t *root, Save *save, Error *error) {
    if (find_word((const char *const[]){SAVE_FORMAT, NULL}, json_object_get(root, "format")) < 0)
        return FAIL(error, "is damaged: its format must be \"" SAVE_FORMAT "\"");
    Reader reader = {.error = error};
    const int64_t version = read_integer(&reader, root, "version", 1, INT32_MAX);
    if (version > SAVE_VERSION)
        return FAIL(error,
                    "is from a newer Tickwarp: its version is %d, and this one reads up to %d",
                    (int)version, SAVE_VERSION);
    read_order(&reader, root, save);
    read_server(&reader, enter(&reader, root, "server", false), save);
    read_map_and_options(&reader, root, save);
    read_match(&reader, enter(&reader, root, "match", true), save);
    Roster *roster = &save->roster;
    roster->seated = read_entrants(&reader, root, "players", PLAYERS_MAX, &roster->seated_count);
    roster->absent =
        read_entrants(&reader, root, "bench", ABSENT_PLAYERS_MAX, &roster->absent_count);
    read_objects(&reader, root, save);
    save->script = json_incref((json_t *)enter(&reader, root, "script", false));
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
