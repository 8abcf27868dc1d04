#include "client/world/desync.h"

#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <jansson.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/sim/snapshot.h"
#include "shared/sim/world_diff.h"
#include "shared/stats/draft.h"
#include "shared/system/clock.h"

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

// Makes room for one more. It removes only the files that a dump has.
static void prune_dumps(const Path *state_folder) {
    DIR *listing = opendir(state_folder->text);
    if (!listing) return;
    for (;; rewinddir(listing)) {
        Path oldest = {""};
        time_t oldest_time = 0;
        int count = 0;
        for (const struct dirent *entry; (entry = readdir(listing));) {
            const Path dump = path_format("%s/%s", state_folder->text, entry->d_name);
            struct stat status;
            if (fnmatch("desync-[0-9]*", entry->d_name, 0) != 0 ||
                stat(path_format("%s/client.txt", dump.text).text, &status) != 0 ||
                (count++ > 0 && status.st_mtime >= oldest_time))
                continue;
            oldest = dump;
            oldest_time = status.st_mtime;
        }
        if (count < DUMPS_KEPT || unlink(path_format("%s/client.txt", oldest.text).text) != 0)
            break;
        unlink(path_format("%s/server.txt", oldest.text).text);
        rmdir(oldest.text);
    }
    closedir(listing);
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

    prune_dumps(state_folder);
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
