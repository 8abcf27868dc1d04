// The encrypted session: messages over one link, in clear until keys are agreed and encrypted
// after.
#pragma once

#include "protocol/encryption.h"
#include "protocol/message.h"
#include "protocol/transport.h"

typedef struct {
    Transport *transport;
    LinkId link; // NO_LINK when closed.
    Encryption encryption;
    uint32_t unproven_credit_bytes; // See session_send().
    const Field *input_schema;      // The game's, at a server's end, to read Inputs with.
    uint16_t transfer_count;
    // The previous link's repeat count, used until this link has measured its loss.
    uint8_t inherited_repeats;
} Session;

void session_open(Session *session, Transport *transport, LinkId link, End end);
// Opens a server's end with no keys, because encryption_begin() is too costly to run for every
// caller.
Session session_accept(Transport *transport, LinkId link);
void session_close(Session *session);
Message session_hello(const Session *session);
// ENet's handshake can be completed from a forged address. So until an encrypted packet proves that
// the client receives at its address, a server sends no more bytes than it has received.
void session_send(Session *session, Message *message);
// For a final message that gets no answer: sends several copies, each in its own datagram.
void session_send_last(Session *session, Message *message);

typedef enum {
    READ_MESSAGE,
    READ_IGNORED,   // A duplicate, or a cleartext packet that anyone could have sent.
    READ_BROKEN,    // Damaged or forged on the way, which is not the other end's fault.
    READ_MALFORMED, // The other end sent an invalid message.
} ReadResult;

// Decrypts the event's bytes in place. The message may point into them.
ReadResult session_read(Session *session, NetEvent *event, Message *message);

// How many repeats the other end should send to cover the recent packet loss.
uint8_t session_repeats_needed(const Session *session);
