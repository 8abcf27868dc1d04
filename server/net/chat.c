#include "server/net/chat.h"

#include "shared/base/text.h"

enum { LINES_PER_ASK = 16 };
static const RateLimit SPEAKER_LINES = {4, SECOND_US};
// Each line goes to everyone, so without this limit traffic would grow as players squared.
static const RateLimit ROOM_LINES = {20, SECOND_US / 8};
static const RateLimit ASKS = {4, SECOND_US / 6};
static const LogTopic CHAT_LINES = {"chat", {2048, SECOND_US}};

static uint32_t oldest_serial(const ChatRoom *room) {
    return room->serial - MIN(room->serial, CHAT_HISTORY_LINES) + 1;
}

static void send_line(const ChatRoom *room, Peer *peer, uint32_t serial) {
    const ChatNews news = {room->history[serial % CHAT_HISTORY_LINES],
                           serial == oldest_serial(room)};
    session_send(&peer->session, &(Message){.kind = MESSAGE_CHAT, .chat = news});
}

static void publish(ChatRoom *room, Peers *peers, ChatLine line, int64_t now_us) {
    line.serial = ++room->serial;
    line.tick = peers_world(peers)->tick;
    room->history[line.serial % CHAT_HISTORY_LINES] = line;
    chat_line_log(log_within_limit(&room->log_limit, CHAT_LINES, peers->log, now_us), &line);
    recorder_add_chat(room->recorder->current, line.seat, line.name, line.text);
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (peer->state == PEER_PLAYING) send_line(room, peer, line.serial);
}

bool chat_room_announce(ChatRoom *room, Peers *peers, const char *text, int64_t now_us,
                        Error *error) {
    ChatLine line = {.seat = NO_SEAT};
    if (!chat_text_copy(line.text, text, error)) return false;
    publish(room, peers, line, now_us);
    return true;
}

static Speaker *find_speaker(ChatRoom *room, const PublicKey *identity) {
    Speaker *quietest = room->speakers;
    for (Speaker *speaker = room->speakers; speaker < room->speakers + SPEAKERS_MAX; speaker++) {
        if (public_key_equal(&speaker->identity, identity)) return speaker;
        if (speaker->limiter.repaid_us < quietest->limiter.repaid_us) quietest = speaker;
    }
    *quietest = (Speaker){.identity = *identity};
    return quietest;
}

void chat_room_take(ChatRoom *room, Peers *peers, Peer *peer, const Say *say, int64_t now_us) {
    Speaker *speaker = find_speaker(room, &peer->login.identity);
    if (speaker->instance != peer->login.instance || say->serial > speaker->serial) {
        if (!rate_limiter_allows(speaker->limiter, SPEAKER_LINES, now_us) ||
            !rate_limiter_take(&room->limiter, ROOM_LINES, now_us))
            return;
        rate_limiter_take(&speaker->limiter, SPEAKER_LINES, now_us);
        speaker->instance = peer->login.instance;
        speaker->serial = say->serial;
        ChatLine line = {.seat = peer_seat(peers, peer)};
        // An empty name would mark the line as the host's.
        text_copy(line.name, sizeof line.name, peer->login.name[0] ? peer->login.name : "?");
        text_copy(line.text, sizeof line.text, say->text);
        publish(room, peers, line, now_us);
    }
    session_send(&peer->session, &(Message){.kind = MESSAGE_SAY_REPLY, .say_serial = say->serial});
}

void chat_room_repeat(const ChatRoom *room, Peer *peer, uint32_t heard_serial, int64_t now_us) {
    if (!rate_limiter_take(&peer->chat_asks, ASKS, now_us)) return;
    const uint32_t first = MAX(heard_serial + 1, oldest_serial(room));
    for (uint32_t serial = first; serial <= room->serial && serial - first < LINES_PER_ASK;
         serial++)
        send_line(room, peer, serial);
}
