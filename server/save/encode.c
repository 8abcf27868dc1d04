// Writes a save as JSON.
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "server/save/format.h"
#include "server/save/json_path.h"
#include "shared/sim/names.h"

static json_t *pack_options(const MatchOptions *options) {
    json_t *object =
        json_pack("{sssIsi}", "mode", GAME_MODE_NAMES[options->mode], "time_limit_ms",
                  (json_int_t)(options->time_limit_us / MILLISECOND_US), "bots", options->bots);
    if (options->bot_skill != BOT_SKILL_HARD)
        json_object_set_new(object, "bot_skill", json_string(BOT_SKILL_NAMES[options->bot_skill]));
    return path_put_in_json(object, "script", &options->script);
}

static json_t *pack_map(const SavedMap *map) {
    return path_put_in_json(path_put_in_json(json_object(), "name", &map->name), "file",
                            &map->file);
}

// NULL if no setting was given.
static json_t *pack_given(const Save *save) {
    json_t *given = NULL;
    for (MatchSetting setting = 0; setting < MATCH_SETTING_COUNT; setting++) {
        if (!save->given[setting]) continue;
        if (!given) given = json_object();
        json_object_set_new(given, MATCH_SETTING_NAMES[setting], json_true());
    }
    return given;
}

static json_t *pack_server(const Save *save) {
    const AddressText host = address_host_text(save->address);
    const StartUrl *start = &save->start;
    json_t *url = start->map.name.text[0] == '\0'
                      ? NULL
                      : path_put_in_json(pack_map(&start->map), "options", &start->options);
    return json_pack("{ss* si sb so* so* so so*}", "address",
                     ip_is_any(save->address.ip) ? NULL : host.text, "port", save->address.port,
                     "local", save->local, "ended", save->ended ? json_true() : NULL, "url", url,
                     "settings", pack_options(&save->configured), "given", pack_given(save));
}

static json_t *pack_match(const Save *save) {
    json_t *scores = json_object();
    for (Team team = TEAM_NONE + 1; team < TEAM_COUNT; team++)
        json_object_set_new(scores, TEAM_NAMES[team], json_integer(save->team_scores[team]));
    return json_pack("{sIsbsbssso}", "elapsed_ms", save_ms_from_ticks(save->elapsed_ticks),
                     "paused", save->paused, "over", save->over, "outcome",
                     OUTCOME_NAMES[save->outcome], "team_scores", scores);
}

static void add_standing(json_t *player, const Game *game, const Standing *standing) {
    json_object_set_new(player, "score", json_integer(standing->score));
    json_object_set_new(player, "earlier_score", json_integer(standing->earlier_score));
    for (size_t i = 0; game && i < TALLIES_MAX && game->tally_names[i]; i++)
        json_object_set_new(player, game->tally_names[i], json_integer(standing->tallies[i]));
}

static void write_spot_and_inventory(const Arrival *arrival, json_t *player) {
    char hex[2 * INVENTORY_SIZE + 1];
    sodium_bin2hex(hex, sizeof hex, arrival->inventory.bytes, INVENTORY_SIZE);
    const bool empty = sodium_is_zero(arrival->inventory.bytes, INVENTORY_SIZE);
    json_object_update_new(player, json_pack("{sisiss*}", "x_px", arrival->spot.x_px, "y_px",
                                             arrival->spot.y_px, "inventory", empty ? NULL : hex));
}

static json_t *pack_players(const Save *save) {
    const GameServer *hooks = game_server_of(save->game);
    json_t *players = json_array();
    for (size_t i = 0; i < save->roster.seated_count; i++) {
        const RosterEntry *one = &save->roster.seated[i];
        const KeyText key = public_key_text(&one->identity);
        json_t *player = json_pack("{sisssbss*ss}", "seat", one->seat, "name", one->name, "bot",
                                   one->bot, "identity", one->bot ? NULL : key.text, "team",
                                   TEAM_NAMES[one->arrival.team]);
        add_standing(player, save->game, &one->arrival.standing);
        (hooks->write_player ? hooks->write_player : write_spot_and_inventory)(&one->arrival,
                                                                               player);
        json_array_append_new(players, player);
    }
    return players;
}

static json_t *pack_absent(const Save *save) {
    json_t *players = json_array();
    for (size_t i = 0; i < save->roster.absent_count; i++) {
        const RosterEntry *one = &save->roster.absent[i];
        json_t *player = json_pack("{ss}", "identity", public_key_text(&one->identity).text);
        add_standing(player, save->game, &one->arrival.standing);
        json_array_append_new(players, player);
    }
    return players;
}

static json_t *pack_objects(const Save *save) {
    json_t *objects = json_array();
    for (const SavedObject *one = save->objects; one < save->objects + save->object_count; one++) {
        json_t *object = json_pack("{sIss}", "id", (json_int_t)one->id, "kind", one->kind->name);
        json_object_update_new(object, one->kind->write(one->value));
        json_array_append_new(objects, object);
    }
    return objects;
}

bool save_encode(const Save *save, Bytes *text, Error *error) {
    json_t *root =
        json_pack("{ss si ss* sI so* sO* so so so so so so so so*}", "format", SAVE_FORMAT,
                  "version", SAVE_VERSION, "game", save->game_name[0] ? save->game_name : NULL,
                  "saved_unix_ms", (json_int_t)(save->saved_unix_us / MILLISECOND_US), "sequence",
                  save->sequence ? json_integer(save->sequence) : NULL, "unreadable",
                  save->unreadable, "server", pack_server(save), "map", pack_map(&save->map),
                  "options", pack_options(&save->options), "match", pack_match(save), "players",
                  pack_players(save), "bench", pack_absent(save), "objects", pack_objects(save),
                  "script", saved_script_to_json(&save->script));
    char *dump = json_dumps(root, JSON_INDENT(2));
    json_decref(root);
    if (!dump) return FAIL(error, "the match cannot be written as JSON");
    *text = bytes_copy(dump, strlen(dump) + 1);
    text->data[text->size - 1] = '\n';
    free(dump);
    return true;
}
