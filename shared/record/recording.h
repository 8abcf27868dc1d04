// Reads a recording, which may come from anyone. Opening one reads only its chunks' headers, its
// chat and its first levels. A position counts the recorded ticks from 0.
#pragma once

#include "shared/record/format.h"
#include "shared/record/tick_record.h"

typedef struct Recording Recording;

typedef struct {
    uint32_t position;
    MarkKind kind;
} RecordedMark;

typedef struct {
    uint32_t tick_count; // At least 1.
    const RecordedMark *marks;
    const RecordedChat *chat; // In order of position.
    size_t mark_count, chat_count;
} RecordingIndex;

// Leaves it at position 0. A file that is cut short opens with its whole chunks.
Recording *recording_open(const char *path, Error *error);
void recording_close(Recording *recording);

RecordingIndex recording_index(const Recording *recording);
// After a failure the recording has no world until a seek succeeds.
bool recording_seek(Recording *recording, uint32_t position, Error *error);

// These are of the position that was last sought. Fields that the recording lacks have their values
// from the start of a match, and values are brought into this build's ranges.
const World *recording_world(const Recording *recording); // It lasts until the next seek.
const ColumnSet *recording_columns(const Recording *recording);
void recording_add_events(const Recording *recording, Events *events);
