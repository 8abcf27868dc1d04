// Messages over one link: in clear until the keys are agreed, sealed from then on.
#pragma once

#include "protocol/message.h"
#include "protocol/seal.h"
#include "protocol/transport.h"

typedef struct {
    Transport *transport;
    LinkId link; // NO_LINK when closed.
    Seal seal;
    uint32_t unproven_credit_bytes; // See channel_send().
    uint16_t transfer_count;
    uint8_t inherited_repeats; // From the link that this one replaces, until it has its own record.
} Channel;

void channel_open(Channel *channel, Transport *transport, LinkId link, End end);
// A server's end, with no keys yet: seal_begin() costs too much to give to whoever connects.
Channel channel_accept(Transport *transport, LinkId link);
void channel_close(Channel *channel);
Message channel_hello(const Channel *channel);
// ENet's handshake can be made blind, from a forged address. So until a sealed packet shows that
// the caller hears us, a server sends it no more bytes than it has sent, and amplifies nothing.
void channel_send(Channel *channel, Message *message);
// For a last word that nobody will answer: several copies, each in its own datagram.
void channel_send_farewell(Channel *channel, Message *message);

typedef enum {
    READ_MESSAGE,
    READ_IGNORED,   // A repeat, or something in clear that anyone could have sent.
    READ_BROKEN,    // Damaged or forged on the way, which is not the other end's fault.
    READ_MALFORMED, // The other end sent nonsense.
} ReadResult;

// Unseals the event's bytes in place. The message may point into them.
ReadResult channel_read(Channel *channel, NetEvent *event, Message *message);

// How many repeats the other end should send to ride out the losses seen lately.
uint8_t channel_repeats_needed(const Channel *channel);
