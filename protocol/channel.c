#include "protocol/channel.h"

#include <assert.h>
#include <string.h>

#include "shared/base/version.h"

enum { FAREWELL_COPIES = 6 };

void channel_open(Channel *channel, Transport *transport, LinkId link, End end) {
    *channel = (Channel){.transport = transport, .link = link};
    seal_begin(&channel->seal, end);
}

Channel channel_accept(Transport *transport, LinkId link) {
    return (Channel){.transport = transport, .link = link, .seal.end = END_SERVER};
}

void channel_close(Channel *channel) {
    if (channel->link != NO_LINK) channel->transport->close(channel->transport, channel->link);
    *channel = (Channel){0};
}

Message channel_hello(const Channel *channel) {
    return (Message){
        .kind = MESSAGE_HELLO,
        .hello = {PROTOCOL_VERSION, RULES_FINGERPRINT, channel->seal.exchange_keys[END_CLIENT]}};
}

static bool caller_is_unproven(const Channel *channel) {
    return channel->seal.end == END_SERVER && channel->seal.next_counter == 0;
}

static void send_packet(Channel *channel, const uint8_t *packet, size_t size) {
    if (caller_is_unproven(channel)) {
        if (size > channel->unproven_credit_bytes) return;
        channel->unproven_credit_bytes -= (uint32_t)size;
    }
    channel->transport->send(channel->transport, channel->link, packet, size);
}

void channel_send(Channel *channel, Message *message) {
    if (channel->link == NO_LINK) return;
    uint8_t clear[1 + PACKET_SIZE_MAX - SEAL_OVERHEAD], sealed[PACKET_SIZE_MAX];
    Wire wire = wire_writer(clear + 1, sizeof clear - 1);
    const bool written = message_wire(&wire, message);
    assert(written);
    (void)written;

    if (channel->seal.agreed && message->kind != MESSAGE_CHALLENGE) {
        const size_t size = seal_close(&channel->seal, clear + 1, wire_size(&wire), sealed);
        send_packet(channel, sealed, size);
    } else {
        assert(message_is_clear(message->kind));
        clear[0] = UNSEALED_MARK;
        send_packet(channel, clear, 1 + wire_size(&wire));
    }
}

void channel_send_farewell(Channel *channel, Message *message) {
    for (int copy = 0; copy < FAREWELL_COPIES && channel->link != NO_LINK; copy++) {
        channel_send(channel, message);
        channel->transport->flush(channel->transport);
    }
}

static ReadResult read_clear(const Channel *channel, const NetEvent *event, Message *message) {
    Wire wire = wire_reader(event->data + 1, event->size - 1u);
    const bool valid = message_wire(&wire, message) && message_is_clear(message->kind);
    if (!channel->seal.agreed) return valid ? READ_MESSAGE : READ_MALFORMED;
    // Hello comes again when Challenge was lost.
    const bool awaited = caller_is_unproven(channel) && message->kind == MESSAGE_HELLO;
    return valid && awaited ? READ_MESSAGE : READ_IGNORED;
}

ReadResult channel_read(Channel *channel, NetEvent *event, Message *message) {
    memset(message, 0, sizeof *message);
    if (caller_is_unproven(channel)) channel->unproven_credit_bytes += event->size;
    if (event->size > 0 && event->data[0] == UNSEALED_MARK)
        return read_clear(channel, event, message);
    if (!channel->seal.agreed)
        return channel->seal.end == END_SERVER ? READ_MALFORMED : READ_BROKEN;

    uint8_t plain[PACKET_SIZE_MAX];
    const SealResult result = seal_open(&channel->seal, event->data, event->size, plain);
    if (result != SEAL_OPENED) return result == SEAL_REPEATED ? READ_IGNORED : READ_BROKEN;
    event->size -= SEAL_OVERHEAD;
    Wire wire = wire_reader(memcpy(event->data, plain, event->size), event->size);
    return message_wire(&wire, message) ? READ_MESSAGE : READ_MALFORMED;
}

uint8_t channel_repeats_needed(const Channel *channel) {
    // The next run may well be longer than the longest so far, the more so the shorter the record.
    const bool young = channel->seal.next_counter < REPLAY_WINDOW / 2;
    const int repeats = (young ? 3 : 2) * seal_loss(&channel->seal).longest_run;
    return (uint8_t)CLAMP(repeats, young ? channel->inherited_repeats : 0, REPEATS_MAX);
}
