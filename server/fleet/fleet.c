#include "server/fleet/fleet.h"

#include <stdlib.h>

#include "server/fleet/reporter.h"
#include "shared/base/memory.h"
#include "shared/base/text.h"
#include "shared/system/thread.h"

#define PORT_VARIABLE "AGONES_SDK_HTTP_PORT"
#define STARTING_PERIOD_US (200 * MILLISECOND_US)

struct Fleet {
    Reporter reporter;
    bool started;
    Thread thread;
    Semaphore wake; // Makes the thread report at once.
    uint32_t tick;
    Mutex lock; // Held only to update or copy `people`.
    PlayerList people;
    PlayerList reported; // The thread's copy.
};

bool fleet_create(const Settings *settings, const Log *log, Fleet **created, Error *error) {
    *created = NULL;
    const char *text = getenv(PORT_VARIABLE);
    if (!text || !*text)
        return !SETTING_WAS_GIVEN(settings, server.fleet_idle_us) ||
               FAIL(error, "server.fleet_idle: it has no effect unless " PORT_VARIABLE " is set");
    int64_t port;
    if (!text_parse_integer(text, 1, UINT16_MAX, &port, error))
        return FAIL(error, PORT_VARIABLE ": %s", error->text);
    Sidecar *sidecar = sidecar_create((uint16_t)port, error);
    if (!sidecar) return false;

    Fleet *fleet = *created = NEW(Fleet, 1);
    fleet->reporter.sidecar = sidecar;
    // Only the streams are safe to share with another thread.
    fleet->reporter.log =
        (Log){.lines = log->lines, .warnings = log->warnings, .dated = settings->server.log_times};
    fleet->reporter.clock = clock_real();
    fleet->reporter.life.idle_limit_us = settings->server.fleet_idle_us;
    semaphore_init(&fleet->wake);
    fleet->lock = (Mutex)MUTEX_INITIALIZER;
    return true;
}

static void *report(void *argument) {
    Fleet *fleet = argument;
    Reporter *reporter = &fleet->reporter;
    for (;;) {
        while (semaphore_wait(&fleet->wake, 0))
            continue; // One round reports all the changes so far.
        if (atomic_load(&reporter->leaving)) break;
        mutex_lock(&fleet->lock);
        player_list_copy(&fleet->reported, &fleet->people);
        mutex_unlock(&fleet->lock);
        reporter_run_round(reporter, &fleet->reported);
        semaphore_wait(&fleet->wake,
                       reporter->life.announced ? REPORT_PERIOD_US : STARTING_PERIOD_US);
    }
    reporter_shut_down(reporter);
    return NULL;
}

static bool is_empty(const World *world) {
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world->players[seat].present) return false;
    return true;
}

int64_t fleet_note_pass(Fleet *fleet, const World *world, int64_t now_us) {
    if (!fleet) return NEVER_US;
    // An empty server takes no ticks, so any pass counts as a sign of health.
    if (world->tick != fleet->tick || is_empty(world))
        atomic_store(&fleet->reporter.advanced, true);
    fleet->tick = world->tick;
    // If the thread holds the lock, a later pass updates the list. The first pass always gets it.
    if (mutex_try_lock(&fleet->lock)) {
        const bool changed = player_list_update(&fleet->people, world);
        mutex_unlock(&fleet->lock);
        if (changed) semaphore_post(&fleet->wake);
    }
    if (!fleet->started) fleet->thread = thread_start(report, fleet);
    fleet->started = true;
    return now_us + REPORT_PERIOD_US / 2;
}

void fleet_destroy(Fleet *fleet) {
    if (!fleet) return;
    atomic_store(&fleet->reporter.leaving, true);
    semaphore_post(&fleet->wake);
    if (fleet->started) thread_join(fleet->thread);
    sidecar_destroy(fleet->reporter.sidecar);
    memory_free(fleet);
}
