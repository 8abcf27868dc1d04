#include "server/save/saves.h"

#include <string.h>
#include <time.h>

#include "server/save/restore.h"
#include "server/save/worker.h"
#include "shared/base/text.h"

#define SHOWN_US SECOND_US // Spans several Pongs, and is long enough to read.
// After a player joins or leaves, or the map changes, the next autosave comes within this time.
#define CHANGE_INTERVAL_US (2 * SECOND_US)
// A read's result is dropped if its command is not repeated this soon, as when an admin
// disconnects.
#define RESULT_KEPT_US (2 * SECOND_US)

// The background read for a `load` or a `saves`.
typedef struct {
    enum { READ_IDLE, READ_RUNNING, READ_DONE } state;
    SaveJob job;
    int64_t done_us;
} Read;

struct Saves {
    SavesDesc desc;
    StartUrl start_url;
    SaveWorker *worker; // NULL with no data folder.
    Read read;
    int address_lock;
    size_t named_count; // How many named saves are being written.
    int64_t shown_until_us;

    // Each match that is started or loaded has an autosave of its own, which outlasts restarts.
    SaveName autosave; // Empty until it is needed.
    Random names;
    bool wanted; // The host has saved, loaded or resumed, so the match is not an empty one.
    uint32_t saved_tick, saved_turnover, saved_epoch;
    int64_t saved_us;
    bool failing; // The last autosave failed, and the host has been told.
    bool ended;   // As in Save.

    SaveName loading_name;
    Save *loading; // Until its map is swapped in.
    Restoration restoration;
};

bool saves_are_restoring(const Saves *saves) { return saves->restoration.commands != NULL; }

static int64_t now_us(const Saves *saves) { return clock_now_us(saves->desc.clock); }
static const World *world_of(const Saves *saves) { return saves->desc.seats->world; }

static void capture_objects(Save *save, const World *world) {
    const Level *level = world->level;
    save->objects = NEW(SavedObject, level->object_count);
    const SavedKind *kinds = game_server_of(world->game)->saved_kinds;
    for (uint16_t i = 0; kinds && i < level->object_count; i++) {
        const SavedKind *kind = kinds;
        while (kind->name && !kind->includes(&level->objects[i]))
            kind++;
        if (kind->name && level->objects[i].tag.id != 0)
            save->objects[save->object_count++] =
                (SavedObject){level->objects[i].tag.id, kind, kind->capture(world, i)};
    }
}

static void capture_server(Save *save, const Saves *saves) {
    const SavesDesc *desc = &saves->desc;
    save->saved_unix_us = MAX(0, now_us(saves) + desc->unix_offset_us);
    save->address = desc->address;
    save->local = desc->settings->server.local;
    save->start = saves->start_url;
    save->configured = desc->travel->configured;
    for (MatchSetting setting = 0; setting < MATCH_SETTING_COUNT; setting++)
        save->given[setting] = match_setting_is_given(desc->settings, setting);
}

static void capture_match(Save *save, const SavesDesc *desc, const World *world) {
    save->map = saved_map_of(desc->travel->url.map.text, &desc->settings->server.content);
    MatchOptions *options = &save->options;
    *options = match_options_of(desc->settings);
    if (strpbrk(options->script.text, "./")) options->script = path_from_root(options->script.text);
    // A commit keeps the match's mode, even if its URL set another for later matches.
    if (!world->level->has_mode && !world->game->has_mode)
        options->mode = (GameMode)world->match.mode;
    save->paused = desc->seats->paused;
    save->over = world->match.intermission_ticks > 0;
    save->outcome = (Outcome)world->match.outcome;
    save->elapsed_ticks = world->match.elapsed_ticks;
    memcpy(save->team_scores, world->match.team_scores, sizeof save->team_scores);
}

// This runs on the tick's thread, so it only copies the state. The worker encodes and writes it.
Save *saves_capture(Saves *saves) {
    const World *world = world_of(saves);
    Save *save = NEW(Save, 1);
    save->game = world->game;
    text_copy(save->game_name, sizeof save->game_name, world->game->name);
    capture_server(save, saves);
    capture_match(save, &saves->desc, world);
    capture_objects(save, world);
    save->roster = seats_roster(saves->desc.seats);
    save->script = scripts_save(saves->desc.scripts, world);
    return save;
}

static void begin_restoring(Saves *saves, const Save *save, const Level *level,
                            uint32_t match_number) {
    const SavesDesc *desc = &saves->desc;
    restoration_destroy(&saves->restoration);
    saves->restoration = restoration_create(save, level, desc->log);
    restoration_seat_players(&saves->restoration, save, desc->seats, desc->bans, match_number);
    scripts_restore(desc->scripts, &save->script);
}

static void resume(Saves *saves, const Resumption *resumed) {
    const StoredSave entry = save_name_classify(&resumed->name);
    saves->loading_name = resumed->name;
    text_make_plain(saves->loading_name.text); // A file's name may hold any bytes.
    saves->wanted = entry.class != SAVE_AUTO_EMPTY;
    // Two servers may resume the same save, but only the one that made it writes to its file.
    const Address maker = resumed->save->address;
    if (entry.class == SAVE_AUTO && address_equal(maker, saves->desc.address) &&
        saves->address_lock >= 0)
        saves->autosave = resumed->name;
    saves->desc.seats->paused = resumed->save->paused;
    if (saves->desc.seats->paused)
        log_line(saves->desc.log, "The match was saved in a pause, which `pause off` ends.");
    begin_restoring(saves, resumed->save, world_of(saves)->level, world_of(saves)->match.number);
}

Saves *saves_create(const SavesDesc *desc, const Url *url, const Resumption *resumed) {
    Saves *saves = NEW(Saves, 1);
    *saves = (Saves){.desc = *desc,
                     .start_url = resumed ? resumed->save->start
                                          : start_url_of(url, &desc->settings->server.content),
                     .address_lock = -1,
                     .names = {desc->seed},
                     .saved_epoch = desc->travel->present.epoch,
                     .saved_us = clock_now_us(desc->clock)};
    if (desc->data_folder) {
        saves->worker = save_worker_create(desc->data_folder);
        saves->address_lock = save_store_claim_address(desc->data_folder, desc->address);
    }
    if (resumed) resume(saves, resumed);
    return saves;
}

// Local games make no autosaves, so that they never evict a hosted match's.
static bool may_autosave(const Saves *saves) {
    const SavesDesc *desc = &saves->desc;
    return desc->data_folder && !desc->settings->server.local && !saves_are_restoring(saves) &&
           save_worker_count(saves->worker) < SAVE_JOBS_MAX;
}

static void autosave(Saves *saves) {
    if (!may_autosave(saves)) return;
    const SaveClass class =
        saves->wanted || saves->desc.seats->visited ? SAVE_AUTO : SAVE_AUTO_EMPTY;
    if (save_name_classify(&saves->autosave).class != class)
        saves->autosave =
            save_name_of_autosave(class, saves->desc.address.port, random_next(&saves->names));
    saves->saved_tick = world_of(saves)->tick;
    saves->saved_turnover = saves->desc.seats->turnover;
    saves->saved_epoch = saves->desc.travel->present.epoch;
    saves->saved_us = now_us(saves);
    Save *save = saves_capture(saves);
    save->ended = saves->ended;
    save_worker_add(saves->worker,
                    &(SaveJob){.kind = SAVE_JOB_WRITE, .name = saves->autosave, .save = save});
}

static void report_failure(Saves *saves, SaveJob *job, bool automatic) {
    const Log *log = saves->desc.log;
    text_make_plain(job->error.text);
    if (!automatic || !saves->failing)
        log_warning(log, "%s was not saved: %s", job->name.text, job->error.text);
    log_event(log, "save_failed", "{sssbss}", "name", job->name.text, "auto", automatic, "reason",
              job->error.text);
}

static void report_success(Saves *saves, const SaveJob *job, bool automatic) {
    const SavesDesc *desc = &saves->desc;
    const char *name = job->name.text;
    Path path = save_store_path(desc->data_folder, &job->name);
    text_make_plain(path.text);
    if (!automatic || saves->failing) log_line(desc->log, "Saved %s", path.text);
    if (job->written == STORE_KEPT_OTHER)
        log_line(desc->log,
                 "A save of another server or game had that name. It is now %s" SAVE_KEPT_SUFFIX,
                 name);
    log_event(desc->log, "saved", "{sssbss}", "name", name, "auto", automatic, "file", path.text);
}

static void finish_write(Saves *saves, SaveJob *job) {
    const bool automatic = save_name_classify(&job->name).class != SAVE_NAMED;
    const bool failed = job->written >= STORE_OCCUPIED;
    if (failed)
        report_failure(saves, job, automatic);
    else
        report_success(saves, job, automatic);
    if (!automatic) {
        saves->named_count--;
        return;
    }
    saves->failing = failed;
    if (job->written != STORE_OCCUPIED) return;
    saves->autosave = (SaveName){""};
    autosave(saves);
}

static void collect(Saves *saves, bool wait) {
    for (SaveJob job; saves->worker && save_worker_collect(saves->worker, wait, &job);) {
        if (job.kind == SAVE_JOB_WRITE)
            finish_write(saves, &job);
        else
            saves->read = (Read){READ_DONE, job, now_us(saves)};
    }
}

static void end_read(Saves *saves) {
    save_job_free(&saves->read.job);
    saves->read.state = READ_IDLE;
}

// The finished job, or NULL if the caller must ask again. One read runs at a time, after any writes
// that were asked for before it.
static SaveJob *poll_read(Saves *saves, SaveJobKind kind, const SaveName *name) {
    Read *read = &saves->read;
    if (read->state == READ_DONE && now_us(saves) - read->done_us > RESULT_KEPT_US) end_read(saves);
    if (read->state == READ_IDLE && save_worker_count(saves->worker) < SAVE_JOBS_MAX) {
        save_worker_add(saves->worker, &(SaveJob){.kind = kind, .name = *name});
        read->state = READ_RUNNING;
    }
    const bool is_ours = read->job.kind == kind && strcmp(read->job.name.text, name->text) == 0;
    return read->state == READ_DONE && is_ours ? &read->job : NULL;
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
        log_line(saves->desc.log, "Saved the match as %s.", saves->autosave.text);
    if (saves->worker) save_worker_destroy(saves->worker);
    file_unlock(saves->address_lock);
    restoration_destroy(&saves->restoration);
    end_read(saves);
    save_destroy(saves->loading);
    const SaveName name = saves->autosave;
    memory_free(saves);
    return name;
}

static bool check_folder(const Saves *saves, Error *error) {
    return saves->worker || FAIL(error, "there is no home folder to keep saves in");
}

bool saves_save(Saves *saves, const char *text, Error *error) {
    SaveName name;
    if (!check_folder(saves, error) || !save_name_parse(text, &name, error)) return false;
    if (save_name_classify(&name).class != SAVE_NAMED)
        return FAIL(error, "names of that form are the autosave's");
    if (saves_are_restoring(saves)) return FAIL(error, "a save is still being loaded");
    if (save_worker_count(saves->worker) == SAVE_JOBS_MAX)
        return FAIL(error, "%d saves are already waiting for the disk", SAVE_JOBS_MAX);
    saves->wanted = true;
    saves->named_count++;
    saves->shown_until_us = now_us(saves) + SHOWN_US;
    save_worker_add(saves->worker,
                    &(SaveJob){.kind = SAVE_JOB_WRITE, .name = name, .save = saves_capture(saves)});
    return true;
}

static bool start_loading(Saves *saves, SaveJob *job, Error *error) {
    const Game *game = world_of(saves)->game;
    if (!job->save) return FAIL(error, "%s", job->error.text);
    if (job->save->game != game)
        return FAIL(error, "'%s' is a save of the game %s, and this server plays %s",
                    job->name.text, save_game_name(job->save), game->name);
    save_destroy(saves->loading);
    saves->loading = job->save;
    job->save = NULL;
    saves->loading_name = job->name;
    const Path map = saved_map_find(&saves->loading->map, &saves->desc.settings->server.content);
    travel_request_load(saves->desc.travel, &map, &saves->loading->options);
    return true;
}

bool saves_load(Saves *saves, const char *text, bool *pending, Error *error) {
    SaveName name;
    if (!check_folder(saves, error) || !save_name_parse(text, &name, error)) return false;
    SaveJob *job = poll_read(saves, SAVE_JOB_READ, &name);
    *pending = !job;
    if (!job) return true;
    const bool started = start_loading(saves, job, error);
    end_read(saves);
    return started;
}

void saves_begin_loaded_match(Saves *saves, const Level *level) {
    // Autosave the match that is being replaced, so that a mistaken load does not lose it.
    if (saves->wanted || saves->desc.seats->visited) autosave(saves);
    saves->autosave = (SaveName){""};
    saves->wanted = true;
    begin_restoring(saves, saves->loading, level, world_of(saves)->match.number + 1);
    save_destroy(saves->loading);
    saves->loading = NULL;
}

void saves_fill_tick_input(Saves *saves, TickInput *tick_input) {
    if (!saves_are_restoring(saves) ||
        !restoration_fill_tick_input(&saves->restoration, tick_input) || saves->desc.seats->behind)
        return;
    const char *name = saves->loading_name.text;
    log_line(saves->desc.log, "Loaded %s.%s", name,
             saves->desc.seats->awaiting ? " The match waits for a player." : "");
    log_event(saves->desc.log, "loaded", "{sssIsI}", "name", name, "tick",
              (json_int_t)world_of(saves)->tick + 1, "objects_gone",
              (json_int_t)saves->restoration.missing_count);
    saves->desc.seats->restoring = false;
    restoration_destroy(&saves->restoration);
}

static void print_entry(const Saves *saves, const StoredSave *entry) {
    const time_t seconds = entry->saved_unix_us / SECOND_US;
    struct tm calendar = {0};
    char when[32] = "(does not open)";
    localtime_r(&seconds, &calendar);
    if (entry->readable) strftime(when, sizeof when, "%F %T", &calendar);
    Path note = {""};
    if (strcmp(entry->name.text, saves->autosave.text) == 0)
        note = path_format(" (this match)");
    else if (entry->readable && entry->game != world_of(saves)->game)
        note = path_format(" (%s)", entry->game ? entry->game->name : "another game");
    log_line(saves->desc.log, "  %-19s  %s%s", when, entry->name.text, note.text);
}

bool saves_list(Saves *saves, bool *pending, Error *error) {
    if (!check_folder(saves, error)) return false;
    const SaveJob *job = poll_read(saves, SAVE_JOB_LIST, &(SaveName){""});
    *pending = !job;
    if (!job) return true;
    for (size_t i = 0; i < job->list.count; i++)
        print_entry(saves, &job->list.items[i]);
    log_line(saves->desc.log, "%zu in %s", job->list.count,
             save_store_folder(saves->desc.data_folder).text);
    end_read(saves);
    return true;
}

static bool autosave_is_due(const Saves *saves, bool has_peers) {
    const int64_t interval_us = saves->desc.settings->server.autosave_us;
    if (interval_us == 0 || world_of(saves)->tick == saves->saved_tick) return false;
    const bool changed = saves->desc.seats->turnover != saves->saved_turnover ||
                         saves->desc.travel->present.epoch != saves->saved_epoch;
    const int64_t age_us = now_us(saves) - saves->saved_us;
    // An empty server is about to sleep, perhaps for days, so it saves any change at once.
    if (!has_peers && seats_idle(saves->desc.seats)) return changed;
    return age_us >= interval_us || (changed && age_us >= CHANGE_INTERVAL_US);
}

void saves_tick(Saves *saves, bool has_peers) {
    collect(saves, false);
    if (!saves_are_busy(saves) && autosave_is_due(saves, has_peers)) autosave(saves);
}

bool saves_are_busy(const Saves *saves) {
    return saves_are_restoring(saves) || (saves->worker && save_worker_count(saves->worker) > 0);
}

bool saves_are_shown(const Saves *saves) {
    return saves->named_count > 0 || now_us(saves) < saves->shown_until_us;
}
