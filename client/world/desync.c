#include "client/world/desync.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <jansson.h>

#include "shared/sim/snapshot.h"
#include "shared/sim/world_diff.h"
#include "shared/stats/draft.h"
#include "shared/system/clock.h"
#include "shared/system/folder.h"

// So that a lasting fault cannot fill the disk.
enum { DUMPS_PER_GAME_MAX = 3, DUMPS_KEPT = 10 };
#define BACKOFF_MIN_US SECOND_US
#define BACKOFF_MAX_US (30 * SECOND_US)

void desync_notice(Desync *desync, const World *world, const Log *log) {
    if (desync->suspect) return;
    desync->suspect = world_clone(world);
    desync->tick = world->tick;
    log_event(log, "desync", "{sI}", "tick", (json_int_t)world->tick);
}

bool desync_wants_repair(const Desync *desync, int64_t now_us) {
    return desync->suspect && now_us >= desync->repair_after_us;
}

static bool write_dump(const Path *folder, const char *name, const char *heading,
                       const World *world, Error *error) {
    Draft draft;
    FILE *out = draft_open(&draft);
    fprintf(out, "# %s\n", heading);
    world_dump(world, out);
    return draft_save(&draft, path_format("%s/%s", folder->text, name).text, error);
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
    if (count < DUMPS_KEPT || !file_remove(path_format("%s/client.txt", oldest.text).text))
        return false;
    file_remove(path_format("%s/server.txt", oldest.text).text);
    folder_remove(oldest.text);
    return true;
}

static void report(const Desync *desync, const World *truth, const Log *log,
                   const Path *state_folder) {
    WorldDifference difference = {"no longer there"};
    world_differs(desync->suspect, truth, &difference);
    char summary[sizeof difference + 96];
    snprintf(summary, sizeof summary,
             "Out of step with the server at tick %" PRIu32 ", and repaired. First difference: %s",
             desync->tick, difference.text);
    log_warning(log, "%s", summary);
    if (desync->count >= DUMPS_PER_GAME_MAX || state_folder->text[0] == '\0') return;

    while (prune_oldest_dump(state_folder))
        continue;
    const Path folder = path_format("%s/desync-%" PRIu32, state_folder->text, desync->tick);
    Error error;
    if (write_dump(&folder, "client.txt", summary, desync->suspect, &error) &&
        write_dump(&folder, "server.txt", summary, truth, &error))
        log_warning(log, "Both worlds are in %s", folder.text);
    else
        log_warning(log, "The two worlds were not saved: %s", error.text);
}

void desync_resolve(Desync *desync, const World *truth, const Log *log, const Path *state_folder,
                    int64_t now_us) {
    report(desync, truth, log, state_folder);
    desync_destroy(desync);
    desync->count++;
    const bool lasting = now_us - desync->repair_after_us < BACKOFF_MAX_US;
    desync->backoff_us =
        CLAMP(lasting ? 2 * desync->backoff_us : 0, BACKOFF_MIN_US, BACKOFF_MAX_US);
    desync->repair_after_us = now_us + desync->backoff_us;
}

void desync_destroy(Desync *desync) {
    world_destroy(desync->suspect);
    desync->suspect = NULL;
}
