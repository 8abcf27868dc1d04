#include "client/lab/pane_events.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/util.h"

static const TravelStepKind STEP_KINDS[] = {
    {"download", NULL, STEP_TO_CLIENT, "Package", "a part of the next map has arrived"},
    {"game_ending", NULL, STEP_LOCAL, "Game ends", "the old match is over"},
    {"handshake", "Hello", STEP_TO_SERVER, "Hello", "a pending level opens a new connection"},
    {"handshake", "Challenge", STEP_TO_CLIENT, "Challenge", "the server proves who it is"},
    {"handshake", "Login", STEP_TO_SERVER, "Login", "the player proves who they are"},
    {"handshake", "Welcome", STEP_TO_CLIENT, "Welcome", "names the game and the map"},
    {"handshake", "Use", STEP_TO_CLIENT, "Use", "names a package that the map needs"},
    {"handshake", "Join", STEP_TO_SERVER, "Join", "the client is ready to play"},
    {"map", NULL, STEP_LOCAL, "Swap", "the world is on the new map"},
};

FILE *pane_events_open(PaneEvents *events) {
    events->stream = open_memstream(&events->text, &events->size);
    if (!events->stream) abort();
    return events->stream;
}

void pane_events_close(PaneEvents *events) {
    fclose(events->stream);
    free(events->text);
}

static bool has_text(const json_t *event, const char *key, const char *text) {
    const char *value = json_string_value(json_object_get(event, key));
    return value && strcmp(value, text) == 0;
}

static void add_step(PaneHistory *history, const TravelStepKind *kind, int64_t now_us) {
    if (history->step_count > 0 && history->steps[history->step_count - 1].kind == kind)
        history->steps[history->step_count - 1].count++;
    else if (history->step_count < TRAVEL_STEPS_MAX)
        history->steps[history->step_count++] = (TravelStep){kind, now_us, 1};
}

static void take_event(PaneHistory *history, const json_t *event, int64_t now_us) {
    for (const TravelStepKind *kind = STEP_KINDS; kind < STEP_KINDS + COUNT_OF(STEP_KINDS); kind++)
        if (has_text(event, "event", kind->event) &&
            (!kind->message || has_text(event, "message", kind->message)))
            add_step(history, kind, now_us);
    history->on_new_map |= has_text(event, "event", "map");
    if (!has_text(event, "event", "catch_up")) return;
    history->caught_up = true;
    history->behind_ticks = (uint32_t)json_integer_value(json_object_get(event, "behind_ticks"));
    history->frames_drawn = (uint32_t)json_integer_value(json_object_get(event, "frames_drawn"));
    history->seconds = json_number_value(json_object_get(event, "seconds"));
}

void pane_events_read(PaneEvents *events, int64_t now_us) {
    if (events->size == 0) return;
    for (const char *line = events->text, *last = line + events->size, *end;
         (end = memchr(line, '\n', (size_t)(last - line))); line = end + 1) {
        json_t *event = json_loadb(line, (size_t)(end - line), 0, NULL);
        take_event(&events->history, event, now_us);
        json_decref(event);
    }
    rewind(events->stream);
    fflush(events->stream); // This sets `size` back to 0.
}
