#include "server/fleet/reporter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define LIST_PATH "/v1beta1/lists/players"
#define COUNTER_PATH "/v1beta1/counters/players"

enum { LIST_CAPACITY_MAX = 1000 }; // Agones' limit.
enum { CAPACITY_TRIES_BEFORE_WARNING = 3, CAPACITY_DOUBLINGS_MAX = 10 };

// After a request with no answer, the rest of the round is skipped.
static bool request(Reporter *reporter, const char *method, const char *path, json_t *body) {
    if (reporter->worst == REPLY_NONE || atomic_load(&reporter->leaving)) {
        json_decref(body);
        return false;
    }
    Error error;
    const Reply reply = sidecar_ask(reporter->sidecar, method, path, body, &error);
    if (reply > reporter->worst) {
        reporter->worst = reply;
        reporter->failure = error;
    }
    return reply == REPLY_DONE;
}

// Health goes ahead of any request when it is due, so that a long round cannot starve it.
static bool ask(Reporter *reporter, const char *method, const char *path, json_t *body) {
    const int64_t now_us = clock_now_us(&reporter->clock);
    if (now_us >= reporter->health_due_us && atomic_exchange(&reporter->advanced, false) &&
        request(reporter, "POST", "/health", json_object()))
        reporter->health_due_us = now_us + REPORT_PERIOD_US / 2;
    return request(reporter, method, path, body);
}

static json_t *fetch(Reporter *reporter, const char *path) {
    return ask(reporter, "GET", path, NULL) ? json_incref(sidecar_answer(reporter->sidecar)) : NULL;
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// Protocol buffers' 64-bit integers are strings in JSON.
static int64_t int64_at(const json_t *object, const char *key) {
    return strtoll(text_at(object, key), NULL, 10);
}

static json_t *int64_json(int64_t value) { return json_sprintf("%" PRId64, value); }

static FleetState state_in(const json_t *status) {
    return fleet_state_named(text_at(status, "state"));
}

static void report_state(Reporter *reporter, const json_t *record, const PlayerList *people) {
    const json_t *notes = json_object_get(json_object_get(record, "object_meta"), "annotations");
    const char *allocated_at = text_at(notes, "agones.dev/last-allocated");
    const Situation now = {state_in(json_object_get(record, "status")),
                           XXH3_64bits(allocated_at, strlen(allocated_at)), people->count > 0,
                           reporter->reservations.count > 0};
    switch (life_cycle_move(&reporter->life, now, clock_now_us(&reporter->clock))) {
    case MOVE_NONE:
        break;
    case MOVE_READY:
        if (!ask(reporter, "POST", "/ready", json_object())) break;
        if (!reporter->life.announced) log_line(&reporter->log, "Agones: the server is ready.");
        reporter->life.announced = true;
        break;
    case MOVE_ALLOCATE:
        ask(reporter, "POST", "/allocate", json_object());
        break;
    }
}

// The sidecar may accept a change that the cluster then refuses, so only `recorded`, the
// GameServer's own entry, shows success. The pause between tries doubles.
static void change_capacity(Reporter *reporter, CapacityChange *change, const char *path,
                            const json_t *recorded, uint16_t wanted) {
    const int64_t capacity = int64_at(recorded, "capacity");
    const int64_t now_us = clock_now_us(&reporter->clock);
    if (capacity == wanted) *change = (CapacityChange){0};
    if (capacity == wanted || now_us < change->retry_us) return;

    const Reply worst = reporter->worst;
    // The gateway takes the update mask from the fields of the body.
    const bool accepted =
        ask(reporter, "PATCH", path, json_pack("{so}", "capacity", int64_json(wanted)));
    if (reporter->worst == REPLY_NONE || atomic_load(&reporter->leaving)) return;
    // A refusal gets its own warning below, and must not hide other errors.
    reporter->worst = worst;
    change->retry_us =
        now_us + (REPORT_PERIOD_US << MIN(change->try_count, CAPACITY_DOUBLINGS_MAX));
    if (++change->try_count == CAPACITY_TRIES_BEFORE_WARNING)
        log_warning(&reporter->log,
                    "Agones: the capacity of %s stays %" PRId64
                    " instead of %u (%s). Set it in the "
                    "GameServer, or change --max-players.",
                    path, capacity, wanted,
                    accepted ? "the sidecar accepts the change, but the cluster does not show it"
                             : text_at(sidecar_answer(reporter->sidecar), "message"));
}

// The count is people and reservations. It is changed by a difference, since setting it would erase
// an allocation that came between our reading and the sidecar's writing.
static void report_counter(Reporter *reporter, const json_t *recorded, FleetState state,
                           const PlayerList *people) {
    Reservations *reservations = &reporter->reservations;
    // What the counter holds before any allocation is the manifest's starting value.
    if (!reporter->has_seen_counter && state != STATE_ALLOCATED)
        reservations->expected_count = int64_at(recorded, "count");
    reporter->has_seen_counter = true;
    change_capacity(reporter, &reporter->counter_capacity, COUNTER_PATH, recorded, people->seats);

    json_t *counter = fetch(reporter, COUNTER_PATH); // Unlike the record, it shows queued changes.
    if (!counter) return;
    const int64_t count = int64_at(counter, "count"), capacity = int64_at(counter, "capacity");
    json_decref(counter);
    reservations_update(reservations, count, people->arrival_count, clock_now_us(&reporter->clock));
    const int64_t wanted = MIN(people->count + reservations->count, capacity);
    if (wanted == count) return;
    const bool accepted = ask(reporter, "PATCH", COUNTER_PATH,
                              json_pack("{so}", "countDiff", int64_json(wanted - count)));
    // A request with no answer may have been applied. Expecting the lower count loses no
    // reservation.
    if (accepted || (reporter->worst == REPLY_NONE && wanted < count))
        reservations->expected_count = wanted;
}

static bool change_list(Reporter *reporter, const char *path, const char *name) {
    return ask(reporter, "POST", path, json_pack("{ss}", "value", name));
}

// Names are added and removed one by one, because in a cluster a PATCH discards the changes that
// the sidecar has queued, and some releases refuse it.
static void sync_list(Reporter *reporter, const json_t *list, const PlayerList *people) {
    const int64_t capacity = int64_at(list, "capacity");
    json_t *missing = player_list_name_set(people);
    const json_t *values = json_object_get(list, "values");
    int64_t size = 0;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *name = json_string_value(json_array_get(values, i));
        if (!name) continue;
        size += json_object_del(missing, name) == 0 ||
                !change_list(reporter, LIST_PATH ":removeValue", name);
    }
    for (void *at = json_object_iter(missing); at && size < capacity; size++) {
        change_list(reporter, LIST_PATH ":addValue", json_object_iter_key(at));
        at = json_object_iter_next(missing, at);
    }
    json_decref(missing);
}

static void report_list(Reporter *reporter, const json_t *recorded, const PlayerList *people) {
    change_capacity(reporter, &reporter->list_capacity, LIST_PATH, recorded,
                    (uint16_t)MIN(people->seats, LIST_CAPACITY_MAX));
    json_t *list = fetch(reporter, LIST_PATH); // Unlike the record, it shows queued changes.
    if (list) sync_list(reporter, list, people);
    json_decref(list);
}

// A failure is logged when it is new, and at most once a minute.
static void log_outcome(Reporter *reporter) {
    const int64_t now_us = clock_now_us(&reporter->clock);
    if (reporter->worst == REPLY_DONE) {
        if (reporter->warned.text[0]) log_line(&reporter->log, "Agones: reports get through now.");
        reporter->warned.text[0] = '\0';
    } else if (now_us >= reporter->quiet_until_us &&
               strcmp(reporter->failure.text, reporter->warned.text) != 0) {
        log_warning(&reporter->log, "Agones: %s. Retrying.", reporter->failure.text);
        reporter->warned = reporter->failure;
        reporter->quiet_until_us = now_us + MINUTE_US;
    }
}

void reporter_run_round(Reporter *reporter, const PlayerList *people) {
    reporter->worst = REPLY_DONE;
    json_t *record = fetch(reporter, "/gameserver");
    // The record shows whether the counter and the list exist. An error reply would not, because
    // the sidecar gives status 500 for every error.
    const json_t *status = json_object_get(record, "status");
    const json_t *counter = json_object_get(json_object_get(status, "counters"), "players");
    const json_t *list = json_object_get(json_object_get(status, "lists"), "players");
    // The counter comes first, since a reservation keeps the server Allocated.
    if (counter) report_counter(reporter, counter, state_in(status), people);
    if (reporter->worst != REPLY_NONE) report_state(reporter, record, people);
    if (list) report_list(reporter, list, people);
    if (record && !counter && !list && !reporter->warned_of_no_list) {
        log_line(&reporter->log, "Agones: players are not reported, since the GameServer has no "
                                 "list or counter named 'players'.");
        reporter->warned_of_no_list = true;
    }
    json_decref(record);
    if (!atomic_load(&reporter->leaving)) log_outcome(reporter);
}

void reporter_shut_down(Reporter *reporter) {
    Error error;
    if (sidecar_ask(reporter->sidecar, "POST", "/shutdown", json_object(), &error) != REPLY_DONE)
        log_warning(&reporter->log, "Agones was not told of the shutdown: %s", error.text);
}
