#include "server/net/chat.h"

#include "server/state.h"
#include "shared/base/text.h"

enum { LINES_PER_ASK = 16 };
static const RateLimit SPEAKER_LINES = {4, SECOND_US};
// Each line goes to everyone, so without this the cost would grow with the square of the crowd.
static const RateLimit ROOM_LINES = {20, SECOND_US / 8};
static const RateLimit ASKS = {4, SECOND_US / 6};

static uint32_t oldest_serial(const ChatRoom *room) {
    return room->serial - MIN(room->serial, CHAT_HISTORY_LINES) + 1;
}

static void send_line(const ChatRoom *room, Peer *peer, uint32_t serial) {
    const ChatNews news = {room->history[serial % CHAT_HISTORY_LINES],
                           serial == oldest_serial(room)};
    session_send(&peer->session, &(Message){.kind = MESSAGE_CHAT, .chat = news});
}

static void publish(Server *server, ChatLine line) {
    ChatRoom *room = &server->chat;
    line.serial = ++room->serial;
    line.tick = server->world->tick;
    room->history[line.serial % CHAT_HISTORY_LINES] = line;
    chat_line_log(log_within_limit(&room->log_limit, TOPIC_CHAT, server->desc.log, server->now_us),
                  &line);
    const Peers *peers = &server->peers;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (peer->state == PEER_PLAYING) send_line(room, peer, line.serial);
}

bool chat_room_announce(Server *server, const char *text, Error *error) {
    ChatLine line = {.seat = NO_SEAT};
    if (!chat_text_copy(line.text, text, error)) return false;
    publish(server, line);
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

void chat_room_take(Server *server, Peer *peer, const Say *say) {
    ChatRoom *room = &server->chat;
    Speaker *speaker = find_speaker(room, &peer->login.identity);
    if (speaker->instance != peer->login.instance || say->serial > speaker->serial) {
        if (!rate_limiter_allows(speaker->limiter, SPEAKER_LINES, server->now_us) ||
            !rate_limiter_take(&room->limiter, ROOM_LINES, server->now_us))
            return;
        rate_limiter_take(&speaker->limiter, SPEAKER_LINES, server->now_us);
        speaker->instance = peer->login.instance;
        speaker->serial = say->serial;
        ChatLine line = {.seat = peer_seat(server, peer)};
        // No name is the host's mark.
        text_copy(line.name, sizeof line.name, peer->login.name[0] ? peer->login.name : "?");
        text_copy(line.text, sizeof line.text, say->text);
        publish(server, line);
    }
    session_send(&peer->session, &(Message){.kind = MESSAGE_SAY_REPLY, .say_serial = say->serial});
}

void chat_room_repeat(Server *server, Peer *peer, uint32_t heard_serial) {
    const ChatRoom *room = &server->chat;
    if (!rate_limiter_take(&peer->chat_asks, ASKS, server->now_us)) return;
    const uint32_t first = MAX(heard_serial + 1, oldest_serial(room));
    for (uint32_t serial = first; serial <= room->serial && serial - first < LINES_PER_ASK;
         serial++)
        send_line(room, peer, serial);
}
