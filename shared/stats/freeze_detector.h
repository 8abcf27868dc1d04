// Detects a freeze: a time in which no thread of the process ran, as under SIGSTOP, a debugger or a
// suspend. A second thread gives a regular heartbeat. Slow work on the main thread leaves no gap in
// that heartbeat, and a freeze does.
#pragma once

#include <stdbool.h>

#include "shared/system/clock.h"
#include "shared/system/thread.h"

#define HEARTBEAT_PERIOD_MAX_US (20 * MILLISECOND_US)
#define FREEZE_MIN_US (200 * MILLISECOND_US) // A shorter gap may be only a busy machine.

typedef struct {
    int64_t began_us, ended_us;
} FrozenSpan;

typedef struct {
    Mutex lock;
    int64_t beat_us; // NEVER_US while there is no heartbeat, and then nothing is detected.
    FrozenSpan last;
} FreezeDetector;

void freeze_detector_init(FreezeDetector *detector);
void freeze_detector_beat(FreezeDetector *detector, int64_t now_us);
void freeze_detector_stop(FreezeDetector *detector); // The heartbeat ends.
// Finds the part of the last freeze that lies after `since_us`. False if it is under FREEZE_MIN_US.
bool freeze_detector_find(FreezeDetector *detector, int64_t since_us, int64_t now_us,
                          FrozenSpan *out);
