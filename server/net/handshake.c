#include "server/net/handshake.h"

#include <inttypes.h>

#include "protocol/manifest.h"
#include "server/net/address_limits.h"
#include "server/state.h"
#include "server/travel/tickets.h"
#include "shared/base/text.h"
#include "shared/base/version.h"

#define LOGIN_WAIT_US (5 * SECOND_US)
#define JOIN_WAIT_US (30 * SECOND_US) // Renewed by each step of a download.
// Each is some 0.1 ms of arithmetic, so they take under a third of a core.
static const RateLimit STEPS = {32, SECOND_US / 3000};
static const RateLimit WELCOMES = {4, SECOND_US / 10};

// If not, the link is closed at once, so that the caller's next try does not find it in the way.
static bool may_begin(Server *server, Peer *peer) {
    if (address_limits_may_join(server, peer) &&
        admission_take_handshake(&server->admission, peer->address, server->now_us))
        return true;
    peer_refuse(server, peer, REFUSE_CROWDED, CROWDED_TEXT);
    server->desc.transport->flush(server->desc.transport);
    peer_close(server, peer);
    return false;
}

static void send_challenge(Peer *peer) {
    session_send(&peer->session,
                 &(Message){.kind = MESSAGE_CHALLENGE, .challenge = peer->challenge});
}

void handshake_hello(Server *server, Peer *peer, const Hello *hello) {
    if (hello->version != PROTOCOL_VERSION) {
        peer_refuse(server, peer, REFUSE_INCOMPATIBLE,
                    "the server speaks protocol %d (Tickwarp %s) and the client %u",
                    PROTOCOL_VERSION, TICKWARP_VERSION, hello->version);
        return;
    }
    if (hello->rules != RULES_FINGERPRINT) {
        peer_refuse(server, peer, REFUSE_OTHER_RULES,
                    "the server has other rules (%016" PRIx64 ", Tickwarp %s) than the client "
                    "(%016" PRIx64 "): build both from the same source",
                    RULES_FINGERPRINT, TICKWARP_VERSION, hello->rules);
        return;
    }
    if (peer->state != PEER_CONNECTED) {
        send_challenge(peer);
    } else if (!peer->queued && may_begin(server, peer)) {
        peer->exchange_key = hello->exchange_key;
        peer_enter_queue(server, peer);
    }
}

static void exchange_keys(Server *server, Peer *peer) {
    Encryption *encryption = &peer->session.encryption;
    encryption_begin(encryption, END_SERVER);
    if (!encryption_agree(encryption, &peer->exchange_key)) {
        peer_refuse(server, peer, REFUSE_BAD_MESSAGE, "its exchange key is not valid");
        return;
    }
    const Identity *identity = &server->desc.identity;
    encryption->server_identity = identity->public_key;
    peer->challenge = (Challenge){encryption->exchange_keys[END_SERVER], identity->public_key,
                                  encryption_prove(encryption, identity)};
    peer->state = PEER_CHALLENGED;
    peer->deadline_us = server->now_us + LOGIN_WAIT_US;
    send_challenge(peer);
}

static void refuse_if_no_place(Server *server, Peer *peer) {
    const int32_t places = server->desc.settings->server.max_spectators;
    if (!address_limits_may_watch(server, peer))
        peer_refuse(server, peer, REFUSE_ADDRESS_LIMIT,
                    "this address has all the spectators that one may (%d; server.max_per_address)",
                    server->desc.settings->server.max_per_address);
    else if (!crowd_has_place_for(server, peer))
        peer_refuse(server, peer, REFUSE_FULL, "the server has no room for spectators (%d places)",
                    places);
}

static void refuse_if_no_seat(Server *server, Peer *peer) {
    const uint16_t seats = server->world->players_max;
    if (!crowd_has_seat_for(server, peer))
        peer_refuse(server, peer, REFUSE_FULL, "the server is full (%u seats)", seats);
    else if (!address_limits_may_sit(server, peer))
        peer_refuse(server, peer, REFUSE_ADDRESS_LIMIT,
                    "this address has all the seats that one may (%d; server.max_per_address)",
                    server->desc.settings->server.max_per_address);
}

// A player or spectator who never left is admitted even to a full server, and waits there.
static bool admit(Server *server, Peer *peer) {
    peer->resumed = seats_know(&server->seats, &peer->login.identity);
    const bool expected = seats_expect(&server->seats, &peer->login.identity);
    if (bans_keep_out(&server->bans, &peer->login.identity, peer->address))
        peer_refuse(server, peer, REFUSE_BANNED, BANNED_TEXT);
    else if (admission_take_kick(&server->admission, &peer->login.identity) &&
             peer->login.returning)
        peer_refuse(server, peer, REFUSE_KICKED, KICKED_TEXT);
    else if (!expected && peer->login.spectating)
        refuse_if_no_place(server, peer);
    else if (!expected)
        refuse_if_no_seat(server, peer);
    return peer->state != PEER_REFUSED;
}

// Someone with a seat gave it before, and others' guessing must not keep them from coming back.
static bool knows_password(Server *server, Peer *peer, const Login *login) {
    const SecretKey *password = &server->admission.password;
    if (!password->present || seats_vouch_for(&server->seats, &login->identity)) return true;
    const Guess guess =
        admission_check(&server->admission, peer->address, &peer->session.encryption, password,
                        &login->password, server->now_us);
    if (guess == GUESS_WRONG)
        peer_refuse(server, peer, REFUSE_WRONG_PASSWORD,
                    "wrong password: give the server's with --password-file, or as HOST?password=");
    if (guess == GUESS_LOCKED_OUT)
        peer_refuse(server, peer, REFUSE_LOCKED_OUT,
                    "too many wrong passwords from this address: wait a minute");
    return guess == GUESS_RIGHT;
}

static void send_welcome(const Server *server, Peer *peer, uint16_t first_use) {
    if (!rate_limiter_take(&peer->welcomes, WELCOMES, server->now_us)) return;
    const CookedMap *map = &server->travel.present;
    Message message = {.kind = MESSAGE_WELCOME,
                       .welcome = {.run_id = server->desc.seed,
                                   .tick = server->world->tick,
                                   .players_max = server->world->players_max,
                                   .package_count = map->packages.count,

                                   .epoch = map->epoch}};
    text_copy(message.welcome.game, sizeof message.welcome.game, server->world->game->name);
    text_copy(message.welcome.map, sizeof message.welcome.map, map->level->name);
    session_send(&peer->session, &message);

    const uint16_t end = (uint16_t)MIN(map->packages.count, first_use + USES_PER_LOGIN);
    for (uint16_t i = first_use; i < end; i++) {
        message =
            (Message){.kind = MESSAGE_USE, .use = use_of_package(&map->packages, i, map->epoch)};
        session_send(&peer->session, &message);
    }
}

void handshake_note_progress(const Server *server, Peer *peer) {
    peer->deadline_us = server->now_us + JOIN_WAIT_US;
}

static void log_in(Server *server, Peer *peer) {
    const Login *login = &peer->login;
    if (!knows_password(server, peer, login)) return;
    peer->state = PEER_WELCOMED;
    handshake_note_progress(server, peer);
    bans_refresh(&server->bans);
    if (!admit(server, peer)) return;
    if (!login->returning) // So that a host can ban someone who has left.
        log_line(
            log_within_limit(&server->peers.logins, TOPIC_LOGINS, server->desc.log, server->now_us),
            "Login from %s with key %s: %s", address_host_text(peer->address).text,
            public_key_text(&login->identity).text, login->name);
    send_welcome(server, peer, login->first_use);
}

static void check_proof(Server *server, Peer *peer) {
    peer->proven = encryption_check_proof(&peer->session.encryption, &peer->login.identity,
                                          &peer->login.proof);
    if (peer->proven)
        log_in(server, peer);
    else
        peer_refuse(server, peer, REFUSE_BAD_MESSAGE, "it could not prove who it is");
}

// Only the first Login says who it is, so that no link has more than one signature checked.
void handshake_login(Server *server, Peer *peer, const Login *login) {
    if (peer->state == PEER_WELCOMED) {
        send_welcome(server, peer, login->first_use);
    } else if (peer->state == PEER_CHALLENGED && peer->proven) {
        log_in(server, peer);
    } else if (peer->state == PEER_CHALLENGED && !peer->queued) {
        peer->login = *login;
        peer_enter_queue(server, peer);
    }
}

void handshake_work(Server *server) {
    Peers *peers = &server->peers;
    while (peers->queued_count > 0 &&
           rate_limiter_take(&peers->handshake_steps, STEPS, server->now_us)) {
        Peer *peer;
        do {
            peer = &peers->items[peers->next_queued_slot];
            peers->next_queued_slot = (uint16_t)((peers->next_queued_slot + 1) % peers->capacity);
        } while (!peer->queued);
        peer_leave_queue(server, peer);
        if (peer->state == PEER_CONNECTED)
            exchange_keys(server, peer);
        else
            check_proof(server, peer);
    }
}

static void take_over(Server *server, Peer *peer, Peer *old) {
    peer->session.inherited_repeats = session_repeats_needed(&old->session);
    if (old->readiness.redirect_serial != old->redirect.serial) {
        peer->redirect = old->redirect;
        peer->redirect.serial = 1;
    }
    peer_close(server, old);
}

bool handshake_join(Server *server, Peer *peer, const Join *join) {
    if (peer->state != PEER_WELCOMED) return peer->state == PEER_PLAYING;
    // If the map has changed since Welcome, the Pong says so and the client loads the new one.
    if (!admit(server, peer)) return false;
    if (join->has_ticket && !tickets_redeem(server, peer, &join->ticket)) return false;
    peer->arrival.portal = portal_named(server->world->level, join->portal);

    // The newest connection wins. A second copy of the player is told, or the two would take turns.
    Peer *rival = peer_playing_as(server, &peer->login.identity);
    if (rival && rival->login.instance != peer->login.instance)
        peer_refuse(server, rival, REFUSE_REPLACED,
                    "the same player has joined from another program");
    else if (rival)
        take_over(server, peer, rival);
    peer->state = PEER_PLAYING;
    peer->deadline_us = NEVER_US;
    return true;
}

void handshake_quit(Server *server, const Peer *peer) {
    // A player may quit in the middle of reconnecting, but not on behalf of another program.
    Peer *rival = peer_playing_as(server, &peer->login.identity);
    if (rival && rival->login.instance != peer->login.instance) return;
    if (rival && rival != peer) peer_close(server, rival);
    seats_quit(&server->seats, &peer->login.identity);
}
