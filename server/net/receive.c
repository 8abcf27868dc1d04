#include "server/net/receive.h"

#include <string.h>

#include "server/admin/status.h"
#include "server/net/address_limits.h"
#include "server/net/handshake.h"
#include "server/net/pong.h"
#include "server/state.h"
#include "server/travel/tickets.h"

#define HELLO_WAIT_US (3 * SECOND_US)
#define READING_US (8 * MILLISECOND_US)
#define READING_MAX_US (50 * MILLISECOND_US)
#define HURRY_US (50 * MILLISECOND_US)
static const RateLimit REQUESTS = {128, SECOND_US / 60};

// A message that is out of turn is a late repeat, and is dropped. False for one no client sends.
static bool handle_message(Server *server, Peer *peer, const Message *message) {
    const bool playing = peer->state == PEER_PLAYING;
    switch (message->kind) {
    case MESSAGE_INPUTS:
        if (playing) input_queue_put(&peer->inputs, &message->inputs, server->world->tick + 1);
        return true;
    case MESSAGE_PING:
        if (playing) pong_answer_ping(server, peer, &message->ping);
        return true;
    case MESSAGE_HELLO:
        handshake_hello(server, peer, &message->hello);
        return true;
    case MESSAGE_QUERY:
        if (peer->state == PEER_CONNECTED) status_answer_query(server, peer, &message->query);
        return true;
    case MESSAGE_LOGIN:
        handshake_login(server, peer, &message->login);
        return true;
    case MESSAGE_JOIN:
        if (!playing) peer->ping_stamp = message->join.ping.stamp;
        if (handshake_join(server, peer, &message->join))
            pong_answer_ping(server, peer, &message->join.ping);
        return true;
    case MESSAGE_CHUNK_REQUEST:
        if (peer->state == PEER_WELCOMED) handshake_note_progress(server, peer);
        if (message->request.object.kind == BULK_ADMIN_OUTPUT)
            admin_send_output(server, peer, &message->request);
        else if (peer_has_logged_in(peer))
            download_server_answer(&server->downloads, &peer->downloads, &peer->session,
                                   &message->request, server->now_us);
        return true;
    case MESSAGE_TICKET_ASK:
        if (playing) tickets_grant(server, peer, &message->ticket_ask);
        return true;
    case MESSAGE_ADMIN:
        admin_take_command(server, peer, &message->admin);
        return true;
    case MESSAGE_SAY:
        if (playing) chat_room_take(server, peer, &message->say);
        return true;
    case MESSAGE_CHAT_ASK:
        if (playing) chat_room_repeat(server, peer, message->heard_serial);
        return true;
    case MESSAGE_QUIT:
        if (peer_has_logged_in(peer)) handshake_quit(server, peer);
        peer_close(server, peer);
        return true;
    default:
        return false;
    }
}

// Inputs and Quit get no answer, and the supply has its own budgets.
static bool is_within_rate_limit(const Server *server, Peer *peer, MessageKind kind) {
    const bool exempt =
        kind == MESSAGE_INPUTS || kind == MESSAGE_QUIT || kind == MESSAGE_CHUNK_REQUEST;
    return (exempt && peer->state != PEER_REFUSED) ||
           rate_limiter_take(&peer->requests, REQUESTS, server->now_us);
}

static void handle_packet(Server *server, Peer *peer, NetEvent *event) {
    Message message;
    const ReadResult result = session_read(&peer->session, event, &message);
    if (result == READ_MESSAGE && !is_within_rate_limit(server, peer, message.kind)) return;
    if (peer->state == PEER_REFUSED) {
        if (result == READ_MESSAGE) peer_send_refusal(peer);
    } else if (result == READ_MALFORMED) {
        peer_refuse(server, peer, REFUSE_INCOMPATIBLE, "it sent a malformed packet");
    } else if (result == READ_BROKEN && !peer->complained) {
        peer->complained = true;
        log_line(peers_complaint_log(server), "Dropped a damaged or forged packet on link %u.",
                 link_slot(event->link));
    } else if (result == READ_MESSAGE) {
        if (peer->state != PEER_PLAYING || message.kind == MESSAGE_CHUNK_REQUEST)
            server->peers.hurry_until_us = server->now_us + HURRY_US;
        if (!handle_message(server, peer, &message))
            peer_refuse(server, peer, REFUSE_BAD_MESSAGE, "it sent %s, which only a server may",
                        message_name(message.kind));
    }
}

static void accept_link(Server *server, Peer *peer, const NetEvent *event) {
    peer_close(server, peer);
    *peer = (Peer){.state = PEER_CONNECTED,
                   .opened_us = server->now_us,
                   .deadline_us = server->now_us + HELLO_WAIT_US,
                   .session = session_accept(server->desc.transport, event->link),
                   .seat = NO_SEAT};
    memcpy(&peer->address, event->data, MIN(event->size, sizeof peer->address));
    peer->session.input_schema = server->world->game->input;
    server->peers.count++;
    address_limits_enforce(server, peer->address);
    address_limits_make_room(server);
    server->peers.hurry_until_us = server->now_us + HURRY_US;
}

static void handle_event(Server *server, NetEvent *event) {
    Peer *peer = &server->peers.items[link_slot(event->link)];
    if (event->kind == NET_CONNECTED)
        accept_link(server, peer, event);
    else if (event->link == peer->session.link && event->kind == NET_PACKET)
        handle_packet(server, peer, event);
    else if (event->link == peer->session.link)
        peer_close(server, peer);
}

// The bound is on time, since one packet can cost a thousand times another. False if it left some.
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

// What is left waits for the next pass, which comes at once. A server whose ticks alone are too
// much for it gives as long to reading, or it would never again hear its players in time.
void receive_packets(Server *server) {
    Peers *peers = &server->peers;
    const bool late = rate_owed_us(&server->rate) >= 2 * SECOND_US / TICKS_PER_SECOND;
    const int64_t elsewhere_us = late ? server->now_us - peers->read_us : 0;
    const bool all_read = read_packets(server, CLAMP(elsewhere_us, READING_US, READING_MAX_US));
    handshake_work(server);
    peers->read_us = clock_now_us(server->desc.clock);
    if (!all_read || peers->queued_count > 0) peers->hurry_until_us = peers->read_us + HURRY_US;
}
