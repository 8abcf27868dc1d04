#include "protocol/session.h"

#include <assert.h>
#include <string.h>

#include "shared/base/version.h"

enum { LAST_MESSAGE_COPIES = 6 };

void session_open(Session *session, Transport *transport, LinkId link, End end) {
    *session = (Session){.transport = transport, .link = link};
    encryption_begin(&session->encryption, end);
}

Session session_accept(Transport *transport, LinkId link) {
    return (Session){.transport = transport, .link = link, .encryption.end = END_SERVER};
}

void session_close(Session *session) {
    if (session->link != NO_LINK) session->transport->close(session->transport, session->link);
    *session = (Session){0};
}

Message session_hello(const Session *session) {
    return (Message){.kind = MESSAGE_HELLO,
                     .hello = {PROTOCOL_VERSION, RULES_FINGERPRINT,
                               session->encryption.exchange_keys[END_CLIENT]}};
}

static bool caller_is_unproven(const Session *session) {
    return session->encryption.end == END_SERVER && session->encryption.next_counter == 0;
}

static void send_packet(Session *session, const uint8_t *packet, size_t size) {
    if (caller_is_unproven(session)) {
        if (size > session->unproven_credit_bytes) return;
        session->unproven_credit_bytes -= (uint32_t)size;
    }
    session->transport->send(session->transport, session->link, packet, size);
}

void session_send(Session *session, Message *message) {
    if (session->link == NO_LINK) return;
    uint8_t clear[1 + PACKET_SIZE_MAX - ENCRYPTION_OVERHEAD], encrypted[PACKET_SIZE_MAX];
    Wire wire = wire_writer(clear + 1, sizeof clear - 1);
    const bool written = message_wire(&wire, message);
    assert(written);
    (void)written;

    if (session->encryption.agreed && message->kind != MESSAGE_CHALLENGE) {
        const size_t size =
            encryption_encrypt(&session->encryption, clear + 1, wire_size(&wire), encrypted);
        send_packet(session, encrypted, size);
    } else {
        assert(message_is_clear(message->kind));
        clear[0] = CLEARTEXT_MARK;
        send_packet(session, clear, 1 + wire_size(&wire));
    }
}

void session_send_last(Session *session, Message *message) {
    for (int copy = 0; copy < LAST_MESSAGE_COPIES && session->link != NO_LINK; copy++) {
        session_send(session, message);
        session->transport->flush(session->transport);
    }
}

static ReadResult read_clear(const Session *session, const NetEvent *event, Message *message) {
    Wire wire = wire_reader(event->data + 1, event->size - 1u);
    const bool valid = message_wire(&wire, message) && message_is_clear(message->kind);
    if (!session->encryption.agreed) return valid ? READ_MESSAGE : READ_MALFORMED;
    // The client repeats Hello if the Challenge was lost.
    const bool awaited = caller_is_unproven(session) && message->kind == MESSAGE_HELLO;
    return valid && awaited ? READ_MESSAGE : READ_IGNORED;
}

ReadResult session_read(Session *session, NetEvent *event, Message *message) {
    memset(message, 0, sizeof *message);
    message->input_schema = session->input_schema;
    if (caller_is_unproven(session)) session->unproven_credit_bytes += event->size;
    if (event->size > 0 && event->data[0] == CLEARTEXT_MARK)
        return read_clear(session, event, message);
    if (!session->encryption.agreed)
        return session->encryption.end == END_SERVER ? READ_MALFORMED : READ_BROKEN;

    uint8_t plain[PACKET_SIZE_MAX];
    const DecryptResult result =
        encryption_decrypt(&session->encryption, event->data, event->size, plain);
    if (result != DECRYPT_OK) return result == DECRYPT_REPEATED ? READ_IGNORED : READ_BROKEN;
    event->size -= ENCRYPTION_OVERHEAD;
    Wire wire = wire_reader(memcpy(event->data, plain, event->size), event->size);
    return message_wire(&wire, message) ? READ_MESSAGE : READ_MALFORMED;
}

uint8_t session_repeats_needed(const Session *session) {
    // The next run of losses may be longer than any so far, especially on a new connection.
    const bool young = session->encryption.next_counter < REPLAY_WINDOW / 2;
    const int repeats = (young ? 3 : 2) * encryption_loss(&session->encryption).longest_run;
    return (uint8_t)CLAMP(repeats, young ? session->inherited_repeats : 0, REPEATS_MAX);
}
