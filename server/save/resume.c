#include "server/save/resume.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "server/cook/map_files.h"
#include "shared/level/url_settings.h"
#include "shared/system/folder.h"

// The newest save of the highest rank is the one to resume.
typedef enum {
    RANK_NONE,
    RANK_OTHER_EMPTY,
    RANK_OTHER, // From another port, since the server may have moved. Only --resume takes these.
    RANK_OWN_EMPTY,
    RANK_OWN,
} Rank;

// The criteria for choosing a save.
typedef struct {
    const char *data_folder;
    Address address;
    bool asked;       // Whether --resume was given.
    const Game *game; // NULL if the host chose none.
} Search;

static Rank rank_of(const Search *search, const StoredSave *entry) {
    const bool asked = search->asked, empty = entry->class == SAVE_AUTO_EMPTY;
    if (search->game && entry->readable && entry->game != search->game) return RANK_NONE;
    if (entry->class == SAVE_NAMED && entry->local) return RANK_NONE;
    // An unreadable named save does not show which server made it.
    if (entry->class == SAVE_NAMED && !entry->readable) return asked ? RANK_OTHER : RANK_NONE;
    if (empty && !asked) return RANK_NONE;
    if (save_store_is_same_server(entry->address, search->address))
        return empty ? RANK_OWN_EMPTY : RANK_OWN;
    if (!asked || entry->address.port == search->address.port ||
        save_store_address_is_claimed(search->data_folder, entry->address))
        return RANK_NONE;
    return empty ? RANK_OTHER_EMPTY : RANK_OTHER;
}

// A save that does not open counts as the newest, unless `best` or a save of this server's was
// written after it.
static bool may_be_newest(const Search *search, const StoredSaves *list,
                          const StoredSave *unreadable, const StoredSave *best) {
    const Rank rank = rank_of(search, unreadable);
    if (rank == RANK_NONE ||
        (best && unreadable->class != SAVE_NAMED && rank < rank_of(search, best)))
        return false;
    for (const StoredSave *entry = list->items; entry < list->items + list->count; entry++)
        if ((entry == best || save_store_is_same_server(entry->address, search->address)) &&
            save_store_entry_supersedes(entry, unreadable))
            return false;
    return true;
}

// The name is empty if there is no save to consider.
static SaveName find_newest(const Search *search) {
    StoredSaves list = save_store_list(search->data_folder);
    const StoredSave *best = NULL, *entry = list.items, *end = list.items + list.count;
    for (; entry < end && entry->readable; entry++)
        if (rank_of(search, entry) > (best ? rank_of(search, best) : RANK_NONE)) best = entry;
    while (entry < end && !may_be_newest(search, &list, entry, best))
        entry++;
    const SaveName name = entry < end ? entry->name : best ? best->name : (SaveName){""};
    save_store_list_free(&list);
    return name;
}

static bool read_newest(const Search *search, Resumption *found, Error *error) {
    const bool asked = search->asked;
    if (!search->data_folder)
        return !asked || FAIL(error, "there is no home folder to keep saves in");
    const Path folder = save_store_folder(search->data_folder);
    if (asked && !folder_is_readable(folder.text) && errno != ENOENT)
        return FAIL(error, "cannot read %s: %s", folder.text, strerror(errno));
    found->name = find_newest(search);
    if (found->name.text[0] == '\0') return true;
    found->save = save_store_read(search->data_folder, &found->name, error);
    return found->save || FAIL(error, "%s. Mend it, move it away, or %s --fresh", error->text,
                               asked ? "replace --resume with" : "start a new match with");
}

static bool was_interrupted(const Save *save) {
    return !save->ended && roster_has_people(&save->roster);
}

static bool is_same_map(const SavedMap *saved, const SavedMap *named) {
    if (!map_is_path(named->name.text) && strcasecmp(named->name.text, saved->name.text) == 0)
        return true;
    if (saved_map_has_moved(saved))
        return strcmp(map_file_name(named->file.text).text, map_file_name(saved->file.text).text) ==
               0;
    return saved->file.text[0] != '\0' && strcmp(named->file.text, saved->file.text) == 0;
}

// A map that has moved is looked for beside the map that the command line names. Under --resume,
// a file that is new to the command line is the map itself, under a new name.
static Path find_map(const Settings *settings, const Save *save, const SavedMap *named) {
    const FolderList *content = &settings->server.content;
    const Path usual = saved_map_find(&save->map, content);
    if (!saved_map_has_moved(&save->map) || !map_is_path(named->name.text)) return usual;
    if (is_same_map(&save->map, named)) return named->name;
    if (saved_map_of(usual.text, content).file.text[0] != '\0') return usual;
    const Path beside = path_beside(named->file.text, basename(save->map.file.text));
    if (file_exists(beside.text)) return beside;
    return settings->server.resume && !is_same_map(&save->start.map, named) ? named->name : usual;
}

// A setting overrides the save if the host has changed it since the save's run. A setting that
// merely went back to its default does not, or a bare `--resume` would undo the first run's
// options.
static bool setting_wins(const Settings *settings, const Save *save, MatchSetting setting,
                         bool is_changed, bool is_default) {
    if (!is_default) return is_changed;
    return match_setting_is_given(settings, setting) && (is_changed || !save->given[setting]);
}

static MatchOptions apply_new_settings(const Settings *settings, const Save *save) {
    Settings defaults;
    settings_init(&defaults);
    const MatchOptions usual = match_options_of(&defaults), now = match_options_of(settings);
    const MatchOptions *then = &save->configured;
    MatchOptions options = save->options;
    if (setting_wins(settings, save, MATCH_BOTS, now.bots != then->bots, now.bots == usual.bots))
        options.bots = now.bots;
    if (setting_wins(settings, save, MATCH_BOT_SKILL, now.bot_skill != then->bot_skill,
                     now.bot_skill == usual.bot_skill))
        options.bot_skill = now.bot_skill;
    if (setting_wins(settings, save, MATCH_MODE, now.mode != then->mode, now.mode == usual.mode))
        options.mode = now.mode;
    if (setting_wins(settings, save, MATCH_TIME_LIMIT, now.time_limit_us != then->time_limit_us,
                     now.time_limit_us == usual.time_limit_us))
        options.time_limit_us = now.time_limit_us;
    if (setting_wins(settings, save, MATCH_SCRIPT, strcmp(now.script.text, then->script.text) != 0,
                     now.script.text[0] == '\0'))
        options.script = now.script;
    return options;
}

// A URL option overrides the save only if it is new or changed since the last start. Otherwise a
// restart with the same command would undo what admins and travel have changed.
static void apply_new_options(Settings *settings, const Url *url, Save *save) {
    const char *script = save->options.script.text;
    const bool script_has_moved = strchr(script, '/') && !file_exists(script);
    Url changed = {0};
    for (const UrlOption *one = url->options; one < url->options + url->option_count; one++)
        if (!start_url_has_option(&save->start, one) ||
            (script_has_moved && strcmp(one->key, "script") == 0))
            changed.options[changed.option_count++] = *one;

    const MatchOptions options = apply_new_settings(settings, save);
    Settings merged = {.run.game = save->game};
    match_options_apply(&options, &merged);
    Error checked_before;
    url_apply_options(&changed, &merged, &checked_before);
    save->options = match_options_of(&merged);
    // A resumed server runs a script's file only if the save ran it or the settings name it.
    if (url_option(&changed, "script")) settings->server.script = merged.server.script;
}

static void announce(const ResumeDesc *desc, const Resumption *resumed) {
    if (desc->settings->server.resume)
        log_line(desc->log, "Resuming %s, which was saved on port %u.", resumed->name.text,
                 resumed->save->address.port);
    else
        log_line(desc->log,
                 "Resuming %s, which was interrupted with seats still held. "
                 "--fresh starts a new match instead.",
                 resumed->name.text);
}

static bool start_new_match(Resumption *resumed) {
    save_destroy(resumed->save);
    *resumed = (Resumption){0};
    return true;
}

// Whether the URL came from server.map in the settings file, which --resume overrides.
static bool url_is_from_file(const Settings *settings) {
    return settings_is_explicit(settings, "server.map") &&
           !SETTING_WAS_GIVEN(settings, server.map) &&
           strcmp(settings->url, settings->server.map) == 0;
}

bool resumption_choose(const ResumeDesc *desc, Url *url, Resumption *resumed, Error *error) {
    Settings *settings = desc->settings;
    const bool asked = settings->server.resume;
    *resumed = (Resumption){0};
    if (settings->server.fresh) return true;
    const Game *game = url_game(url, settings);
    const bool names_game = url_option(url, "game") || settings_is_explicit(settings, "run.game");
    const Search search = {desc->data_folder, desc->address, asked, names_game ? game : NULL};
    if (!read_newest(&search, resumed, error)) return FAIL(error, "cannot resume: %s", error->text);
    Save *save = resumed->save;
    if (!save && asked) log_line(desc->log, "There is no save to resume, so a new match starts.");
    if (!save || !(asked || was_interrupted(save))) return start_new_match(resumed);

    if (save->game) settings_set_game(settings, save->game); // Maps are found in its content.
    const StartUrl start = start_url_of(url, &settings->server.content);
    const bool names_map = url->map.text[0] != '\0';
    const Path map = find_map(settings, save, &start.map);
    const bool names_match = !names_map || is_same_map(&save->map, &start.map) ||
                             is_same_map(&save->start.map, &start.map) ||
                             strcmp(map.text, url->map.text) == 0;
    // Early saves do not record their run's URL, so any map may be the one that it started with.
    const bool conflicts = !names_match && save->start.map.name.text[0] != '\0';
    if (asked && conflicts && !url_is_from_file(settings))
        return FAIL(error,
                    "cannot resume %s on %s, because its match is on %s. Leave out the map to "
                    "resume it, or leave out --resume to start a new match",
                    resumed->name.text, url->map.text, save->map.name.text);
    if (!asked && !names_match) {
        settings_set_game(settings, game);
        if (save->game == game)
            log_line(desc->log,
                     "A new match starts on %s. `load %s` returns to the interrupted one.",
                     url->map.text, resumed->name.text);
        else
            log_line(desc->log, "A new match starts on %s. The interrupted %s match stays in %s.",
                     url->map.text, save_game_name(save), resumed->name.text);
        return start_new_match(resumed);
    }
    if (!save->game)
        return FAIL(error,
                    "cannot resume %s, because this server lacks its game, %s. Start a new match "
                    "with --fresh",
                    resumed->name.text, save_game_name(save));
    if (!url_check_match(url, settings, error))
        return FAIL(error, "cannot resume %s: %s", resumed->name.text, error->text);
    if (conflicts) log_line(desc->log, "--resume overrides server.map in the settings file.");
    apply_new_options(settings, conflicts ? &(Url){0} : url, save);
    if (names_map && !conflicts) save->start = start;
    *url = (Url){.port = url->port, .map = map};
    announce(desc, resumed);
    return true;
}
