#include "server/save/save.h"

#include <string.h>

#include "server/cook/map_files.h"

void save_destroy(Save *save) {
    if (!save) return;
    lineup_free(&save->lineup);
    memory_free(save->objects);
    json_decref(save->script);
    memory_free(save);
}

Path save_find_map(const Save *save, const FolderList *content) {
    Path found;
    Error missing;
    if (!file_exists(save->map_file.text)) return save->map;
    if (!map_file_find(content, save->map.text, &found, &missing)) return save->map_file;
    // From another folder, the same relative path may lead to another map.
    const bool is_path = strcmp(found.text, save->map.text) == 0;
    const bool same = strcmp(path_from_root(found.text).text, save->map_file.text) == 0;
    return is_path && !same ? save->map_file : save->map;
}

// A setting at its default does not count, or a bare `--resume` would undo the first run's options.
MatchOptions save_options_on_resume(const Save *save, const MatchOptions *configured) {
    Settings defaults;
    settings_init(&defaults);
    const MatchOptions usual = match_options_of(&defaults), *now = configured;
    const MatchOptions *then = &save->configured;
    MatchOptions options = save->options;
    if (now->bots != then->bots && now->bots != usual.bots) options.bots = now->bots;
    if (now->mode != then->mode && now->mode != usual.mode) options.mode = now->mode;
    if (now->time_limit_us != then->time_limit_us && now->time_limit_us != usual.time_limit_us)
        options.time_limit_us = now->time_limit_us;
    if (now->script.text[0] != '\0' && strcmp(now->script.text, then->script.text) != 0)
        options.script = now->script;
    return options;
}
