#include "web/socket_transport.h"

#include "protocol/event_queue.h"
#include "web/browser.h"

// A hidden tab gets no frames, but its messages keep coming. They pile up in this queue, as they do
// in the native client's network thread.
enum { QUEUE_SIZE = 4 << 20 };

static struct {
    Transport base;
    Clock *clock;
    EventQueue queue;
} sockets;

void web_receive(int kind, uint32_t link, const uint8_t *data, size_t size) {
    if (size > PACKET_SIZE_MAX) return;
    NetEvent event = {.time_us = clock_now_us(sockets.clock),
                      .kind = (NetEventKind)kind,
                      .link = link,
                      .size = (uint16_t)size};
    memcpy(event.data, data, size);
    event_queue_push(&sockets.queue, &event);
}

static void connect_link(Transport *transport, LinkId link, Address address) {
    (void)transport, (void)address;
    browser_dial(link);
}

static void close_link(Transport *transport, LinkId link) {
    (void)transport;
    browser_close(link);
}

static void send_packet(Transport *transport, LinkId link, const uint8_t *data, size_t size) {
    (void)transport;
    browser_send(link, data, size);
}

static void flush(Transport *transport) { (void)transport; } // The browser sends at once.

static bool receive(Transport *transport, NetEvent *event) {
    (void)transport;
    return event_queue_pop(&sockets.queue, event);
}

Transport *socket_transport_open(Clock *clock) {
    sockets.base = (Transport){.connect = connect_link,
                               .close = close_link,
                               .send = send_packet,
                               .flush = flush,
                               .receive = receive};
    sockets.clock = clock;
    sockets.queue = event_queue_create(QUEUE_SIZE);
    return &sockets.base;
}
