#include "shared/stats/freeze_detector.h"

#include "shared/base/util.h"

void freeze_detector_init(FreezeDetector *detector) {
    *detector = (FreezeDetector){.lock = MUTEX_INITIALIZER, .beat_us = NEVER_US};
}

static void note_gap(FreezeDetector *detector, int64_t now_us) {
    const int64_t missed_beat_us = detector->beat_us + HEARTBEAT_PERIOD_MAX_US;
    if (now_us - missed_beat_us < FREEZE_MIN_US) return;
    detector->last = (FrozenSpan){missed_beat_us, now_us};
    detector->beat_us = now_us;
}

void freeze_detector_beat(FreezeDetector *detector, int64_t now_us) {
    mutex_lock(&detector->lock);
    note_gap(detector, now_us);
    detector->beat_us = now_us;
    mutex_unlock(&detector->lock);
}

void freeze_detector_stop(FreezeDetector *detector) {
    mutex_lock(&detector->lock);
    detector->beat_us = NEVER_US;
    mutex_unlock(&detector->lock);
}

bool freeze_detector_find(FreezeDetector *detector, int64_t since_us, int64_t now_us,
                          FrozenSpan *out) {
    if (now_us - since_us < FREEZE_MIN_US) return false;
    mutex_lock(&detector->lock);
    note_gap(detector, now_us); // The caller may have woken before the heartbeat's thread.
    *out =
        (FrozenSpan){MAX(detector->last.began_us, since_us), MIN(detector->last.ended_us, now_us)};
    mutex_unlock(&detector->lock);
    return out->ended_us - out->began_us >= FREEZE_MIN_US;
}
