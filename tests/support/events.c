#include "tests/support/events.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

size_t events_parse(json_t *events, const char *text, size_t size) {
    size_t taken = 0;
    for (const char *end; taken < size && (end = memchr(text + taken, '\n', size - taken));) {
        const size_t length = (size_t)(end - text) - taken;
        json_t *event = json_loadb(text + taken, length, 0, NULL);
        if (!event) fail_msg("not JSON: %.*s", (int)length, text + taken);
        json_array_append_new(events, event);
        taken += length + 1;
    }
    return taken;
}

static bool field_is(const json_t *event, const char *key, const char *expected) {
    const json_t *value = json_object_get(event, key);
    if (json_is_string(value)) return strcmp(json_string_value(value), expected) == 0;
    char text[32] = "";
    return value && json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY) < sizeof text &&
           strcmp(text, expected) == 0;
}

static bool matches(const json_t *event, const char *pattern) {
    char copy[256], *rest = copy;
    *(char *)mempcpy(copy, pattern, strnlen(pattern, sizeof copy - 1)) = '\0';
    if (!field_is(event, "event", strsep(&rest, " "))) return false;
    for (char *value; (value = strsep(&rest, " "));) {
        const char *key = strsep(&value, "=");
        if (!value || !field_is(event, key, value)) return false;
    }
    return true;
}

size_t events_count(const json_t *events, const char *pattern) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(events); i++)
        count += matches(json_array_get(events, i), pattern);
    return count;
}

const json_t *events_find(const json_t *events, const char *pattern, size_t index) {
    for (size_t i = 0; i < json_array_size(events); i++)
        if (matches(json_array_get(events, i), pattern) && index-- == 0)
            return json_array_get(events, i);
    return NULL;
}

const json_t *events_last(const json_t *events, const char *pattern) {
    for (size_t i = json_array_size(events); i-- > 0;)
        if (matches(json_array_get(events, i), pattern)) return json_array_get(events, i);
    fail_msg("no event '%s'", pattern);
    return NULL;
}

static const json_t *field(const json_t *object, const char *key,
                           bool (*is_right)(const json_t *)) {
    const json_t *value = json_object_get(object, key);
    if (!is_right(value)) fail_msg("the field '%s' is missing, or of another type", key);
    return value;
}

static bool is_integer(const json_t *value) { return json_is_integer(value); }
static bool is_number(const json_t *value) { return json_is_number(value); }
static bool is_text(const json_t *value) { return json_is_string(value); }
static bool is_flag(const json_t *value) { return json_is_boolean(value); }

int64_t field_integer(const json_t *object, const char *key) {
    return json_integer_value(field(object, key, is_integer));
}

double field_real(const json_t *object, const char *key) {
    return json_number_value(field(object, key, is_number));
}

const char *field_text(const json_t *object, const char *key) {
    return json_string_value(field(object, key, is_text));
}

bool field_flag(const json_t *object, const char *key) {
    const json_t *value = field(object, key, is_flag);
    return json_is_true(value);
}

const json_t *status_player(const json_t *status, const char *name) {
    const json_t *players = json_object_get(status, "players");
    for (size_t i = 0; i < json_array_size(players); i++)
        if (field_is(json_array_get(players, i), "name", name)) return json_array_get(players, i);
    return NULL;
}

// The next checkpoint from `*index` on.
static const json_t *next_checkpoint(const json_t *events, size_t *index) {
    while (*index < json_array_size(events)) {
        const json_t *event = json_array_get(events, (*index)++);
        if (field_is(event, "event", "checkpoint")) return event;
    }
    return NULL;
}

Agreement events_compare(const json_t *server_events, const json_t *client_events) {
    Agreement agreement = {0};
    size_t server_index = 0, client_index = 0;
    const json_t *theirs = next_checkpoint(server_events, &server_index);
    for (const json_t *ours; (ours = next_checkpoint(client_events, &client_index));) {
        const int64_t tick = field_integer(ours, "tick");
        while (theirs && field_integer(theirs, "tick") < tick)
            theirs = next_checkpoint(server_events, &server_index);
        if (!theirs || field_integer(theirs, "tick") != tick) continue;
        if (field_is(ours, "hash", field_text(theirs, "hash"))) {
            agreement.agreed++;
            agreement.last_agreed_tick = tick;
        } else {
            agreement.differed++;
            agreement.last_differed_tick = tick;
        }
    }
    return agreement;
}
