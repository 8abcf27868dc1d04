// Events are how a step reports what deserves a sound or an effect. They are no part of the state,
// so a catch-up can mute them, and a rollback never plays one twice.
#pragma once

#include "shared/geometry/fixed.h"

enum { EVENT_KINDS_MAX = 32 };

// One kind of event. A game lists its own.
typedef struct {
    const char *name; // NULL ends the list.
    // When a player causes it, their own client plays it from the prediction, a round trip early.
    // Leave it off for what must never be taken back, such as a point scored.
    bool predicted;
    bool important; // It is kept even when lesser events have filled the list.
} EventType;

typedef struct {
    uint8_t kind; // An index into the game's event types.
    Vec place;
    uint16_t actor, target; // The seats that caused and suffered it, or NO_SEAT.
    // The game may use these as it likes.
    uint16_t angle, object;
    uint8_t detail;
} Event;

enum { EVENTS_MAX = 1024, IMPORTANT_EVENTS_MAX = 3072 };

typedef struct {
    uint16_t count;
    Event items[EVENTS_MAX + IMPORTANT_EVENTS_MAX];
} Events;
