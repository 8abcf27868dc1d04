// Records a match to a file. The tick thread only copies each world into a queue. A thread of the
// recorder's own encodes and writes, so a slow or full disk never holds up the match.
#pragma once

#include "shared/log/log.h"
#include "shared/sim/world.h"

typedef struct Recorder Recorder;

// It refuses a file that exists, and makes the folders on the way.
Recorder *recorder_open(const char *path, Error *error);
void recorder_finish(Recorder *recorder); // No more will be added. It does not wait.
// Waits until all is written. Fails if a write did, or if it has no tick. `recorder` may be NULL,
// here and below.
bool recorder_close(Recorder *recorder, Error *error);

// As tick_record_save(). If the queue is full, the tick is left out and the recording skips it.
void recorder_add_tick(Recorder *recorder, const World *world, const TickInput *tick_input,
                       const Events *events);
bool recorder_is_behind(Recorder *recorder);  // For a caller that can afford to wait for it.
void recorder_mark_stall(Recorder *recorder); // On the next tick that is added.
void recorder_add_chat(Recorder *recorder, uint16_t seat, const char *name, const char *text);

// A program's recorder, with its `record` command. All zeros is not recording.
typedef struct {
    Recorder *current;  // NULL unless it is recording.
    Recorder *stopping; // Its thread is writing what was still queued.
} RecorderSlot;

// `world` is the first to record, or NULL if there is none yet.
bool recorder_slot_start(RecorderSlot *slot, const char *path, const World *world, const Log *log,
                         Error *error);
// `record FILE` or `record stop`.
bool recorder_slot_run(RecorderSlot *slot, const char *argument, const World *world, const Log *log,
                       Error *error);
// Once a pass: reports a recording that has failed, or has been written to its end.
void recorder_slot_poll(RecorderSlot *slot, const Log *log);
void recorder_slot_close(RecorderSlot *slot, const Log *log); // It waits, so it is for the exit.
