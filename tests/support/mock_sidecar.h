// Stands in for Agones' sidecar on 127.0.0.1, and fails the test on a request that the real one
// would refuse or that its REST reference does not have.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct MockSidecar MockSidecar;

typedef enum {
    MOCK_ANSWERS,
    MOCK_REFUSES,
    MOCK_HANGS,
    MOCK_REFUSES_CAPACITY, // Answers all but a change of capacity.
    MOCK_IGNORES_CAPACITY, // Accepts a change of capacity, and does not make it.
} MockMood;

// Takes a free port and puts it in AGONES_SDK_HTTP_PORT, but refuses connections until it listens.
MockSidecar *mock_sidecar_create(void);
void mock_sidecar_destroy(MockSidecar *mock);
// `status` is the GameServer's, as JSON with single quotes. Again, it is a restart.
void mock_sidecar_start(MockSidecar *mock, const char *status);
void mock_sidecar_set_mood(MockSidecar *mock, MockMood mood);
// As packaging/deploy/allocation.yaml: takes one seat of the counter. False if it has none free.
bool mock_sidecar_allocate(MockSidecar *mock);
// Makes one such allocation just before the next change of the count is applied.
void mock_sidecar_allocate_during_change(MockSidecar *mock);

// A request is a method and a path: "POST /ready". They count whether or not they were answered.
size_t mock_sidecar_count(MockSidecar *mock, const char *request);
void mock_sidecar_await_more(MockSidecar *mock, const char *request, size_t more);
void mock_sidecar_await_status(MockSidecar *mock, const char *status);
