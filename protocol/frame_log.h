// The last couple of minutes of frames, as bytes: the server's history, and a client's backlog.
// Frames and their parts may come in any order. The oldest make way for the newest.
#pragma once

#include "protocol/message.h"
#include "shared/base/memory.h"

enum { FRAME_LOG_TICKS = 8192 };

typedef struct FrameLog FrameLog;

typedef struct {
    const uint8_t *data; // NULL if the frame is not there, or not whole. Good until the next put.
    uint16_t size;
} FrameBytes;

FrameLog *frame_log_create(uint16_t players_max);
void frame_log_destroy(FrameLog *log);

void frame_log_put(FrameLog *log, uint32_t tick, FrameBytes frame);
void frame_log_put_part(FrameLog *log, const FramePart *part);
FrameBytes frame_log_get(const FrameLog *log, uint32_t tick);
FramePart frame_part(uint32_t tick, FrameBytes frame, uint32_t index);

// A run of frames as one bulk object. Packing fails if any is gone, or past `size_max`.
bool frame_log_pack(const FrameLog *log, uint32_t first_tick, uint32_t last_tick, size_t size_max,
                    Bytes *packed);
bool frame_log_unpack(FrameLog *log, uint32_t first_tick, Bytes packed);
