// `rewind`: a live match's last moments, for the viewer to play. They are simulated again from
// copies of the client's keyframes and tick inputs, so the match may go on meanwhile.
#pragma once

#include "client/world/replica.h"
#include "shared/record/recording.h"

typedef struct Rewind Rewind;

// `argument` is a time, or "catch-up". A rewind reaches back as far as the tick log and the present
// map do, and leaves out the ticks that a snapshot skipped. It starts at position 0.
Rewind *rewind_create(const Replica *replica, const char *argument, Error *error);
void rewind_destroy(Rewind *rewind); // It may be NULL.

RecordingIndex rewind_index(const Rewind *rewind);
// Adds the events of the ticks that it simulates to `events`, which may be NULL.
void rewind_seek(Rewind *rewind, uint32_t position, Events *events);
const World *rewind_world(const Rewind *rewind);
