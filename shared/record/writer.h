// Turns ticks into the bytes of a recording. It has no file and no thread: see recorder.h.
#pragma once

#include "shared/record/format.h"
#include "shared/record/tick_record.h"

typedef struct RecordingWriter RecordingWriter;

// It appends whole chunks to `out`, which the caller may empty at any time. A recording that is
// made without its levels can be opened only by recording_open_in_memory().
RecordingWriter *writer_create(Buffer *out, bool with_levels);
void writer_destroy(RecordingWriter *writer); // It does not flush.

// Before the first tick, and after each change of map. It takes `tables`.
void writer_begin_level(RecordingWriter *writer, const Game *game, const Level *level,
                        RecordTable *tables);
unsigned marks_of_tick(const World *world, const TickInput *tick_input, const Events *events);
// `raw` is from tick_record_save(), and `marks` has a bit for each MarkKind.
void writer_add_tick(RecordingWriter *writer, Cursor *raw, unsigned marks);
void writer_add_chat(RecordingWriter *writer, const RecordedChat *chat); // It sets the position.
void writer_flush(RecordingWriter *writer);                              // Ends the block early.
