#include "protocol/event_queue.h"

#include <assert.h>
#include <string.h>

#include "shared/base/util.h"

EventQueue event_queue_create(size_t capacity_bytes) {
    assert(capacity_bytes >= sizeof(NetEvent));
    return (EventQueue){.ring = bytes_alloc(capacity_bytes)};
}

void event_queue_destroy(EventQueue *queue) { bytes_free(&queue->ring); }

static void take(EventQueue *queue, void *out, size_t size) {
    const size_t before_wrap = MIN(size, queue->ring.size - queue->head);
    memcpy(mempcpy(out, queue->ring.data + queue->head, before_wrap), queue->ring.data,
           size - before_wrap);
    queue->used -= size;
    // Starting over when empty keeps most of the ring untouched, and so out of memory.
    queue->head = queue->used == 0 ? 0 : (queue->head + size) % queue->ring.size;
}

bool event_queue_pop(EventQueue *queue, NetEvent *event) {
    if (queue->used == 0) return false;
    take(queue, event, offsetof(NetEvent, data));
    take(queue, event->data, event->size);
    return true;
}

void event_queue_push(EventQueue *queue, const NetEvent *event) {
    const size_t size = net_event_size(event);
    NetEvent dropped;
    while (queue->ring.size - queue->used < size)
        event_queue_pop(queue, &dropped);
    const size_t tail = (queue->head + queue->used) % queue->ring.size;
    const size_t before_wrap = MIN(size, queue->ring.size - tail);
    memcpy(queue->ring.data + tail, event, before_wrap);
    memcpy(queue->ring.data, (const uint8_t *)event + before_wrap, size - before_wrap);
    queue->used += size;
}
