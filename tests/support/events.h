// Reading an event log, as a user's script would.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// Adds the whole lines of `text` to the array `events`. Returns how many bytes they took.
size_t events_parse(json_t *events, const char *text, size_t size);

// A pattern is an event's name, and then fields that it must have: "player name=ann change=away".
size_t events_count(const json_t *events, const char *pattern);
const json_t *events_find(const json_t *events, const char *pattern, size_t index); // Or NULL.
const json_t *events_last(const json_t *events, const char *pattern); // Fails the test if none.

// These fail the test if the field is missing or of another type.
int64_t field_integer(const json_t *object, const char *key);
double field_real(const json_t *object, const char *key);
const char *field_text(const json_t *object, const char *key);
bool field_flag(const json_t *object, const char *key);

const json_t *status_player(const json_t *status, const char *name); // Or NULL.

typedef struct {
    size_t agreed, differed;
    int64_t last_agreed_tick, last_differed_tick;
} Agreement;
// Compares the checkpoints of the ticks that both logs have.
Agreement events_compare(const json_t *server_events, const json_t *client_events);
