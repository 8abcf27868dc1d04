#include "server/receive.h"

#include "server/admin/admin.h"
#include "server/admin/status.h"
#include "server/commands.h"
#include "server/net/address_limits.h"
#include "server/net/handshake.h"
#include "server/net/pong.h"
#include "server/state.h"

#define READING_US (8 * MILLISECOND_US)
#define READING_MAX_US (50 * MILLISECOND_US)
#define HURRY_US (50 * MILLISECOND_US)
static const RateLimit REQUESTS = {128, SECOND_US / 60};
static const RateLimit TICKET_ASKS = {8, SECOND_US / 4};

static void answer_ping(Server *server, Peer *peer, const Ping *ping) {
    const Pong news = {.maps = travel_news(&server->travel),
                       .chat_serial = server->chat.serial,
                       .saving = saves_are_shown(server->saves)};
    pong_answer_ping(&server->peers, peer, ping, news, server->now_us);
}

static void answer_ticket_ask(Server *server, Peer *peer, const TicketAsk *ask) {
    if (!rate_limiter_take(&peer->tickets, TICKET_ASKS, server->now_us)) return;
    const uint64_t unix_s = unix_seconds(server->now_us, server->desc.unix_offset_us);
    const TicketGrant grant = tickets_grant(&server->tickets, &server->seats,
                                            peer_seat(&server->peers, peer), ask, unix_s);
    session_send(&peer->session, &(Message){.kind = MESSAGE_TICKET_GRANT, .ticket_grant = grant});
}

static void answer_admin(Server *server, Peer *peer, const Admin *admin) {
    Console *console = server->desc.console;
    const AdminVerdict verdict =
        admin_authorise(&server->peers, &server->admission, peer, admin, server->now_us);
    if (verdict == ADMIN_RUN)
        admin_run(peer, admin, console, &server->log, server_run_admin_command, server);
    if (verdict != ADMIN_IGNORE && !peer->admin_pending) admin_reply(peer, console->quit);
}

// A message that does not suit the connection's state is a late repeat, and is dropped. Returns
// false for a message that only a server may send.
static bool handle_message(Server *server, Peer *peer, const Message *message) {
    const int64_t now_us = server->now_us;
    const bool playing = peer->state == PEER_PLAYING;
    switch (message->kind) {
    case MESSAGE_INPUTS:
        if (playing) input_queue_put(&peer->inputs, &message->inputs, server->world->tick + 1);
        return true;
    case MESSAGE_PING:
        if (playing) answer_ping(server, peer, &message->ping);
        return true;
    case MESSAGE_HELLO:
        handshake_hello(&server->handshake, peer, &message->hello, now_us);
        return true;
    case MESSAGE_QUERY:
        if (peer->state == PEER_CONNECTED)
            status_answer_query(server->world, server->desc.settings, peer, &message->query);
        return true;
    case MESSAGE_LOGIN:
        handshake_login(&server->handshake, peer, &message->login, now_us);
        return true;
    case MESSAGE_JOIN:
        if (handshake_join(&server->handshake, peer, &message->join, now_us))
            answer_ping(server, peer, &message->join.ping);
        return true;
    case MESSAGE_CHUNK_REQUEST:
        if (peer->state == PEER_WELCOMED) peer_extend_deadline(peer, now_us);
        if (message->request.object.kind == BULK_ADMIN_OUTPUT)
            admin_send_output(&server->downloads, peer, &message->request);
        else if (peer_has_logged_in(peer))
            download_server_answer(&server->downloads, &peer->downloads, &peer->session,
                                   &message->request, now_us);
        return true;
    case MESSAGE_TICKET_ASK:
        if (playing) answer_ticket_ask(server, peer, &message->ticket_ask);
        return true;
    case MESSAGE_ADMIN:
        answer_admin(server, peer, &message->admin);
        return true;
    case MESSAGE_SAY:
        if (playing) chat_room_take(&server->chat, &server->peers, peer, &message->say, now_us);
        return true;
    case MESSAGE_CHAT_ASK:
        if (playing) chat_room_repeat(&server->chat, peer, message->heard_serial, now_us);
        return true;
    case MESSAGE_QUIT:
        if (peer_has_logged_in(peer)) handshake_quit(&server->peers, peer);
        peer_close(&server->peers, peer);
        return true;
    default:
        return false;
    }
}

// Inputs and Quit get no answer, and the download server has its own budgets.
static bool is_within_rate_limit(Peer *peer, MessageKind kind, int64_t now_us) {
    const bool exempt =
        kind == MESSAGE_INPUTS || kind == MESSAGE_QUIT || kind == MESSAGE_CHUNK_REQUEST;
    return (exempt && peer->state != PEER_REFUSED) ||
           rate_limiter_take(&peer->requests, REQUESTS, now_us);
}

static void handle_packet(Server *server, Peer *peer, NetEvent *event) {
    Message message;
    const ReadResult result = session_read(&peer->session, event, &message);
    if (result == READ_MESSAGE && !is_within_rate_limit(peer, message.kind, server->now_us)) return;
    if (peer->state == PEER_REFUSED) {
        if (result == READ_MESSAGE) peer_send_refusal(peer);
    } else if (result == READ_MALFORMED) {
        peer_refuse(&server->peers, peer, server->now_us, REFUSE_INCOMPATIBLE,
                    "it sent a malformed packet");
    } else if (result == READ_BROKEN && !peer->logged_bad_packet) {
        peer->logged_bad_packet = true;
        log_line(peers_complaint_log(&server->peers, server->now_us),
                 "Dropped a damaged or forged packet on link %u.", link_slot(event->link));
    } else if (result == READ_MESSAGE) {
        if (peer->state != PEER_PLAYING || message.kind == MESSAGE_CHUNK_REQUEST)
            server->hurry_until_us = server->now_us + HURRY_US;
        if (!handle_message(server, peer, &message))
            peer_refuse(&server->peers, peer, server->now_us, REFUSE_BAD_MESSAGE,
                        "it sent %s, which only a server may", message_name(message.kind));
    }
}

static void accept_link(Server *server, const NetEvent *event) {
    const Peer *peer = peers_accept(&server->peers, server->desc.transport, event, server->now_us);
    address_limits_enforce(&server->peers, peer->address);
    address_limits_make_room(&server->peers, server->now_us);
    server->hurry_until_us = server->now_us + HURRY_US;
}

static void handle_event(Server *server, NetEvent *event) {
    Peer *peer = &server->peers.items[link_slot(event->link)];
    if (event->kind == NET_CONNECTED)
        accept_link(server, event);
    else if (event->link == peer->session.link && event->kind == NET_PACKET)
        handle_packet(server, peer, event);
    else if (event->link == peer->session.link)
        peer_close(&server->peers, peer);
}

// The limit is on time, since one packet can cost a thousand times as much as another. Returns
// false if packets may be left unread.
static bool read_packets(Server *server, int64_t limit_us) {
    Transport *transport = server->desc.transport;
    Clock *clock = server->desc.clock;
    const int64_t began_us = clock_now_us(clock);
    for (int64_t now_us = began_us; now_us - began_us < limit_us; now_us = clock_now_us(clock)) {
        NetEvent event;
        if (!transport->receive(transport, &event))
            return clock_now_us(clock) - now_us < SIFTING_MAX_US;
        handle_event(server, &event);
    }
    return false;
}

// Unread packets wait for the next pass, which comes at once. An overloaded server reads for as
// long as the rest of its pass took, or its players' inputs would always be late.
void receive_packets(Server *server) {
    const bool late = rate_owed_us(&server->rate) >= 2 * SECOND_US / TICKS_PER_SECOND;
    const int64_t elsewhere_us = late ? server->now_us - server->read_us : 0;
    const bool all_read = read_packets(server, CLAMP(elsewhere_us, READING_US, READING_MAX_US));
    handshake_work(&server->handshake, server->now_us);
    server->read_us = clock_now_us(server->desc.clock);
    if (!all_read || server->peers.queued_count > 0)
        server->hurry_until_us = server->read_us + HURRY_US;
}
