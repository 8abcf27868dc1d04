// The travel steps and catch-ups in the event log of one of the lab's clients, kept for the window
// to show.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum { STEP_LOCAL, STEP_TO_SERVER, STEP_TO_CLIENT } StepDirection;

typedef struct {
    const char *event, *message; // As in the event log. `message` is NULL but for a handshake.
    StepDirection direction;
    const char *name, *meaning;
} TravelStepKind;

typedef struct {
    const TravelStepKind *kind;
    int64_t time_us;
    uint32_t count; // Repeats in a row share a step.
} TravelStep;

enum { TRAVEL_STEPS_MAX = 12 };

// All zeros has seen nothing.
typedef struct {
    uint8_t step_count;
    TravelStep steps[TRAVEL_STEPS_MAX];
    bool on_new_map;
    bool caught_up; // If so, the next three are of the latest catch-up.
    uint32_t behind_ticks, frames_drawn;
    double seconds;
} PaneHistory;

typedef struct {
    FILE *stream;
    char *text;
    size_t size;
    PaneHistory history;
} PaneEvents;

FILE *pane_events_open(PaneEvents *events); // For Log.events. `events` must not move afterwards.
void pane_events_close(PaneEvents *events);
void pane_events_read(PaneEvents *events, int64_t now_us); // Adds the new events to the history.
