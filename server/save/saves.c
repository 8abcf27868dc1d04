#include "server/save/saves.h"

#include <string.h>
#include <time.h>

#include "server/save/capture.h"
#include "server/save/restore.h"
#include "server/save/writer.h"
#include "server/state.h"
#include "shared/base/text.h"

#define SHOWN_US SECOND_US // Several Pongs, and long enough to read.
// After a change of people or of map, the next autosave waits no longer than this.
#define NEWS_INTERVAL_US (2 * SECOND_US)

struct Saves {
    Server *server;
    SaveWriter *writer; // NULL with no data folder.
    int address_lock;
    size_t named_count; // Of those that the writer has.
    int64_t shown_until_us;

    // Each match that is started or loaded has an autosave of its own, which outlasts restarts.
    SaveName autosave; // Empty until it is needed.
    Random names;
    bool wanted; // The host has saved, loaded or resumed, so it matters even with nobody there.
    uint32_t saved_tick, saved_turnover, saved_epoch;
    int64_t saved_us;
    bool failing; // The last autosave did, and the host has been told.
    bool ended;   // As in Save.

    SaveName loading_name;
    Save *loading; // Until its map is swapped in.
    Restoration restoration;
};

bool saves_are_restoring(const Saves *saves) { return saves->restoration.commands != NULL; }

static void begin_restoring(Saves *saves, const Save *save, const Level *level,
                            uint32_t match_number) {
    restoration_destroy(&saves->restoration);
    saves->restoration = restoration_begin(saves->server, save, level, match_number);
}

static void resume(Saves *saves, const Resumption *resumed) {
    Server *server = saves->server;
    const StoredSave entry = save_name_classify(&resumed->name);
    saves->loading_name = resumed->name;
    text_make_plain(saves->loading_name.text); // It is a file's, and so may be any bytes.
    saves->wanted = entry.class != SAVE_AUTO_EMPTY;
    // Two servers may resume the same save, but only the one that made it writes to its file.
    const Address maker = resumed->save->address;
    if (entry.class == SAVE_AUTO && maker.ipv4 == server->desc.ipv4 &&
        maker.port == server->desc.port && saves->address_lock >= 0)
        saves->autosave = resumed->name;
    server->seats.paused = resumed->save->paused;
    if (server->seats.paused)
        log_line(server->desc.log, "The match was saved in a pause, which `pause off` ends.");
    begin_restoring(saves, resumed->save, server->world->level, server->world->match.number);
}

Saves *saves_create(Server *server) {
    const ServerDesc *desc = &server->desc;
    Saves *saves = NEW(Saves, 1);
    *saves = (Saves){.server = server,
                     .address_lock = -1,
                     .names = {desc->seed},
                     .saved_epoch = server->travel.present.epoch,
                     .saved_us = clock_now_us(desc->clock)};
    if (desc->data_folder) {
        saves->writer = save_writer_create(desc->data_folder);
        saves->address_lock =
            save_store_claim_address(desc->data_folder, (Address){desc->ipv4, desc->port});
    }
    if (desc->resumed) resume(saves, desc->resumed);
    return saves;
}

// A player's own game would push a hosted match down the shelf.
static bool may_autosave(const Saves *saves) {
    const ServerDesc *desc = &saves->server->desc;
    return desc->data_folder && !desc->settings->server.local && !saves_are_restoring(saves) &&
           save_writer_count(saves->writer) < SAVES_WAITING_MAX;
}

static void autosave(Saves *saves) {
    if (!may_autosave(saves)) return;
    Server *server = saves->server;
    const SaveClass class = saves->wanted || server->seats.visited ? SAVE_AUTO : SAVE_AUTO_EMPTY;
    if (save_name_classify(&saves->autosave).class != class)
        saves->autosave =
            save_name_of_autosave(class, server->desc.port, random_next(&saves->names));
    saves->saved_tick = server->world->tick;
    saves->saved_turnover = server->seats.turnover;
    saves->saved_epoch = server->travel.present.epoch;
    saves->saved_us = server->now_us;
    Save *save = save_capture(server);
    save->ended = saves->ended;
    save_writer_add(saves->writer, &saves->autosave, save);
}

static void report_failure(Saves *saves, Written *written, bool automatic) {
    const Log *log = saves->server->desc.log;
    text_make_plain(written->error.text);
    if (!automatic || !saves->failing)
        log_warning(log, "%s was not saved: %s", written->name.text, written->error.text);
    log_event(log, "save_failed", "{sssbss}", "name", written->name.text, "auto", automatic,
              "reason", written->error.text);
}

static void report_success(Saves *saves, const Written *written, bool automatic) {
    const ServerDesc *desc = &saves->server->desc;
    const char *name = written->name.text;
    Path path = save_store_path(desc->data_folder, &written->name);
    text_make_plain(path.text);
    if (!automatic || saves->failing) log_line(desc->log, "Saved %s", path.text);
    if (written->result == STORE_KEPT_OTHER)
        log_line(desc->log, "Another server's save had that name. It is now %s" SAVE_KEPT_SUFFIX,
                 name);
    log_event(desc->log, "saved", "{sssbss}", "name", name, "auto", automatic, "file", path.text);
}

static void collect(Saves *saves, bool wait) {
    for (Written written; saves->writer && save_writer_collect(saves->writer, wait, &written);) {
        const bool automatic = save_name_classify(&written.name).class != SAVE_NAMED;
        const bool failed = written.result >= STORE_OCCUPIED;
        if (failed)
            report_failure(saves, &written, automatic);
        else
            report_success(saves, &written, automatic);
        if (!automatic) {
            saves->named_count--;
            continue;
        }
        saves->failing = failed;
        if (written.result != STORE_OCCUPIED) continue;
        saves->autosave = (SaveName){""};
        autosave(saves);
    }
}

void saves_wait(Saves *saves) { collect(saves, true); }

SaveName saves_close(Saves *saves, bool ended) {
    saves_wait(saves);
    saves->failing = false;
    saves->ended = ended;
    autosave(saves);
    const bool saving = saves_are_busy(saves) && !saves_are_restoring(saves);
    saves_wait(saves);
    if (saving && !saves->failing)
        log_line(saves->server->desc.log, "Saved the match as %s.", saves->autosave.text);
    if (saves->writer) save_writer_destroy(saves->writer);
    file_unlock(saves->address_lock);
    restoration_destroy(&saves->restoration);
    save_destroy(saves->loading);
    const SaveName name = saves->autosave;
    memory_free(saves);
    return name;
}

static bool read_name(const Saves *saves, const char *text, SaveName *name, Error *error) {
    if (!saves->writer) return FAIL(error, "there is no home folder to keep saves in");
    return save_name_parse(text, name, error);
}

bool saves_save(Saves *saves, const char *text, Error *error) {
    SaveName name;
    if (!read_name(saves, text, &name, error)) return false;
    if (save_name_classify(&name).class != SAVE_NAMED)
        return FAIL(error, "names of that form are the autosave's");
    if (saves_are_restoring(saves)) return FAIL(error, "a save is still being loaded");
    if (save_writer_count(saves->writer) == SAVES_WAITING_MAX)
        return FAIL(error, "%d saves are already waiting for the disk", SAVES_WAITING_MAX);
    saves->wanted = true;
    saves->named_count++;
    saves->shown_until_us = saves->server->now_us + SHOWN_US;
    save_writer_add(saves->writer, &name, save_capture(saves->server));
    return true;
}

bool saves_load(Saves *saves, const char *text, Error *error) {
    Server *server = saves->server;
    const char *data = server->desc.data_folder;
    SaveName name;
    if (!read_name(saves, text, &name, error)) return false;
    if (saves->named_count > 0) saves_wait(saves); // It may be among them.
    if (!file_exists(save_store_path(data, &name).text))
        return FAIL(error, "there is no save named '%s'; `saves` lists them", name.text);
    Save *save = save_store_read(data, &name, error);
    if (!save) return false;
    save_destroy(saves->loading);
    saves->loading = save;
    saves->loading_name = name;
    const Path map = saved_map_find(&save->map, &server->desc.settings->server.content);
    travel_request_load(&server->travel, &map);
    return true;
}

void saves_begin_loaded_match(Saves *saves, const Level *level) {
    Server *server = saves->server;
    // A load by mistake must not cost the match that it replaces.
    if (saves->wanted || server->seats.visited) autosave(saves);
    saves->autosave = (SaveName){""};
    saves->wanted = true;
    match_options_apply(&saves->loading->options, server->desc.settings);
    begin_restoring(saves, saves->loading, level, server->world->match.number + 1);
    save_destroy(saves->loading);
    saves->loading = NULL;
}

void saves_fill_tick_input(Saves *saves, TickInput *tick_input) {
    Server *server = saves->server;
    if (!saves_are_restoring(saves) ||
        !restoration_fill_tick_input(&saves->restoration, &server->seats, tick_input))
        return;
    const char *name = saves->loading_name.text;
    log_line(server->desc.log, "Loaded %s.%s", name,
             server->seats.awaiting ? " The match waits for a player." : "");
    log_event(server->desc.log, "loaded", "{sssIsI}", "name", name, "tick",
              (json_int_t)server->world->tick + 1, "objects_gone",
              (json_int_t)saves->restoration.gone_count);
    server->seats.restoring = false;
    restoration_destroy(&saves->restoration);
}

void saves_list(const Saves *saves) {
    const ServerDesc *desc = &saves->server->desc;
    if (!desc->data_folder) return;
    StoredSaves list = save_store_list(desc->data_folder);
    for (const StoredSave *entry = list.items; entry < list.items + list.count; entry++) {
        const time_t seconds = entry->saved_unix_us / SECOND_US;
        struct tm calendar = {0};
        char when[32] = "(does not open)";
        localtime_r(&seconds, &calendar);
        if (entry->readable) strftime(when, sizeof when, "%F %T", &calendar);
        const bool current = strcmp(entry->name.text, saves->autosave.text) == 0;
        log_line(desc->log, "  %-19s  %s%s", when, entry->name.text,
                 current ? " (this match)" : "");
    }
    log_line(desc->log, "%zu in %s", list.count, save_store_folder(desc->data_folder).text);
    save_store_list_free(&list);
}

// A server that is about to sleep saves first, since it may sleep for days.
static bool autosave_is_due(const Saves *saves) {
    const Server *server = saves->server;
    const int64_t interval_us = server->desc.settings->server.autosave_us;
    if (interval_us == 0 || server->world->tick == saves->saved_tick) return false;
    const bool news = server->seats.turnover != saves->saved_turnover ||
                      server->travel.present.epoch != saves->saved_epoch;
    const int64_t age_us = server->now_us - saves->saved_us;
    // An empty server is about to sleep. The ticks that pass while it saves are no reason to again.
    if (server->peers.count == 0 && seats_idle(&server->seats)) return news;
    return age_us >= interval_us || (news && age_us >= NEWS_INTERVAL_US);
}

void saves_tick(Saves *saves) {
    collect(saves, false);
    if (!saves_are_busy(saves) && autosave_is_due(saves)) autosave(saves);
}

bool saves_are_busy(const Saves *saves) {
    return saves_are_restoring(saves) || (saves->writer && save_writer_count(saves->writer) > 0);
}

bool saves_are_shown(const Saves *saves) {
    return saves->named_count > 0 || saves->server->now_us < saves->shown_until_us;
}
