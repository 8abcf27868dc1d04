#include "server/fleet/reporter.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define LIST_PATH "/v1beta1/lists/players"
#define COUNTER_PATH "/v1beta1/counters/players"

enum { LIST_CAPACITY_MAX = 1000 }; // Agones' limit.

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
        reporter->trouble = error;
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

static json_t *int64_json(uint16_t value) { return json_sprintf("%u", value); }

static void report_state(Reporter *reporter, const json_t *record, const Roster *roster) {
    const json_t *notes = json_object_get(json_object_get(record, "object_meta"), "annotations");
    const char *allocated_at = text_at(notes, "agones.dev/last-allocated");
    const Situation now = {fleet_state_named(text_at(json_object_get(record, "status"), "state")),
                           XXH3_64bits(allocated_at, strlen(allocated_at)), roster->count > 0};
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

static void report_counter(Reporter *reporter, const json_t *counter, const Roster *roster) {
    if (int64_at(counter, "count") != roster->count ||
        int64_at(counter, "capacity") != roster->seats)
        ask(reporter, "PATCH", COUNTER_PATH,
            json_pack("{soso}", "count", int64_json(roster->count), "capacity",
                      int64_json(roster->seats)));
}

static bool change_list(Reporter *reporter, const char *path, const char *name) {
    return ask(reporter, "POST", path, json_pack("{ss}", "value", name));
}

// Names go one by one: in a cluster, a PATCH discards the changes that the sidecar has queued, and
// some releases refuse it. The gateway takes the update mask from the fields of the body.
static void mend_list(Reporter *reporter, const json_t *list, const Roster *roster) {
    int64_t capacity = int64_at(list, "capacity");
    const uint16_t seats = (uint16_t)MIN(roster->seats, LIST_CAPACITY_MAX);
    if (capacity != seats &&
        ask(reporter, "PATCH", LIST_PATH, json_pack("{so}", "capacity", int64_json(seats))))
        capacity = seats;

    json_t *missing = roster_name_set(roster);
    const json_t *values = json_object_get(list, "values");
    int64_t size = 0;
    // Past a lowered capacity, the sidecar has dropped them already.
    for (size_t i = 0; i < json_array_size(values) && (int64_t)i < capacity; i++) {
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

// The record says which are defined. An error would not: the sidecar gives status 500 for all.
static void report_players(Reporter *reporter, const json_t *status, const Roster *roster) {
    const json_t *counter = json_object_get(json_object_get(status, "counters"), "players");
    if (counter) report_counter(reporter, counter, roster);
    if (json_object_get(json_object_get(status, "lists"), "players")) {
        json_t *list = fetch(reporter, LIST_PATH); // Unlike the record, it shows queued changes.
        if (list) mend_list(reporter, list, roster);
        json_decref(list);
    } else if (!counter && !reporter->told_of_no_list) {
        log_line(&reporter->log, "Agones: players are not reported, since the GameServer has no "
                                 "list or counter named 'players'.");
        reporter->told_of_no_list = true;
    }
}

// Trouble is logged when it is new, and at most once a minute.
static void log_outcome(Reporter *reporter) {
    const int64_t now_us = clock_now_us(&reporter->clock);
    if (reporter->worst == REPLY_DONE) {
        if (reporter->warned.text[0]) log_line(&reporter->log, "Agones: reports get through now.");
        reporter->warned.text[0] = '\0';
    } else if (now_us >= reporter->quiet_until_us &&
               strcmp(reporter->trouble.text, reporter->warned.text) != 0) {
        log_warning(&reporter->log, "Agones: %s. Retrying.", reporter->trouble.text);
        reporter->warned = reporter->trouble;
        reporter->quiet_until_us = now_us + MINUTE_US;
    }
}

void reporter_run_round(Reporter *reporter, const Roster *roster) {
    reporter->worst = REPLY_DONE;
    json_t *record = fetch(reporter, "/gameserver");
    if (reporter->worst != REPLY_NONE) report_state(reporter, record, roster);
    if (record) report_players(reporter, json_object_get(record, "status"), roster);
    json_decref(record);
    if (!atomic_load(&reporter->leaving)) log_outcome(reporter);
}

void reporter_shut_down(Reporter *reporter) {
    Error error;
    if (sidecar_ask(reporter->sidecar, "POST", "/shutdown", json_object(), &error) != REPLY_DONE)
        log_warning(&reporter->log, "Agones was not told of the shutdown: %s", error.text);
}
