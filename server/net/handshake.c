#include "server/net/handshake.h"

#include <inttypes.h>

#include "protocol/manifest.h"
#include "server/net/address_limits.h"
#include "shared/base/text.h"
#include "shared/base/version.h"
#include "shared/sim/portals.h"

#define LOGIN_WAIT_US (5 * SECOND_US)
// A key exchange or a signature check takes about 0.1 ms, so they use under a third of a core.
static const RateLimit PUBLIC_KEY_WORK = {32, SECOND_US / 3000};
static const RateLimit WELCOMES = {4, SECOND_US / 10};
static const LogTopic LOGINS = {"logins", {2048, SECOND_US}};

// Hello, answered by Challenge

// A link that is over its address's limits is closed at once, so that it does not count against the
// client's next attempt.
static bool may_begin(Handshake *handshake, Peer *peer, int64_t now_us) {
    Peers *peers = handshake->peers;
    if (address_limits_may_join(peers, peer) &&
        admission_take_handshake(handshake->admission, peer->address, now_us))
        return true;
    peer_refuse(peers, peer, now_us, REFUSE_CROWDED, CROWDED_TEXT);
    peer->session.transport->flush(peer->session.transport);
    peer_close(peers, peer);
    return false;
}

static void send_challenge(Peer *peer) {
    session_send(&peer->session,
                 &(Message){.kind = MESSAGE_CHALLENGE, .challenge = peer->challenge});
}

void handshake_hello(Handshake *handshake, Peer *peer, const Hello *hello, int64_t now_us) {
    Peers *peers = handshake->peers;
    if (hello->version != PROTOCOL_VERSION) {
        peer_refuse(peers, peer, now_us, REFUSE_INCOMPATIBLE,
                    "the server speaks protocol %d (Tickwarp %s) and the client %u",
                    PROTOCOL_VERSION, TICKWARP_VERSION, hello->version);
        return;
    }
    if (hello->rules != RULES_FINGERPRINT) {
        peer_refuse(peers, peer, now_us, REFUSE_OTHER_RULES,
                    "the server has other rules (%016" PRIx64 ", Tickwarp %s) than the client "
                    "(%016" PRIx64 "): build both from the same source",
                    RULES_FINGERPRINT, TICKWARP_VERSION, hello->rules);
        return;
    }
    if (peer->state != PEER_CONNECTED) {
        send_challenge(peer); // The first one was lost.
    } else if (!peer->queued && may_begin(handshake, peer, now_us)) {
        peer->exchange_key = hello->exchange_key;
        peer_enter_queue(peers, peer); // For exchange_keys().
    }
}

static void exchange_keys(Handshake *handshake, Peer *peer, int64_t now_us) {
    Encryption *encryption = &peer->session.encryption;
    encryption_begin(encryption, END_SERVER);
    if (!encryption_agree(encryption, &peer->exchange_key)) {
        peer_refuse(handshake->peers, peer, now_us, REFUSE_BAD_MESSAGE,
                    "its exchange key is not valid");
        return;
    }
    const Identity *identity = handshake->identity;
    encryption->server_identity = identity->public_key;
    peer->challenge = (Challenge){encryption->exchange_keys[END_SERVER], identity->public_key,
                                  encryption_prove(encryption, identity)};
    peer->state = PEER_CHALLENGED;
    peer->deadline_us = now_us + LOGIN_WAIT_US;
    send_challenge(peer);
}

// Login, answered by Welcome and a Use for each package

static void refuse_if_no_place(Peers *peers, Peer *peer, int64_t now_us) {
    const int32_t places = peers->seats->settings->server.max_spectators;
    if (!address_limits_may_watch(peers, peer))
        peer_refuse(peers, peer, now_us, REFUSE_ADDRESS_LIMIT,
                    "this address has all the spectators that one may (%d; server.max_per_address)",
                    peers->seats->settings->server.max_per_address);
    else if (!address_limits_has_place_for(peers, peer))
        peer_refuse(peers, peer, now_us, REFUSE_FULL,
                    "the server has no room for spectators (%d places)", places);
}

static void refuse_if_no_seat(Peers *peers, Peer *peer, int64_t now_us) {
    const uint16_t seats = peers_world(peers)->players_max;
    if (!address_limits_has_seat_for(peers, peer))
        peer_refuse(peers, peer, now_us, REFUSE_FULL, "the server is full (%u seats)", seats);
    else if (!address_limits_may_sit(peers, peer))
        peer_refuse(peers, peer, now_us, REFUSE_ADDRESS_LIMIT,
                    "this address has all the seats that one may (%d; server.max_per_address)",
                    peers->seats->settings->server.max_per_address);
}

// Refuses a peer that is banned, was kicked or has no room. A player or spectator who has been here
// and has not quit is admitted even to a full server, and waits there.
static bool admit(Handshake *handshake, Peer *peer, int64_t now_us) {
    Peers *peers = handshake->peers;
    peer->resumed = seats_know(peers->seats, &peer->login.identity);
    const bool expected = seats_expect(peers->seats, &peer->login.identity);
    if (bans_keep_out(handshake->bans, &peer->login.identity, peer->address))
        peer_refuse(peers, peer, now_us, REFUSE_BANNED, BANNED_TEXT);
    else if (admission_take_kick(handshake->admission, &peer->login.identity) &&
             peer->login.returning)
        peer_refuse(peers, peer, now_us, REFUSE_KICKED, KICKED_TEXT);
    else if (!expected && peer->login.spectating)
        refuse_if_no_place(peers, peer, now_us);
    else if (!expected)
        refuse_if_no_seat(peers, peer, now_us);
    return peer->state != PEER_REFUSED;
}

// A player whom this run has admitted before is not checked again, so that other people's wrong
// guesses cannot lock them out.
static bool knows_password(Handshake *handshake, Peer *peer, const Login *login, int64_t now_us) {
    Peers *peers = handshake->peers;
    const SecretKey *password = &handshake->admission->password;
    if (!password->present || seats_vouch_for(peers->seats, &login->identity)) return true;
    // Giving no password is not a guess: the menu tries that first, and only then asks for one.
    const SecretKey none = {.present = true};
    if (encryption_check_secret(&peer->session.encryption, &none, &login->password)) {
        peer_refuse(peers, peer, now_us, REFUSE_WRONG_PASSWORD,
                    "it needs a password: give it with --password-file, or as HOST?password=");
        return false;
    }
    const Guess guess =
        admission_check(handshake->admission, peer->address, &peer->session.encryption, password,
                        &login->password, now_us);
    if (guess == GUESS_WRONG)
        peer_refuse(peers, peer, now_us, REFUSE_WRONG_PASSWORD,
                    "wrong password: give the server's with --password-file, or as HOST?password=");
    if (guess == GUESS_LOCKED_OUT)
        peer_refuse(peers, peer, now_us, REFUSE_LOCKED_OUT,
                    "too many wrong passwords from this address: wait a minute");
    return guess == GUESS_RIGHT;
}

static void send_welcome(const Handshake *handshake, Peer *peer, uint16_t first_use,
                         int64_t now_us) {
    if (!rate_limiter_take(&peer->welcomes, WELCOMES, now_us)) return;
    const CookedMap *map = handshake->map;
    const World *world = peers_world(handshake->peers);
    Message message = {.kind = MESSAGE_WELCOME,
                       .welcome = {.run_id = handshake->run_id,
                                   .tick = world->tick,
                                   .players_max = world->players_max,
                                   .package_count = map->packages.count,
                                   .epoch = map->epoch,
                                   .game_rules = game_fingerprint(world->game)}};
    text_copy(message.welcome.game, sizeof message.welcome.game, world->game->name);
    text_copy(message.welcome.map, sizeof message.welcome.map, map->level->name);
    session_send(&peer->session, &message);

    const uint16_t end = (uint16_t)MIN(map->packages.count, first_use + USES_PER_LOGIN);
    for (uint16_t i = first_use; i < end; i++) {
        message =
            (Message){.kind = MESSAGE_USE, .use = use_of_package(&map->packages, i, map->epoch)};
        session_send(&peer->session, &message);
    }
}

static void log_in(Handshake *handshake, Peer *peer, int64_t now_us) {
    const Login *login = &peer->login;
    if (!knows_password(handshake, peer, login, now_us)) return;
    peer->state = PEER_WELCOMED;
    peer_extend_deadline(peer, now_us);
    bans_refresh(handshake->bans);
    if (!admit(handshake, peer, now_us)) return;
    if (!login->returning) // So that a host can ban someone who has left.
        log_line(log_within_limit(&handshake->logins, LOGINS, handshake->peers->log, now_us),
                 "Login from %s with key %s: %s", address_host_text(peer->address).text,
                 public_key_text(&login->identity).text, login->name);
    send_welcome(handshake, peer, login->first_use, now_us);
}

static void check_proof(Handshake *handshake, Peer *peer, int64_t now_us) {
    peer->proven = encryption_check_proof(&peer->session.encryption, &peer->login.identity,
                                          &peer->login.proof);
    if (peer->proven)
        log_in(handshake, peer, now_us);
    else
        peer_refuse(handshake->peers, peer, now_us, REFUSE_BAD_MESSAGE,
                    "it could not prove who it is");
}

// Only the first Login sets the identity, so that no link has more than one signature checked.
void handshake_login(Handshake *handshake, Peer *peer, const Login *login, int64_t now_us) {
    if (peer->state == PEER_WELCOMED) {
        send_welcome(handshake, peer, login->first_use, now_us);
    } else if (peer->state == PEER_CHALLENGED && peer->proven) {
        log_in(handshake, peer, now_us); // The rate limit put off the check of its password.
    } else if (peer->state == PEER_CHALLENGED && !peer->queued) {
        peer->login = *login;
        peer_enter_queue(handshake->peers, peer); // For check_proof().
    }
}

void handshake_work(Handshake *handshake, int64_t now_us) {
    Peers *peers = handshake->peers;
    while (peers->queued_count > 0 &&
           rate_limiter_take(&handshake->public_key_work, PUBLIC_KEY_WORK, now_us)) {
        Peer *peer;
        do {
            peer = &peers->items[handshake->next_queued_slot];
            handshake->next_queued_slot =
                (uint16_t)((handshake->next_queued_slot + 1) % peers->capacity);
        } while (!peer->queued);
        peer_leave_queue(peers, peer);
        if (peer->state == PEER_CONNECTED)
            exchange_keys(handshake, peer, now_us);
        else
            check_proof(handshake, peer, now_us);
    }
}

// Join, answered by Pong

// A client's new connection inherits the old one's estimate of loss, and any pending Redirect.
static void take_over(Peers *peers, Peer *peer, Peer *old) {
    peer->session.inherited_repeats = session_repeats_needed(&old->session);
    if (old->readiness.redirect_serial != old->redirect.serial) {
        peer->redirect = old->redirect;
        peer->redirect.serial = 1;
    }
    peer_close(peers, old);
}

static bool redeem_ticket(Handshake *handshake, Peer *peer, const Ticket *ticket, int64_t now_us) {
    Peers *peers = handshake->peers;
    const uint64_t unix_s = unix_seconds(now_us, handshake->unix_offset_us);
    Error error;
    if (!tickets_redeem(handshake->tickets, peers->seats, ticket, &peer->login.identity, unix_s,
                        &peer->arrival, &error)) {
        peer_refuse(peers, peer, now_us, REFUSE_BAD_TICKET, "%.190s", error.text);
        return false;
    }
    peer->resumed = false;
    return true;
}

// Changes the Login's name, if need be, to one that no other player or spectator has. `old` is the
// same player's earlier connection, or NULL.
static void make_name_unique(const Peers *peers, Peer *peer, const Peer *old) {
    const uint16_t own_seat = seats_find_own(peers->seats, &peer->login.identity);
    UniqueName unique = unique_name_start(peer->login.name);
    seats_avoid_names(peers->seats, own_seat, &unique);
    for (const Peer *other = peers->items; other < peers->items + peers->capacity; other++)
        if (other->state == PEER_PLAYING && other != old)
            unique_name_avoid(&unique, other->login.name);
    const char *present = old                   ? old->login.name
                          : own_seat != NO_SEAT ? peers->seats->items[own_seat].name
                                                : unique.wanted;
    text_copy(peer->login.name, NAME_SIZE, present);
    unique_name_choose(&unique, peer->login.name);
}

bool handshake_join(Handshake *handshake, Peer *peer, const Join *join, int64_t now_us) {
    Peers *peers = handshake->peers;
    if (peer->state != PEER_WELCOMED) return peer->state == PEER_PLAYING;
    // If the map has changed since Welcome, the Pong says so and the client loads the new one.
    if (!admit(handshake, peer, now_us)) return false;
    if (join->has_ticket && !redeem_ticket(handshake, peer, &join->ticket, now_us)) return false;
    peer->arrival.portal = portal_named(peers_world(peers)->level, join->portal);

    // The newest connection wins. Another program that plays as this player is refused, or the two
    // would keep replacing each other.
    Peer *rival = peer_playing_as(peers, &peer->login.identity);
    make_name_unique(peers, peer, rival);
    if (rival && rival->login.instance != peer->login.instance)
        peer_refuse(peers, rival, now_us, REFUSE_REPLACED,
                    "the same player has joined from another program");
    else if (rival)
        take_over(peers, peer, rival);
    peer->state = PEER_PLAYING;
    peer->deadline_us = NEVER_US;
    peer->ping_stamp = join->ping.stamp;
    return true;
}

// Quit

void handshake_quit(Peers *peers, const Peer *peer) {
    // A player may quit in the middle of reconnecting, but not on behalf of another program.
    Peer *rival = peer_playing_as(peers, &peer->login.identity);
    if (rival && rival->login.instance != peer->login.instance) return;
    if (rival && rival != peer) peer_close(peers, rival);
    seats_quit(peers->seats, &peer->login.identity);
}
