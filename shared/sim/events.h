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
    // It is kept even when lesser events have filled the list, and is marked on a replay's bar.
    bool important;
} EventType;

typedef struct {
    uint8_t kind; // An index into the game's event types.
    Vec place;
    uint16_t actor, target; // The seats that caused and suffered it, or NO_SEAT.
    // The game may use these as it likes. In a recording they may hold anything, and either seat
    // may be NO_SEAT, so a view must check them before it uses one as an index.
    uint16_t angle, object;
    uint8_t detail;
} Event;

enum { EVENTS_MAX = 1024, IMPORTANT_EVENTS_MAX = 3072 };

typedef struct {
    uint16_t count;
    Event items[EVENTS_MAX + IMPORTANT_EVENTS_MAX];
} Events;
