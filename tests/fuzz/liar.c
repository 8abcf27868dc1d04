#include "tests/fuzz/liar.h"

void __real_session_send(Session *session, Message *message);
void __wrap_session_send(Session *session, Message *message);

enum { LIES_MAX = 64, LIE_TIMES_MAX = 64 };

typedef enum {
    LIE_ALTER,      // Flips bits of the message.
    LIE_DROP,       // Leaves it unsent.
    LIE_ADD_BEFORE, // Sends another.
    LIE_ADD_AFTER,
    LIE_ADD_UNMENDED, // One that is sealed, but need not be a message.
    LIE_ADD_UNSEALED, // Any datagram.
    LIE_KIND_COUNT
} LieKind;

// In an input, a byte for each field and then a piece.
typedef struct {
    LieKind kind;
    MessageKind cue;      // It is told when a message of this kind is sent:
    uint8_t first, times; // from which of them on, and how often.
    uint8_t offset;       // Of the bits to flip, in bytes.
    Feed bytes;
} Lie;

// The wrapper is given no context.
static struct {
    bool active;
    End end;
    Lie lies[LIES_MAX];
    size_t lie_count;
    uint32_t sent_counts[MESSAGE_KIND_COUNT];
    Seeds *seeds;
    uint8_t story;
} liar;

void liar_begin(End end, Feed feed) {
    memset(&liar, 0, sizeof liar);
    liar.active = true;
    liar.end = end;
    while (feed.size > 0 && liar.lie_count < LIES_MAX) {
        Lie *lie = &liar.lies[liar.lie_count++];
        lie->kind = feed_byte(&feed) % LIE_KIND_COUNT;
        lie->cue = feed_byte(&feed) % MESSAGE_KIND_COUNT;
        lie->first = feed_byte(&feed);
        lie->times = 1 + feed_byte(&feed) % LIE_TIMES_MAX;
        lie->offset = feed_byte(&feed);
        lie->bytes = feed_piece(&feed);
    }
}

void liar_begin_sowing(End end, Seeds *seeds, uint8_t story) {
    liar_begin(end, (Feed){0});
    liar.seeds = seeds;
    liar.story = story;
}

void liar_end(void) { liar.active = false; }

static void sow_lie(LieKind kind, MessageKind cue, const Plain *plain) {
    seed_bytes(liar.seeds, (uint8_t[]){(uint8_t)kind, (uint8_t)cue, 0, 3, 0}, 5);
    seed_piece(liar.seeds, plain->bytes, plain->size);
}

// In one seed it is sent twice, and altered in no bit as yet. In another it comes too early, at one
// step of the handshake or another.
static void sow(MessageKind kind, const Plain *plain) {
    static const MessageKind steps[][3] = {
        [END_CLIENT] = {MESSAGE_LOGIN, MESSAGE_JOIN, MESSAGE_HELLO},
        [END_SERVER] = {MESSAGE_WELCOME, MESSAGE_USE, MESSAGE_CHALLENGE}};
    seed_begin(liar.seeds);
    seed_byte(liar.seeds, liar.story);
    sow_lie(LIE_ADD_AFTER, kind, plain);
    sow_lie(LIE_ALTER, kind, &(Plain){.size = MIN(plain->size, 128)});
    seed_begin(liar.seeds);
    seed_byte(liar.seeds, liar.story);
    sow_lie(LIE_ADD_BEFORE, steps[liar.end][liar.story % COUNT_OF(*steps)], plain);
}

static void send_plain(Session *session, const Plain *plain, bool encrypted) {
    uint8_t packet[PACKET_SIZE_MAX] = {CLEARTEXT_MARK};
    memcpy(packet + 1, plain->bytes, plain->size);
    const size_t size =
        encrypted ? encryption_encrypt(&session->encryption, plain->bytes, plain->size, packet)
                  : 1 + plain->size;
    session->transport->send(session->transport, session->link, packet, size);
}

static void add(Session *session, const Lie *lie, bool encrypted) {
    Plain plain = plain_of_feed(lie->bytes);
    if (lie->kind == LIE_ADD_UNSEALED)
        session->transport->send(session->transport, session->link, plain.bytes, plain.size);
    else if (lie->kind == LIE_ADD_UNMENDED || plain_mend(&plain, &(Message){0}))
        send_plain(session, &plain, encrypted);
}

// Unless it would then be malformed, which only ends the game.
static void alter(Plain *plain, const Lie *lie) {
    Plain altered = *plain;
    for (size_t i = 0; i < MIN(lie->bytes.size, PLAIN_SIZE_MAX - (size_t)lie->offset); i++)
        altered.bytes[lie->offset + i] ^= lie->bytes.data[i];
    if (plain_mend(&altered, &(Message){0})) *plain = altered;
}

static bool is_due(const Lie *lie, MessageKind kind) {
    return lie->cue == kind && liar.sent_counts[kind] - lie->first < lie->times;
}

void __wrap_session_send(Session *session, Message *message) {
    if (!liar.active || session->link == NO_LINK || session->encryption.end != liar.end) {
        __real_session_send(session, message);
        return;
    }
    const MessageKind kind = message->kind;
    const bool keyed = session->encryption.agreed, encrypted = keyed && kind != MESSAGE_CHALLENGE;
    Plain plain = plain_of_message(message);
    if (liar.seeds && liar.sent_counts[kind] == 0) sow(kind, &plain);

    bool dropped = false;
    for (const Lie *lie = liar.lies; lie < liar.lies + liar.lie_count; lie++) {
        if (!is_due(lie, kind) || lie->kind == LIE_ADD_AFTER) continue;
        if (lie->kind == LIE_ALTER)
            alter(&plain, lie);
        else if (lie->kind == LIE_DROP)
            dropped = true;
        else
            add(session, lie, encrypted);
    }
    if (!dropped) send_plain(session, &plain, encrypted);
    for (const Lie *lie = liar.lies; lie < liar.lies + liar.lie_count; lie++)
        if (is_due(lie, kind) && lie->kind == LIE_ADD_AFTER) add(session, lie, keyed);
    liar.sent_counts[kind]++;
}
