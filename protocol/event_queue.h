// A bounded queue of network events. When it is full the oldest are dropped, since the newest tell
// the server's present tick and the rest can be requested again.
#pragma once

#include "protocol/transport.h"
#include "shared/base/memory.h"

// What a stalled client's queue holds: about ten minutes of a 64-player match.
enum { STALL_QUEUE_SIZE = 4 << 20 };

typedef struct {
    Bytes ring;
    size_t head, used;
} EventQueue;

EventQueue event_queue_create(size_t capacity_bytes);
void event_queue_destroy(EventQueue *queue);
void event_queue_push(EventQueue *queue, const NetEvent *event);
bool event_queue_pop(EventQueue *queue, NetEvent *event);
