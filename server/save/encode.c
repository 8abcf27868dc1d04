// Writing a save as JSON.
#include <stdlib.h>
#include <string.h>

#include "games/arena/rules/state.h"
#include "server/save/format.h"
#include "server/save/json_path.h"
#include "server/save/words.h"

// Up, so that reading it back gives the same tick.
static json_int_t ms_from_ticks(uint32_t ticks) {
    return ((json_int_t)ticks * 1000 + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND;
}

static json_t *pack_options(const MatchOptions *options) {
    json_t *object =
        json_pack("{sssIsi}", "mode", GAME_MODE_NAMES[options->mode], "time_limit_ms",
                  (json_int_t)(options->time_limit_us / MILLISECOND_US), "bots", options->bots);
    return path_put_in_json(object, "script", &options->script);
}

static json_t *pack_map(const SavedMap *map) {
    return path_put_in_json(path_put_in_json(json_object(), "name", &map->name), "file",
                            &map->file);
}

static json_t *pack_server(const Save *save) {
    const AddressText host = address_host_text(save->address);
    const StartUrl *start = &save->start;
    json_t *url = start->map.name.text[0] == '\0'
                      ? NULL
                      : path_put_in_json(pack_map(&start->map), "options", &start->options);
    return json_pack("{ss* si sb so* so* so}", "address", save->address.ipv4 ? host.text : NULL,
                     "port", save->address.port, "local", save->local, "ended",
                     save->ended ? json_true() : NULL, "url", url, "settings",
                     pack_options(&save->configured));
}

static json_t *pack_match(const Save *save) {
    json_t *scores = json_object();
    for (Team team = TEAM_NONE + 1; team < TEAM_COUNT; team++)
        json_object_set_new(scores, TEAM_NAMES[team], json_integer(save->team_scores[team]));
    return json_pack("{sIsbsbssso}", "elapsed_ms", ms_from_ticks(save->elapsed_ticks), "paused",
                     save->paused, "over", save->over, "outcome", OUTCOME_NAMES[save->outcome],
                     "team_scores", scores);
}

static json_t *with_standing(json_t *object, const Standing *standing) {
    json_object_update_new(object, json_pack("{sisisisi}", "score", standing->score,
                                             "earlier_score", standing->earlier_score, "kills",
                                             standing->tallies[TALLY_KILLS], "deaths",
                                             standing->tallies[TALLY_DEATHS]));
    return object;
}

static json_t *pack_pawn(const Arrival *arrival) {
    const Kit *kit = (Kit[]){kit_from_inventory(arrival->inventory)};
    if (kit->health == 0) return NULL;
    json_t *ammo = json_object();
    for (Weapon weapon = 0; weapon < WEAPON_COUNT; weapon++)
        if (kit->ammo[weapon] > 0)
            json_object_set_new(ammo, WEAPON_LABELS[weapon].name, json_integer(kit->ammo[weapon]));
    return json_pack("{sisisissso}", "x_px", arrival->spot.x_px, "y_px", arrival->spot.y_px,
                     "health", kit->health, "weapon", WEAPON_LABELS[kit->weapon].name, "ammo",
                     ammo);
}

static json_t *pack_players(const Roster *roster) {
    json_t *players = json_array();
    for (const RosterEntry *one = roster->seated; one < roster->seated + roster->seated_count;
         one++) {
        const KeyText key = public_key_text(&one->identity);
        json_t *player = json_pack("{sisssbss*ss}", "seat", one->seat, "name", one->name, "bot",
                                   one->bot, "identity", one->bot ? NULL : key.text, "team",
                                   TEAM_NAMES[one->arrival.team]);
        with_standing(player, &one->arrival.standing);
        json_t *pawn = pack_pawn(&one->arrival);
        if (pawn) json_object_set_new(player, "pawn", pawn);
        json_array_append_new(players, player);
    }
    return players;
}

static json_t *pack_absent(const Roster *roster) {
    json_t *absent_players = json_array();
    for (const RosterEntry *one = roster->absent; one < roster->absent + roster->absent_count;
         one++)
        json_array_append_new(
            absent_players,
            with_standing(json_pack("{ss}", "identity", public_key_text(&one->identity).text),
                          &one->arrival.standing));
    return absent_players;
}

static json_t *pack_object_state(const SavedObject *object) {
    if (object->kind == SAVED_DOOR) return json_pack("{sb}", "open", object->value);
    if (object->kind == SAVED_NEST) return json_pack("{si}", "creatures", object->value);
    if (object->value == 0 || object->value == WAIT_FOREVER)
        return json_pack("{sb}", "there", object->value == 0);
    return json_pack("{sbsI}", "there", false, "back_in_ms", ms_from_ticks(object->value));
}

static json_t *pack_objects(const Save *save) {
    json_t *objects = json_array();
    for (const SavedObject *one = save->objects; one < save->objects + save->object_count; one++) {
        json_t *object =
            json_pack("{sIss}", "id", (json_int_t)one->id, "kind", OBJECT_WORDS[one->kind]);
        json_object_update_new(object, pack_object_state(one));
        json_array_append_new(objects, object);
    }
    return objects;
}

bool save_encode(const Save *save, Bytes *text, Error *error) {
    json_t *root =
        json_pack("{ss si sI so* sO* so so so so so so so sO*}", "format", SAVE_FORMAT, "version",
                  SAVE_VERSION, "saved_unix_ms", (json_int_t)(save->saved_unix_us / MILLISECOND_US),
                  "sequence", save->sequence ? json_integer(save->sequence) : NULL, "unreadable",
                  save->unreadable, "server", pack_server(save), "map", pack_map(&save->map),
                  "options", pack_options(&save->options), "match", pack_match(save), "players",
                  pack_players(&save->roster), "bench", pack_absent(&save->roster), "objects",
                  pack_objects(save), "script", save->script);
    char *dump = json_dumps(root, JSON_INDENT(2));
    json_decref(root);
    if (!dump) return FAIL(error, "the match cannot be written as JSON");
    *text = bytes_copy(dump, strlen(dump) + 1);
    text->data[text->size - 1] = '\n';
    free(dump);
    return true;
}
