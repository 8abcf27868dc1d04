#include "server/peers.h"

#include <stdarg.h>
#include <string.h>

#include "protocol/enet_transport.h"
#include "server/crowd.h"
#include "server/handshake.h"
#include "server/state.h"
#include "shared/base/text.h"

enum { FRAME_PART_OVERHEAD = 4, ATTENTIVE_TICKS = 3 * TICKS_PER_SECOND / 2 };
enum {
    TOLD_TO_WAIT_MAX = 8
}; // Links past an address's limit that are kept until they can be told.
enum { COSTLY_REPEATS_MAX = 3 }; // Further repeats go only where they need no further packet.
#define HELLO_WAIT_US (3 * SECOND_US)
#define REFUSED_LINGER_US (2 * SECOND_US)
#define REORDER_MAX_US (2 * SECOND_US)
#define READING_US (8 * MILLISECOND_US)
#define READING_MAX_US (50 * MILLISECOND_US)
#define HURRY_US (50 * MILLISECOND_US)
static const AllowanceRule REQUESTS = {128, SECOND_US / 60};
// Each puts commands in everyone's frames.
static const AllowanceRule SEAT_CHANGES = {6, SECOND_US};

Peers peers_create(const Settings *settings) {
    const uint16_t capacity = server_link_count(settings);
    return (Peers){.items = NEW(Peer, capacity),
                   .sitters = NEW(Sitter, (size_t)settings->server.max_players),
                   .capacity = capacity};
}

void peers_destroy(Peers *peers) {
    memory_free(peers->sitters);
    memory_free(peers->items);
}

const Log *peers_complaint_log(Server *server) {
    return log_ration(&server->peers.complaints, TOPIC_COMPLAINTS, server->desc.log,
                      server->now_us);
}

// The seat may have gone to someone else meanwhile.
static Seat *seat_of(const Server *server, const Peer *peer) {
    Seat *seat = peer->seat == NO_SEAT ? NULL : &server->seats.items[peer->seat];
    return seat && seat->inputs == &peer->inputs ? seat : NULL;
}

uint16_t peer_seat(const Server *server, const Peer *peer) {
    const bool seated = peer->state == PEER_PLAYING && seat_of(server, peer);
    return seated && seats_world_knows_holder(&server->seats, peer->seat) ? peer->seat : NO_SEAT;
}

Peer *peer_in_seat(const Server *server, uint16_t seat) {
    Peer *peer = server->peers.sitters[seat].peer;
    return peer && server->seats.items[seat].inputs == &peer->inputs ? peer : NULL;
}

Peer *peer_playing_as(const Server *server, const PublicKey *identity) {
    const Peers *peers = &server->peers;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (peer->state == PEER_PLAYING && public_key_equal(&peer->login.identity, identity))
            return peer;
    return NULL;
}

bool peer_is_attentive(const Server *server, const Peer *peer) {
    return peer->state == PEER_PLAYING && server->world->tick - peer->ping_tick < ATTENTIVE_TICKS;
}

bool peer_order_travel(Peer *peer, const char *url, Error *error) {
    Url checked;
    if (!url_parse_foreign(url, &checked, error)) return false;
    if (strlen(url) >= sizeof peer->order.url)
        return FAIL(error, "the URL is over %zu bytes long", sizeof peer->order.url - 1);
    text_copy(peer->order.url, sizeof peer->order.url, url);
    peer->order.serial++;
    channel_send(&peer->channel, &(Message){.kind = MESSAGE_ORDER, .order = peer->order});
    return true;
}

// The seat stays theirs: only a sealed Quit frees it.
static void step_away(Server *server, Peer *peer) {
    Seat *seat = seat_of(server, peer);
    if (seat) seat->inputs = NULL;
    supply_release(&server->supply, &peer->supply);
    handshake_leave_queue(server, peer);
}

void peer_close(Server *server, Peer *peer) {
    if (peer->state == PEER_FREE) return;
    step_away(server, peer);
    bytes_free(&peer->admin.output);
    channel_close(&peer->channel);
    peer->state = PEER_FREE;
    server->peers.count--;
}

static void send_refusal(Peer *peer) {
    channel_send(&peer->channel, &(Message){.kind = MESSAGE_REFUSE, .refuse = peer->refusal});
}

void peer_refuse(Server *server, Peer *peer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(peer->refusal.reason, sizeof peer->refusal.reason, format, arguments);
    va_end(arguments);
    log_line(peers_complaint_log(server), "Refused %s at %s: %s",
             peer_has_logged_in(peer) ? peer->login.name : "a connection",
             address_host_text(peer->address).text, peer->refusal.reason);
    step_away(server, peer);
    peer->state = PEER_REFUSED;
    peer->deadline_us = server->now_us + REFUSED_LINGER_US;
    send_refusal(peer);
}

static void claim_seat(Server *server, Peer *peer) {
    peer->seat = NO_SEAT;
    if (!crowd_address_may_sit(server, peer)) return;
    peer->seat = seats_claim(&server->seats, &peer->login.identity, peer->login.name, &peer->inputs,
                             &peer->arrival);
    if (peer->seat == NO_SEAT) return;
    server->peers.sitters[peer->seat] =
        (Sitter){peer, peer->address.ipv4, server->seats.items[peer->seat].serial};
    input_queue_start(&peer->inputs, server->world->players[peer->seat].input);
    peer->arrival = (Arrival){0};
    peer->spectator = false;
}

// Each ping asks for a seat or for a place to watch from, and a stalled client sends none. One that
// was overtaken on the way must not undo a newer wish.
static void grant_wish(Server *server, Peer *peer, const Ping *ping) {
    if (peer->wish_stamp - ping->stamp - 1 < REORDER_MAX_US) return;
    peer->wish_stamp = ping->stamp;
    if (ping->spectating && !peer->spectator && crowd_may_watch(server, peer) &&
        allowance_spend(&peer->seat_changes, SEAT_CHANGES, server->now_us)) {
        seats_give_up(&server->seats, &peer->login.identity);
        peer->spectator = true;
        peer->seat = NO_SEAT;
    }
    if (!(ping->spectating && peer->spectator) && !seat_of(server, peer)) claim_seat(server, peer);
}

static SeatRtts next_rtts(const Server *server, Peer *peer) {
    const uint16_t seat_count = server->world->seat_count;
    SeatRtts rtts = {.first_seat = peer->next_rtt_seat < seat_count ? peer->next_rtt_seat : 0};
    rtts.count = (uint8_t)MIN(seat_count - rtts.first_seat, PULSE_RTTS_MAX);
    for (uint8_t i = 0; i < rtts.count; i++)
        rtts.rtts_ms[i] = server->seats.items[rtts.first_seat + i].rtt_ms;
    peer->next_rtt_seat = (uint16_t)(rtts.first_seat + rtts.count);
    return rtts;
}

static void answer_ping(Server *server, Peer *peer, const Ping *ping) {
    grant_wish(server, peer, ping);
    Seat *seat = seat_of(server, peer);
    if (seat) seat->rtt_ms = ping->rtt_ms;
    peer->frame_repeats = ping->repeats;
    peer->readiness = ping->readiness;
    peer->ping_tick = server->world->tick;
    const Pulse pulse = {.stamp = ping->stamp,
                         .tick = server->world->tick,
                         .late_inputs = peer->inputs.late_count,
                         .seat = peer->seat,
                         .serial = seat ? seat->serial : 0,
                         .resumed = peer->resumed,
                         .repeats = channel_repeats_needed(&peer->channel),
                         .maps = travel_news(&server->travel),
                         .chat_serial = server->chat.serial,
                         .rtts = next_rtts(server, peer),
                         .saving = saves_are_shown(server->saves)};
    channel_send(&peer->channel, &(Message){.kind = MESSAGE_PULSE, .pulse = pulse});
    if (peer->readiness.order_serial != peer->order.serial)
        channel_send(&peer->channel, &(Message){.kind = MESSAGE_ORDER, .order = peer->order});
}

// A message that is out of turn is a late repeat, and is dropped. False for one no client sends.
static bool handle_message(Server *server, Peer *peer, const Message *message) {
    const bool playing = peer->state == PEER_PLAYING;
    switch (message->kind) {
    case MESSAGE_INPUTS:
        if (playing) input_queue_put(&peer->inputs, &message->inputs, server->world->tick + 1);
        return true;
    case MESSAGE_PING:
        if (playing) answer_ping(server, peer, &message->ping);
        return true;
    case MESSAGE_HELLO:
        handshake_hello(server, peer, &message->hello);
        return true;
    case MESSAGE_QUERY:
        if (peer->state == PEER_CONNECTED) handshake_query(server, peer, &message->query);
        return true;
    case MESSAGE_LOGIN:
        handshake_login(server, peer, &message->login);
        return true;
    case MESSAGE_JOIN:
        if (!playing) peer->wish_stamp = message->join.ping.stamp;
        if (handshake_join(server, peer, &message->join))
            answer_ping(server, peer, &message->join.ping);
        return true;
    case MESSAGE_WANT:
        if (peer->state == PEER_WELCOMED) handshake_note_progress(server, peer);
        if (message->want.object.kind == BULK_ADMIN_OUTPUT)
            admin_send_output(server, peer, &message->want);
        else if (peer_has_logged_in(peer))
            supply_answer(&server->supply, &peer->supply, &peer->channel, &message->want,
                          server->now_us);
        return true;
    case MESSAGE_TICKET_ASK:
        if (playing) handshake_grant_ticket(server, peer, &message->ticket_ask);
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
static bool is_within_allowance(const Server *server, Peer *peer, MessageKind kind) {
    const bool exempt = kind == MESSAGE_INPUTS || kind == MESSAGE_QUIT || kind == MESSAGE_WANT;
    return (exempt && peer->state != PEER_REFUSED) ||
           allowance_spend(&peer->requests, REQUESTS, server->now_us);
}

static void handle_packet(Server *server, Peer *peer, NetEvent *event) {
    Message message;
    const ReadResult result = channel_read(&peer->channel, event, &message);
    if (result == READ_MESSAGE && !is_within_allowance(server, peer, message.kind)) return;
    if (peer->state == PEER_REFUSED) {
        if (result == READ_MESSAGE) send_refusal(peer);
    } else if (result == READ_MALFORMED) {
        peer_refuse(server, peer, "it sent a malformed packet");
    } else if (result == READ_BROKEN && !peer->complained) {
        peer->complained = true;
        log_line(peers_complaint_log(server), "Dropped a damaged or forged packet on link %u.",
                 link_slot(event->link));
    } else if (result == READ_MESSAGE) {
        if (peer->state != PEER_PLAYING || message.kind == MESSAGE_WANT)
            server->peers.hurry_until_us = server->now_us + HURRY_US;
        if (!handle_message(server, peer, &message))
            peer_refuse(server, peer, "it sent %s, which only a server may",
                        message_name(message.kind));
    }
}

static void accept_link(Server *server, Peer *peer, const NetEvent *event) {
    peer_close(server, peer);
    *peer = (Peer){.state = PEER_CONNECTED,
                   .opened_us = server->now_us,
                   .deadline_us = server->now_us + HELLO_WAIT_US,
                   .channel = channel_accept(server->desc.transport, event->link),
                   .seat = NO_SEAT};
    memcpy(&peer->address, event->data, MIN(event->size, sizeof peer->address));
    server->peers.count++;
    if (crowd_count_joining(server, peer) > JOINING_PER_ADDRESS_MAX + TOLD_TO_WAIT_MAX)
        peer_close(server, peer);
    crowd_make_room(server);
    server->peers.hurry_until_us = server->now_us + HURRY_US;
}

static void handle_event(Server *server, NetEvent *event) {
    Peer *peer = &server->peers.items[link_slot(event->link)];
    if (event->kind == NET_CONNECTED)
        accept_link(server, peer, event);
    else if (event->link == peer->channel.link && event->kind == NET_PACKET)
        handle_packet(server, peer, event);
    else if (event->link == peer->channel.link)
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
void peers_receive(Server *server) {
    Peers *peers = &server->peers;
    const bool late = rate_owed_us(&server->rate) >= 2 * SECOND_US / TICKS_PER_SECOND;
    const int64_t elsewhere_us = late ? server->now_us - peers->read_us : 0;
    const bool all_read = read_packets(server, CLAMP(elsewhere_us, READING_US, READING_MAX_US));
    handshake_work(server);
    peers->read_us = clock_now_us(server->desc.clock);
    if (!all_read || peers->queued_count > 0) peers->hurry_until_us = peers->read_us + HURRY_US;
}

// The new frame and its repeats, in as few packets as hold them.
static void send_frames(const Server *server, Peer *peer) {
    const uint32_t tick = server->world->tick;
    Message message = {
        .kind = MESSAGE_FRAMES,
        .frames = {tick, peer->inputs.has_early, peer->inputs.early_ticks, 0, {{0}}}};
    Frames *frames = &message.frames;
    peer->inputs.has_early = false;
    size_t size = 0;
    for (uint32_t age = 0; age <= peer->frame_repeats && age < tick; age++) {
        const FrameBytes frame = frame_log_get(server->history, tick - age);
        for (uint32_t index = 0; frame.data && index < part_count(frame.size); index++) {
            const size_t added = part_size(frame.size, index) + FRAME_PART_OVERHEAD;
            if (size + added > PART_SIZE + FRAME_PART_OVERHEAD) {
                if (age > COSTLY_REPEATS_MAX) break;
                channel_send(&peer->channel, &message);
                *frames = (Frames){.tick = tick};
                size = 0;
            }
            frames->parts[frames->count++] = frame_part(tick - age, frame, index);
            size += added;
        }
    }
    channel_send(&peer->channel, &message);
}

void peers_send_frame(Server *server) {
    const Peers *peers = &server->peers;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (peer->state == PEER_PLAYING) send_frames(server, peer);
}

void peers_expire(Server *server) {
    const Peers *peers = &server->peers;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (peer->state == PEER_FREE) continue;
        supply_expire(&server->supply, &peer->supply, server->now_us);
        if (server->now_us > peer->deadline_us) peer_close(server, peer);
    }
    crowd_make_room(server);
}

void peers_close_all(Server *server, const char *reason) {
    const Peers *peers = &server->peers;
    Message message = {.kind = MESSAGE_REFUSE};
    snprintf(message.refuse.reason, sizeof message.refuse.reason, "%s", reason);
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (peer->state != PEER_FREE) channel_send_farewell(&peer->channel, &message);
        peer_close(server, peer);
    }
}
