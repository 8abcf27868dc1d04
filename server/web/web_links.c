#include "server/web/web_links.h"

#include "protocol/event_queue.h"
#include "shared/system/socket.h"
#include "shared/system/thread.h"

// A full queue drops packets, as a network would, and the layers above ask for them again.
enum { INBOX_SIZE = 64 << 10, OUTBOX_SIZE = 256 << 10 };

typedef struct {
    LinkId id;      // NO_LINK once the game has closed it, or has been told that it is closed.
    bool connected; // Its socket is open.
    EventQueue inbox, outbox;
} Link;

struct WebLinks {
    Transport base;
    Clock *clock;
    void (*notify)(void *context);
    void *context;
    int wakeup;
    uint16_t count;
    bool unflushed; // Only the game's thread uses this.

    Mutex lock; // Guards all that follows.
    Link *items;
    uint32_t accepted_count;
    uint16_t next_slot; // Links take turns, so that a busy one cannot starve the rest.
    bool signalled;
};

static Link *lock_slot(WebLinks *links, uint16_t slot) {
    mutex_lock(&links->lock);
    return &links->items[slot];
}

static void wake_game(WebLinks *links) {
    if (!links->signalled) wakeup_signal(links->wakeup);
    links->signalled = true;
}

static void free_if_unused(Link *link) {
    if (link->id != NO_LINK || link->connected) return;
    event_queue_destroy(&link->inbox);
    event_queue_destroy(&link->outbox);
    *link = (Link){0};
}

// The game's thread

static void close_link(Transport *transport, LinkId id) {
    WebLinks *links = (WebLinks *)transport;
    Link *link = lock_slot(links, link_slot(id));
    if (link->id == id) link->id = NO_LINK;
    free_if_unused(link);
    mutex_unlock(&links->lock);
    links->unflushed = true;
}

static void send_packet(Transport *transport, LinkId id, const uint8_t *data, size_t size) {
    WebLinks *links = (WebLinks *)transport;
    NetEvent packet = {.kind = NET_PACKET, .size = (uint16_t)size};
    memcpy(packet.data, data, size);
    Link *link = lock_slot(links, link_slot(id));
    if (link->id == id && link->connected) event_queue_push(&link->outbox, &packet);
    mutex_unlock(&links->lock);
    links->unflushed = true;
}

static void flush(Transport *transport) {
    WebLinks *links = (WebLinks *)transport;
    if (links->unflushed) links->notify(links->context);
    links->unflushed = false;
}

static bool next_event(Link *link, NetEvent *event) {
    if (link->id == NO_LINK) return false;
    if (event_queue_pop(&link->inbox, event)) return true;
    if (link->connected) return false;
    *event = (NetEvent){.kind = NET_CLOSED, .link = link->id};
    link->id = NO_LINK;
    free_if_unused(link);
    return true;
}

static bool receive(Transport *transport, NetEvent *event) {
    WebLinks *links = (WebLinks *)transport;
    bool found = false;
    mutex_lock(&links->lock);
    for (uint16_t tried = 0; links->signalled && !found && tried < links->count; tried++) {
        found = next_event(&links->items[links->next_slot], event);
        links->next_slot = (uint16_t)((links->next_slot + 1) % links->count);
    }
    if (!found && links->signalled) wakeup_clear(links->wakeup);
    links->signalled = found;
    mutex_unlock(&links->lock);
    return found;
}

WebLinks *web_links_create(Clock *clock, uint16_t count, void (*notify)(void *), void *context) {
    const int wakeup = wakeup_create();
    if (wakeup < 0) return NULL;
    WebLinks *links = NEW(WebLinks, 1);
    *links = (WebLinks){
        .base = {.close = close_link, .send = send_packet, .flush = flush, .receive = receive},
        .clock = clock,
        .notify = notify,
        .context = context,
        .wakeup = wakeup,
        .count = count,
        .lock = MUTEX_INITIALIZER,
        .items = NEW(Link, count)};
    return links;
}

void web_links_destroy(WebLinks *links) {
    if (!links) return;
    for (Link *link = links->items; link < links->items + links->count; link++) {
        event_queue_destroy(&link->inbox);
        event_queue_destroy(&link->outbox);
    }
    descriptor_close(links->wakeup);
    memory_free(links->items);
    memory_free(links);
}

Transport *web_links_transport(WebLinks *links) { return &links->base; }
int web_links_descriptor(const WebLinks *links) { return links->wakeup; }

// The web server's thread

// A full inbox drops the newest packet, because its oldest event may be NET_CONNECTED.
static void deliver(WebLinks *links, Link *link, NetEvent *event) {
    event->link = link->id;
    event->time_us = clock_now_us(links->clock);
    if (link->inbox.used + net_event_size(event) <= INBOX_SIZE)
        event_queue_push(&link->inbox, event);
    wake_game(links);
}

bool web_links_open(WebLinks *links, Address caller, uint16_t *slot) {
    Link *link = lock_slot(links, 0);
    for (*slot = 0; *slot < links->count && (link->id != NO_LINK || link->connected); ++*slot)
        link++;
    if (*slot < links->count) {
        *link = (Link){link_id(*slot, links->accepted_count++), true,
                       event_queue_create(INBOX_SIZE), event_queue_create(OUTBOX_SIZE)};
        NetEvent event = {.kind = NET_CONNECTED, .size = sizeof caller};
        memcpy(event.data, &caller, sizeof caller);
        deliver(links, link, &event);
    }
    mutex_unlock(&links->lock);
    return *slot < links->count;
}

void web_links_release(WebLinks *links, uint16_t slot) {
    Link *link = lock_slot(links, slot);
    link->connected = false;
    free_if_unused(link);
    wake_game(links);
    mutex_unlock(&links->lock);
}

void web_links_put(WebLinks *links, uint16_t slot, NetEvent *packet) {
    packet->kind = NET_PACKET;
    deliver(links, lock_slot(links, slot), packet);
    mutex_unlock(&links->lock);
}

bool web_links_take(WebLinks *links, uint16_t slot, NetEvent *packet) {
    const bool taken = event_queue_pop(&lock_slot(links, slot)->outbox, packet);
    mutex_unlock(&links->lock);
    return taken;
}

WebLinkState web_links_state(WebLinks *links, uint16_t slot) {
    const Link *link = lock_slot(links, slot);
    const WebLinkState state = {link->outbox.used > 0, link->id == NO_LINK};
    mutex_unlock(&links->lock);
    return state;
}
