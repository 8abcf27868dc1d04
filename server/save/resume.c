#include "server/save/resume.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "server/cook/map_files.h"
#include "shared/level/url_settings.h"

// The newest save of the highest rank is the one to resume.
typedef enum {
    RANK_NONE,
    RANK_OTHER_EMPTY,
    RANK_OTHER, // From another port, since the server may have moved. Only --resume takes these.
    RANK_OWN_EMPTY,
    RANK_OWN,
} Rank;

static Rank rank_of(const ResumeDesc *desc, const StoredSave *entry) {
    const bool asked = desc->settings->server.resume, empty = entry->class == SAVE_AUTO_EMPTY;
    if (entry->class == SAVE_NAMED && entry->local) return RANK_NONE;
    // Nothing tells which server made a named save that does not open.
    if (entry->class == SAVE_NAMED && !entry->readable) return asked ? RANK_OTHER : RANK_NONE;
    if (empty && !asked) return RANK_NONE;
    if (save_store_is_same_server(entry->address, desc->address))
        return empty ? RANK_OWN_EMPTY : RANK_OWN;
    if (!asked || entry->address.port == desc->address.port ||
        save_store_address_is_claimed(desc->data_folder, entry->address))
        return RANK_NONE;
    return empty ? RANK_OTHER_EMPTY : RANK_OTHER;
}

// A save that does not open counts as the newest, unless `best` or a save of this server's was
// written after it.
static bool may_be_newest(const ResumeDesc *desc, const StoredSaves *list,
                          const StoredSave *unreadable, const StoredSave *best) {
    const Rank rank = rank_of(desc, unreadable);
    if (rank == RANK_NONE ||
        (best && unreadable->class != SAVE_NAMED && rank < rank_of(desc, best)))
        return false;
    for (const StoredSave *entry = list->items; entry < list->items + list->count; entry++)
        if ((entry == best || save_store_is_same_server(entry->address, desc->address)) &&
            save_store_entry_supersedes(entry, unreadable))
            return false;
    return true;
}

// The name is empty if there is no save to consider.
static SaveName find_newest(const ResumeDesc *desc) {
    StoredSaves list = save_store_list(desc->data_folder);
    const StoredSave *best = NULL, *entry = list.items, *end = list.items + list.count;
    for (; entry < end && entry->readable; entry++)
        if (rank_of(desc, entry) > (best ? rank_of(desc, best) : RANK_NONE)) best = entry;
    while (entry < end && !may_be_newest(desc, &list, entry, best))
        entry++;
    const SaveName name = entry < end ? entry->name : best ? best->name : (SaveName){""};
    save_store_list_free(&list);
    return name;
}

static bool read_newest(const ResumeDesc *desc, Resumption *found, Error *error) {
    const bool asked = desc->settings->server.resume;
    if (!desc->data_folder)
        return !asked || FAIL(error, "there is no home folder to keep saves in");
    const Path folder = save_store_folder(desc->data_folder);
    if (asked && access(folder.text, R_OK | X_OK) != 0 && errno != ENOENT)
        return FAIL(error, "cannot read %s: %s", folder.text, strerror(errno));
    found->name = find_newest(desc);
    if (found->name.text[0] == '\0') return true;
    found->save = save_store_read(desc->data_folder, &found->name, error);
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

// An option that the URL has gained or changed since the last start wins over the save. One that
// is as it was does not, or the same command would undo what admins and travel have changed since.
static void apply_new_options(Settings *settings, const Url *url, Save *save) {
    const char *script = save->options.script.text;
    const bool script_has_moved = strchr(script, '/') && !file_exists(script);
    Url changed = {0};
    for (const UrlOption *one = url->options; one < url->options + url->option_count; one++)
        if (!start_url_has_option(&save->start, one) ||
            (script_has_moved && strcmp(one->key, "script") == 0))
            changed.options[changed.option_count++] = *one;

    const MatchOptions configured = match_options_of(settings);
    const MatchOptions options = save_options_on_resume(save, &configured);
    Settings merged = {0};
    match_options_apply(&options, &merged);
    Error checked_before;
    url_apply_options(&changed, &merged, &checked_before);
    save->options = match_options_of(&merged);
    // A resumed server runs a script's file only if the save ran it or the settings name it.
    if (url_option(&changed, "script")) settings->server.script = merged.server.script;
    save->configured = match_options_of(settings);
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

bool resumption_choose(const ResumeDesc *desc, Url *url, Resumption *resumed, Error *error) {
    Settings *settings = desc->settings;
    const bool asked = settings->server.resume;
    *resumed = (Resumption){0};
    if (settings->server.fresh) return true;
    if (!read_newest(desc, resumed, error)) return FAIL(error, "cannot resume: %s", error->text);
    Save *save = resumed->save;
    if (!save && asked) log_line(desc->log, "There is no save to resume, so a new match starts.");
    if (!save || !(asked || was_interrupted(save))) return start_new_match(resumed);

    const StartUrl start = start_url_of(url, &settings->server.content);
    const bool names_map = url->map.text[0] != '\0';
    const Path map = find_map(settings, save, &start.map);
    const bool names_match = !names_map || is_same_map(&save->map, &start.map) ||
                             is_same_map(&save->start.map, &start.map) ||
                             strcmp(map.text, url->map.text) == 0;
    if (!asked && !names_match) {
        log_line(desc->log, "A new match starts on %s. `load %s` returns to the interrupted one.",
                 url->map.text, resumed->name.text);
        return start_new_match(resumed);
    }
    if (names_match) {
        apply_new_options(settings, url, save);
        if (names_map) save->start = start;
    }
    *url = (Url){.port = url->port, .map = map};
    announce(desc, resumed);
    return true;
}
