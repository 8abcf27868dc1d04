#include "client/world/desync.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <jansson.h>

#include "shared/sim/world_diff.h"
#include "shared/stats/report_file.h"
#include "shared/system/clock.h"
#include "shared/system/folder.h"

// These limits keep a lasting fault from filling the disk.
enum { DUMPS_PER_GAME_MAX = 3, DUMPS_KEPT = 10 };
#define RECORDING_NAME "match.twr"
#define BACKOFF_MIN_US SECOND_US
#define BACKOFF_MAX_US (30 * SECOND_US)

bool desync_wants_repair(const Desync *desync, int64_t now_us) {
    return desync->suspect && now_us >= desync->repair_after_us;
}

static void write_dump(const Desync *desync, const char *name, const char *heading,
                       const World *world, const Log *log) {
    if (desync->folder.text[0] == '\0') return;
    ReportFile report_file;
    FILE *out = report_file_open(&report_file);
    fprintf(out, "# %s\n", heading);
    world_dump(world, out);
    Error error;
    if (!report_file_save(&report_file, path_format("%s/%s", desync->folder.text, name).text,
                          &error))
        log_warning(log, "A world was not saved: %s", error.text);
}

// Removes only the files that a desync writes. False if there was no dump.
static bool remove_dump(const Path *folder) {
    static const char *const OTHERS[] = {"server.txt", "client-later.txt", "server-later.txt",
                                         RECORDING_NAME};
    const bool removed = file_remove(path_format("%s/client.txt", folder->text).text);
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        file_remove(path_format("%s/%s", folder->text, OTHERS[i]).text);
    folder_remove(folder->text);
    return removed;
}

// Removes the oldest dump if there is no room for another, and says whether it did. It removes only
// the files that a dump has.
static bool prune_oldest_dump(const Path *state_folder) {
    Folder *listing = folder_open(state_folder->text);
    Path oldest = {""};
    int64_t oldest_us = 0;
    int count = 0;
    for (const char *name; (name = folder_next(listing));) {
        if (fnmatch("desync-[0-9]*", name, 0) != 0) continue;
        const FileStatus status =
            folder_file_status(listing, path_format("%s/client.txt", name).text);
        if (!status.regular || (count++ > 0 && status.modified_us >= oldest_us)) continue;
        oldest = path_format("%s/%s", state_folder->text, name);
        oldest_us = status.modified_us;
    }
    folder_close(listing);
    return count >= DUMPS_KEPT && remove_dump(&oldest);
}

// Simulates again the ticks since the last world that was known to be right. `own` holds what the
// client had on each of them at the time.
typedef struct {
    World *rerun, *own;
    TickInput tick_input;
    Events events;
} Rerun;

static bool rerun_begin(Rerun *run, const DesyncCase *seen) {
    const uint32_t before = seen->world->tick - MIN(seen->world->tick, 1);
    const PastWorld *agreed = past_worlds_recent(
        seen->past, MAX(before - before % CHECK_INTERVAL_TICKS, seen->past->unbroken_tick));
    if (agreed) raw_world_load(run->rerun, &agreed->raw);
    return agreed != NULL;
}

// Returns the client's own world of the next tick, or the rerun's if the client kept none. NULL at
// the end.
static const World *rerun_step(Rerun *run, const DesyncCase *seen) {
    run->events.count = 0;
    if (run->rerun->tick >= seen->world->tick ||
        !step_from_log(run->rerun, seen->ticks, &run->tick_input, &run->events))
        return NULL;
    if (run->rerun->tick == seen->world->tick) return seen->world;
    const PastWorld *kept = past_worlds_recent(seen->past, run->rerun->tick);
    if (kept) raw_world_load(run->own, &kept->raw);
    return kept ? run->own : run->rerun;
}

// A rerun that ends with the server's hash has the server's worlds. Returns the client's first
// world that differs from them, and leaves the rerun at that tick. NULL if the rerun is wrong too.
static const World *find_first_bad(Rerun *run, const DesyncCase *seen,
                                   WorldDifference *difference) {
    if (!seen->server_check || !rerun_begin(run, seen)) return NULL;
    while (rerun_step(run, seen))
        continue;
    if ((uint32_t)world_hash(run->rerun) != *seen->server_check) return NULL;
    rerun_begin(run, seen);
    for (const World *own; (own = rerun_step(run, seen));)
        if (world_differs(own, run->rerun, difference)) return own;
    return NULL;
}

static void close_recording(Desync *desync, const Log *log) {
    Error error;
    if (!recorder_close(desync->recorder, &error))
        log_warning(log, "A desync's recording was not saved: %s", error.text);
    desync->recorder = NULL;
}

static void record(Desync *desync, Rerun *run, const DesyncCase *seen) {
    const Path path = path_format("%s/" RECORDING_NAME, desync->folder.text);
    Error error;
    if (!(desync->recorder = recorder_open(path.text, &error))) {
        log_warning(seen->log, "%s", error.text);
        return;
    }
    const bool has_past = rerun_begin(run, seen);
    recorder_add_tick(desync->recorder, has_past ? run->rerun : seen->world, NULL, NULL);
    for (const World *own; has_past && (own = rerun_step(run, seen));)
        recorder_add_tick(desync->recorder, own, &run->tick_input, &run->events);
    recorder_finish(desync->recorder);
    log_warning(seen->log, "The evidence is in %s. To rerun it: tickwarp-server --verify %s",
                desync->folder.text, path.text);
}

static void make_room(Desync *desync, const DesyncCase *seen) {
    desync->folder = (Path){""};
    if (desync->count >= DUMPS_PER_GAME_MAX || seen->state_folder->text[0] == '\0') return;
    close_recording(desync, seen->log);
    desync->folder = path_format("%s/desync-%" PRIu32, seen->state_folder->text, desync->tick);
    remove_dump(&desync->folder);
    while (prune_oldest_dump(seen->state_folder))
        continue;
}

void desync_notice(Desync *desync, const DesyncCase *seen) {
    if (desync->suspect) return;
    desync->suspect = world_clone(seen->world);
    Rerun *run = NEW(Rerun, 1);
    run->rerun = world_clone(seen->world);
    run->own = world_clone(seen->world);
    WorldDifference difference;
    const World *first_bad = find_first_bad(run, seen, &difference);
    desync->explained = first_bad != NULL;
    desync->tick = first_bad ? first_bad->tick : seen->world->tick;
    const bool exact = first_bad && past_worlds_recent(seen->past, desync->tick - 1);
    const Path summary = path_format(
        "Out of step with the server %s tick %" PRIu32 ".%s%s", exact ? "from" : "by", desync->tick,
        first_bad ? " First difference: " : "", first_bad ? difference.text : "");
    log_event(seen->log, "desync", "{sI}", "tick", (json_int_t)desync->tick);
    log_warning(seen->log, "%s", summary.text);

    make_room(desync, seen);
    write_dump(desync, "client.txt", summary.text, first_bad ? first_bad : seen->world, seen->log);
    if (first_bad) write_dump(desync, "server.txt", summary.text, run->rerun, seen->log);
    if (desync->folder.text[0] != '\0') record(desync, run, seen);
    world_destroy(run->rerun);
    world_destroy(run->own);
    memory_free(run);
}

// If the rerun repeated the mistake, the server's snapshot is the only right world to compare with.
static void compare_with_snapshot(const Desync *desync, const World *truth, const Log *log) {
    WorldDifference difference;
    if (desync->suspect->tick != truth->tick || !world_differs(desync->suspect, truth, &difference))
        return;
    const Path summary =
        path_format("Compared with the server's snapshot of tick %" PRIu32 ". First difference: %s",
                    truth->tick, difference.text);
    log_warning(log, "%s", summary.text);
    write_dump(desync, "client-later.txt", summary.text, desync->suspect, log);
    write_dump(desync, "server-later.txt", summary.text, truth, log);
}

void desync_resolve(Desync *desync, const World *truth, const Log *log, int64_t now_us) {
    if (!desync->explained) compare_with_snapshot(desync, truth, log);
    log_line(log, "Back in step with the server at tick %" PRIu32 ".", truth->tick);
    desync_drop_suspect(desync);
    desync->count++;
    const bool lasting = now_us - desync->repair_after_us < BACKOFF_MAX_US;
    desync->backoff_us =
        CLAMP(lasting ? 2 * desync->backoff_us : 0, BACKOFF_MIN_US, BACKOFF_MAX_US);
    desync->repair_after_us = now_us + desync->backoff_us;
}

void desync_drop_suspect(Desync *desync) {
    world_destroy(desync->suspect);
    desync->suspect = NULL;
}

void desync_destroy(Desync *desync, const Log *log) {
    desync_drop_suspect(desync);
    close_recording(desync, log);
}
