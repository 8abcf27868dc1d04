// Turns ticks into the bytes of a recording. It has no file and no thread: see recorder.h.
#pragma once

#include "shared/record/format.h"
#include "shared/record/tick_record.h"

typedef struct RecordingWriter RecordingWriter;

// It appends whole chunks to `out`, which the caller may empty at any time.
RecordingWriter *writer_create(Buffer *out);
void writer_destroy(RecordingWriter *writer); // It does not flush.

// Before the first tick, and after each change of map. It takes `tables`.
void writer_begin_level(RecordingWriter *writer, const Game *game, const Level *level,
                        RecordTable *tables);
// `raw` is from tick_record_save(), and `marks` is from marks_of_tick().
void writer_add_tick(RecordingWriter *writer, Cursor *raw, unsigned marks);
void writer_add_chat(RecordingWriter *writer, const RecordedChat *chat); // It sets the position.
void writer_flush(RecordingWriter *writer);                              // Ends the block early.
