#include "protocol/merged_transport.h"

#include "shared/base/memory.h"

enum { PART_COUNT = 2 };

typedef struct {
    Transport *transport;
    LinkId *merged_ids; // By the slot of this transport's own link.
} Part;

typedef struct {
    LinkId id, inner_id;
    Part *part;
} Link;

typedef struct {
    Transport base;
    Part parts[PART_COUNT];
    Link *links;
    uint16_t link_count;
    uint32_t accepted_count, turn;
} MergedTransport;

static Link *find_link(MergedTransport *self, LinkId id) {
    const uint16_t slot = link_slot(id);
    return id != NO_LINK && slot < self->link_count && self->links[slot].id == id
               ? &self->links[slot]
               : NULL;
}

static void close_link(Transport *transport, LinkId id) {
    Link *link = find_link((MergedTransport *)transport, id);
    if (!link) return;
    link->part->transport->close(link->part->transport, link->inner_id);
    *link = (Link){0};
}

static void send_packet(Transport *transport, LinkId id, const uint8_t *data, size_t size) {
    const Link *link = find_link((MergedTransport *)transport, id);
    if (link) link->part->transport->send(link->part->transport, link->inner_id, data, size);
}

static void flush(Transport *transport) {
    const Part *parts = ((MergedTransport *)transport)->parts;
    for (size_t i = 0; i < PART_COUNT; i++)
        parts[i].transport->flush(parts[i].transport);
}

// With no slot free, the caller's link is closed.
static void accept_link(MergedTransport *self, Part *part, LinkId inner_id) {
    LinkId *id = &part->merged_ids[link_slot(inner_id)];
    Link *stale = find_link(self, *id); // The transport has reused a slot without closing it.
    if (stale) *stale = (Link){0};
    *id = NO_LINK;
    for (uint16_t slot = 0; slot < self->link_count; slot++) {
        if (self->links[slot].id != NO_LINK) continue;
        *id = link_id(slot, self->accepted_count++);
        self->links[slot] = (Link){*id, inner_id, part};
        return;
    }
    part->transport->close(part->transport, inner_id);
}

static bool receive_from(MergedTransport *self, Part *part, NetEvent *event) {
    while (part->transport->receive(part->transport, event)) {
        if (event->kind == NET_CONNECTED) accept_link(self, part, event->link);
        Link *link = find_link(self, part->merged_ids[link_slot(event->link)]);
        if (!link || link->inner_id != event->link) continue;
        event->link = link->id;
        if (event->kind == NET_CLOSED) *link = (Link){0};
        return true;
    }
    return false;
}

// The transports take turns, so that a flood on one cannot starve the other.
static bool receive(Transport *transport, NetEvent *event) {
    MergedTransport *self = (MergedTransport *)transport;
    for (size_t i = 0; i < PART_COUNT; i++)
        if (receive_from(self, &self->parts[self->turn++ % PART_COUNT], event)) return true;
    return false;
}

static void destroy(Transport *transport) {
    MergedTransport *self = (MergedTransport *)transport;
    for (size_t i = 0; i < PART_COUNT; i++)
        memory_free(self->parts[i].merged_ids);
    memory_free(self->links);
    memory_free(self);
}

Transport *merged_transport_create(Transport *first, Transport *second, uint16_t link_count) {
    MergedTransport *self = NEW(MergedTransport, 1);
    *self = (MergedTransport){
        .base = {.close = close_link,
                 .send = send_packet,
                 .flush = flush,
                 .receive = receive,
                 .destroy = destroy},
        .parts = {{first, NEW(LinkId, link_count)}, {second, NEW(LinkId, link_count)}},
        .links = NEW(Link, link_count),
        .link_count = link_count};
    return &self->base;
}
