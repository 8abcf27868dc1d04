#include "server/save/save.h"

#include <string.h>

#include "server/cook/map_files.h"
#include "server/script/saved_table.h"

const char *const MATCH_SETTING_NAMES[] = {[MATCH_BOTS] = "bots",
                                           [MATCH_TIME_LIMIT] = "time_limit",
                                           [MATCH_MODE] = "mode",
                                           [MATCH_SCRIPT] = "script",
                                           [MATCH_BOT_SKILL] = "bot_skill"};

bool match_setting_is_given(const Settings *settings, MatchSetting setting) {
    return settings_is_explicit(settings,
                                path_format("server.%s", MATCH_SETTING_NAMES[setting]).text);
}

// Version 1 of the format began with one game, and its saves did not name it.
const char *save_game_name(const Save *save) {
    return save->game_name[0] ? save->game_name : "arena";
}

void saved_script_free(SavedScript *script) {
    json_decref(script->json);
    bytes_free(&script->table);
}

void save_destroy(Save *save) {
    if (!save) return;
    roster_free(&save->roster);
    memory_free(save->objects);
    saved_script_free(&save->script);
    json_decref(save->unreadable);
    memory_free(save);
}

json_t *saved_script_to_json(const SavedScript *script) {
    json_t *json = json_copy(script->json);
    if (script->table.data) json_object_set_new(json, "table", saved_table_to_json(script->table));
    return json;
}

SavedMap saved_map_of(const char *name, const FolderList *content) {
    SavedMap map = {.name = path_format("%s", name)};
    Path file;
    Error missing;
    if (map_file_find(content, name, &file, &missing)) map.file = path_from_root(file.text);
    return map;
}

bool saved_map_has_moved(const SavedMap *map) {
    return map->file.text[0] != '\0' && !file_exists(map->file.text);
}

Path saved_map_find(const SavedMap *map, const FolderList *content) {
    const Path found = saved_map_of(map->name.text, content).file;
    if (file_exists(map->file.text)) {
        // From another working folder, the same relative path may lead to another map.
        const bool same = map_is_path(map->name.text) ? strcmp(found.text, map->file.text) == 0
                                                      : found.text[0] != '\0';
        return same ? map->name : map->file;
    }
    if (found.text[0] != '\0') return map->name;
    const SavedMap in_content = saved_map_of(map_file_name(map->name.text).text, content);
    return in_content.file.text[0] != '\0' ? in_content.name : map->name;
}

StartUrl start_url_of(const Url *url, const FolderList *content) {
    StartUrl start = {saved_map_of(url->map.text, content), {"?"}};
    for (const UrlOption *one = url->options; one < url->options + url->option_count; one++)
        if (strcmp(one->key, "password") != 0)
            start.options = path_format("%s%s=%s?", start.options.text, one->key, one->value);
    return start;
}

bool start_url_has_option(const StartUrl *start, const UrlOption *option) {
    return strstr(start->options.text, path_format("?%s=%s?", option->key, option->value).text);
}
