// What the view is told of a replay.
#pragma once

#include "shared/record/recording.h"

#define REPLAY_SPEED_MAX 1000.0

typedef struct {
    bool shown;     // If not, the rest is zeros.
    bool is_rewind; // Of a match that goes on meanwhile.
    bool paused;
    double speed; // Times real time. Negative runs backwards.
    uint32_t position;
    RecordingIndex index; // Its lists last only while the frame is drawn.
    bool free_camera;
    float camera_x_px, camera_y_px;
} ReplayView;
