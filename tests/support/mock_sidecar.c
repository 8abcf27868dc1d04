#include "tests/support/mock_sidecar.h"

#include <arpa/inet.h>
#include <jansson.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/base/memory.h"
#include "shared/base/util.h"
#include "shared/system/files.h"
#include "shared/system/thread.h"
#include "tests/support/testing.h"

enum { POLL_US = 2000, POLLS_MAX = 20000, BODY_SIZE = 1024 };

#define COUNTER "/v1beta1/counters/players"
#define LIST "/v1beta1/lists/players"

struct MockSidecar {
    int listener;
    pthread_t thread;
    pthread_mutex_t lock; // For all below.
    int connection;       // -1 for none.
    MockMood mood;
    bool allocates_during_change;
    json_t *status; // NULL until it starts.
    json_t *counts;
    Path fault;
};

static json_t *parse_status(const char *status) {
    Path text = path_format("%s", status);
    for (char *quote; (quote = strchr(text.text, '\''));)
        *quote = '"';
    json_t *json = json_loads(text.text, 0, NULL);
    assert_non_null(json);
    return json;
}

static long number(const char *text) { return strtol(text, NULL, 10); }

static bool set_state(MockSidecar *mock, const char *state) {
    return json_object_set_new(mock->status, "state", json_string(state)) == 0;
}

static bool change_list(json_t *list, const char *request, json_t *body) {
    json_t *values = json_object_get(list, "values");
    const char *text;
    if (strcmp(request, "PATCH " LIST) == 0) {
        if (json_unpack(body, "{ss!}", "capacity", &text) != 0 || number(text) > 1000) return false;
        while (json_array_remove(values, (size_t)number(text)) == 0) {
        }
        return json_object_update(list, body) == 0;
    }
    if (json_unpack(body, "{ss!}", "value", &text) != 0) return false;
    json_t *value = json_object_get(body, "value");
    const size_t size = json_array_size(values);
    size_t at = 0;
    while (at < size && !json_equal(json_array_get(values, at), value))
        at++;
    if (strcmp(request, "POST " LIST ":removeValue") == 0)
        return json_array_remove(values, at) == 0;
    return strcmp(request, "POST " LIST ":addValue") == 0 && at == size &&
           (long)size < number(json_string_value(json_object_get(list, "capacity"))) &&
           json_array_append(values, value) == 0;
}

static json_t *counter_of(const MockSidecar *mock) {
    return json_object_get(json_object_get(mock->status, "counters"), "players");
}

static long number_at(const json_t *object, const char *key) {
    return number(json_string_value(json_object_get(object, key)));
}

static bool set_count(json_t *counter, long count) {
    return counter && count >= 0 && count <= number_at(counter, "capacity") &&
           json_object_set_new(counter, "count", json_sprintf("%ld", count)) == 0;
}

static bool allocate(MockSidecar *mock) {
    json_t *counter = counter_of(mock);
    return set_count(counter, number_at(counter, "count") + 1) && set_state(mock, "Allocated");
}

static bool change_counter(MockSidecar *mock, json_t *body) {
    json_t *counter = counter_of(mock);
    const char *text;
    if (json_unpack(body, "{ss!}", "capacity", &text) == 0)
        return json_object_update(counter, body) == 0 &&
               set_count(counter, MIN(number_at(counter, "count"), number(text)));
    if (mock->allocates_during_change) allocate(mock);
    mock->allocates_during_change = false;
    return counter && json_unpack(body, "{ss!}", "countDiff", &text) == 0 && number(text) != 0 &&
           set_count(counter, number_at(counter, "count") + number(text));
}

static bool change(MockSidecar *mock, const char *request, json_t *body, json_t *list) {
    if (json_unpack(body, "{!}") == 0)
        return strcmp(request, "POST /health") == 0 ||
               (strcmp(request, "POST /ready") == 0 && set_state(mock, "Ready")) ||
               (strcmp(request, "POST /allocate") == 0 && set_state(mock, "Allocated")) ||
               (strcmp(request, "POST /shutdown") == 0 && set_state(mock, "Shutdown"));
    if (strcmp(request, "PATCH " COUNTER) == 0) return change_counter(mock, body);
    return list && change_list(list, request, body);
}

// NULL for a request that is wrong.
static json_t *answer(MockSidecar *mock, const char *request, const char *text, bool is_json) {
    json_t *list = json_object_get(json_object_get(mock->status, "lists"), "players");
    if (!*text && strcmp(request, "GET /gameserver") == 0)
        return json_pack("{sO}", "status", mock->status);
    if (!*text && strcmp(request, "GET " LIST) == 0) return json_incref(list);
    if (!*text && strcmp(request, "GET " COUNTER) == 0) return json_incref(counter_of(mock));
    json_t *body = json_loads(text, 0, NULL);
    const bool changed = is_json && body && change(mock, request, body, list);
    json_decref(body);
    return changed ? json_object() : NULL;
}

static void respond(MockSidecar *mock, const char *request, const char *body, bool is_json) {
    const json_int_t count = json_integer_value(json_object_get(mock->counts, request));
    json_object_set_new(mock->counts, request, json_integer(count + 1));
    if (mock->mood == MOCK_HANGS) return;
    const bool is_capacity = strstr(body, "\"capacity\"") != NULL;
    const bool refuses =
        mock->mood == MOCK_REFUSES || (is_capacity && mock->mood == MOCK_REFUSES_CAPACITY);
    const bool ignores = is_capacity && mock->mood == MOCK_IGNORES_CAPACITY;
    json_t *reply = refuses ? NULL : ignores ? json_object() : answer(mock, request, body, is_json);
    if (!reply && !refuses) mock->fault = path_format("%s %s", request, body);
    char *text = json_dumps(reply, 0);
    const char *content = text ? text : "{\"code\":14,\"message\":\"not now\"}";
    const Path response = path_format("HTTP/1.1 %s\r\nContent-Length: %zu\r\n\r\n%s",
                                      text ? "200 OK" : "503 No", strlen(content), content);
    send(mock->connection, response.text, strlen(response.text), MSG_NOSIGNAL);
    free(text);
    json_decref(reply);
}

static bool serve_request(MockSidecar *mock, FILE *stream) {
    char request[256], line[256], body[BODY_SIZE] = "";
    char *version = fgets(request, sizeof request, stream) ? strstr(request, " HTTP/1.1") : NULL;
    if (!version) return false;
    *version = '\0';
    size_t size = 0;
    bool is_json = false;
    while (fgets(line, sizeof line, stream) && strcmp(line, "\r\n") != 0) {
        if (strstr(line, "Content-Length:") == line) size = (size_t)number(strchr(line, ' '));
        if (strcmp(line, "Content-Type: application/json\r\n") == 0) is_json = true;
    }
    if (size >= BODY_SIZE || fread(body, 1, size, stream) != size) return false;
    pthread_mutex_lock(&mock->lock);
    respond(mock, request, body, is_json);
    pthread_mutex_unlock(&mock->lock);
    return true;
}

static void set_connection(MockSidecar *mock, int connection) {
    pthread_mutex_lock(&mock->lock);
    mock->connection = connection;
    pthread_mutex_unlock(&mock->lock);
}

static void *serve(void *argument) {
    MockSidecar *mock = argument;
    for (int connection; (connection = accept4(mock->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        FILE *stream = fdopen(connection, "r");
        set_connection(mock, connection);
        while (serve_request(mock, stream)) {
        }
        set_connection(mock, -1);
        fclose(stream);
    }
    return NULL;
}

MockSidecar *mock_sidecar_create(void) {
    MockSidecar *mock = NEW(MockSidecar, 1);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    mock->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(mock->listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(mock->listener, (struct sockaddr *)&address, &size), 0);
    setenv("AGONES_SDK_HTTP_PORT", path_format("%u", ntohs(address.sin_port)).text, 1);
    pthread_mutex_init(&mock->lock, NULL);
    mock->connection = -1;
    mock->counts = json_object();
    return mock;
}

void mock_sidecar_destroy(MockSidecar *mock) {
    shutdown(mock->listener, SHUT_RDWR);
    if (mock->status) pthread_join(mock->thread, NULL);
    close(mock->listener);
    const Path fault = mock->fault;
    json_decref(mock->status);
    json_decref(mock->counts);
    pthread_mutex_destroy(&mock->lock);
    memory_free(mock);
    assert_string_equal(fault.text, "");
}

void mock_sidecar_start(MockSidecar *mock, const char *status) {
    json_t *fresh = parse_status(status);
    pthread_mutex_lock(&mock->lock);
    json_t *old = mock->status;
    mock->status = fresh;
    if (mock->connection >= 0) shutdown(mock->connection, SHUT_RDWR);
    pthread_mutex_unlock(&mock->lock);
    if (!old) {
        assert_int_equal(listen(mock->listener, 8), 0);
        mock->thread = thread_start(serve, mock);
    }
    json_decref(old);
}

void mock_sidecar_set_mood(MockSidecar *mock, MockMood mood) {
    pthread_mutex_lock(&mock->lock);
    mock->mood = mood;
    pthread_mutex_unlock(&mock->lock);
}

bool mock_sidecar_allocate(MockSidecar *mock) {
    pthread_mutex_lock(&mock->lock);
    const bool allocated = allocate(mock);
    pthread_mutex_unlock(&mock->lock);
    return allocated;
}

void mock_sidecar_allocate_during_change(MockSidecar *mock) {
    pthread_mutex_lock(&mock->lock);
    mock->allocates_during_change = true;
    pthread_mutex_unlock(&mock->lock);
}

size_t mock_sidecar_count(MockSidecar *mock, const char *request) {
    pthread_mutex_lock(&mock->lock);
    const json_int_t count = json_integer_value(json_object_get(mock->counts, request));
    pthread_mutex_unlock(&mock->lock);
    return (size_t)count;
}

void mock_sidecar_await_more(MockSidecar *mock, const char *request, size_t more) {
    const size_t wanted = mock_sidecar_count(mock, request) + more;
    for (int polls = 0; mock_sidecar_count(mock, request) < wanted; polls++) {
        if (polls == POLLS_MAX) fail_msg("no %s came", request);
        usleep(POLL_US);
    }
}

void mock_sidecar_await_status(MockSidecar *mock, const char *status) {
    json_t *wanted = parse_status(status);
    for (int polls = 0;; polls++) {
        char actual[BODY_SIZE] = "";
        pthread_mutex_lock(&mock->lock);
        const bool reached = json_equal(mock->status, wanted);
        json_dumpb(mock->status, actual, sizeof actual - 1, 0);
        pthread_mutex_unlock(&mock->lock);
        if (reached) break;
        if (polls == POLLS_MAX) fail_msg("the status is %s, not %s", actual, status);
        usleep(POLL_US);
    }
    json_decref(wanted);
}
