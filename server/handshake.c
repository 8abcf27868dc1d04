#include "server/handshake.h"

#include <inttypes.h>

#include "server/state.h"
#include "shared/base/text.h"
#include "shared/base/version.h"

#define LOGIN_WAIT_US (5 * SECOND_US)
#define JOIN_WAIT_US (30 * SECOND_US) // Renewed by each step of a download.

void handshake_hello(Server *server, Peer *peer, const Hello *hello) {
    if (hello->version != PROTOCOL_VERSION) {
        peer_refuse(server, peer, "the server speaks protocol %d (Tickwarp %s) and the client %u",
                    PROTOCOL_VERSION, TICKWARP_VERSION, hello->version);
        return;
    }
    if (hello->rules != RULES_FINGERPRINT) {
        peer_refuse(server, peer,
                    "the server has other rules (%016" PRIx64 ", Tickwarp %s) than the client "
                    "(%016" PRIx64 "): build both from the same source",
                    RULES_FINGERPRINT, TICKWARP_VERSION, hello->rules);
        return;
    }
    Seal *seal = &peer->channel.seal;
    if (peer->state == PEER_CONNECTED) {
        if (!seal_agree(seal, &hello->exchange_key)) {
            peer_refuse(server, peer, "its exchange key is not valid");
            return;
        }
        const Identity *identity = &server->desc.identity;
        peer->challenge = (Challenge){seal->exchange_keys[END_SERVER], identity->public_key,
                                      seal_prove(seal, identity)};
        peer->state = PEER_CHALLENGED;
        peer->deadline_us = server->now_us + LOGIN_WAIT_US;
    }
    channel_send(&peer->channel,
                 &(Message){.kind = MESSAGE_CHALLENGE, .challenge = peer->challenge});
}

// Whoever has a score here is let in even so, to watch until a seat is free.
static bool admit(Server *server, Peer *peer) {
    peer->resumed = seats_know(&server->seats, &peer->login.identity);
    if (peer->resumed || seats_have_room(&server->seats)) return true;
    peer_refuse(server, peer, "the server is full (%u seats)", server->world->players_max);
    return false;
}

static void send_welcome(const Server *server, Peer *peer, uint16_t first_use) {
    const PackageSet *packages = server->desc.packages;
    Message message = {.kind = MESSAGE_WELCOME,
                       .welcome = {.run_id = server->desc.seed,
                                   .tick = server->world->tick,
                                   .players_max = server->world->players_max,
                                   .package_count = packages->count,
                                   .game = "arena"}};
    text_copy(message.welcome.map, sizeof message.welcome.map, server->desc.level->name);
    channel_send(&peer->channel, &message);

    const uint16_t end = (uint16_t)MIN(packages->count, first_use + USES_PER_LOGIN);
    for (uint16_t i = first_use; i < end; i++) {
        const Package *package = &packages->items[i];
        message = (Message){.kind = MESSAGE_USE,
                            .use = {i, (uint32_t)package->bytes.size, package->hash, ""}};
        text_copy(message.use.name, sizeof message.use.name, package->name);
        channel_send(&peer->channel, &message);
    }
}

void handshake_note_progress(const Server *server, Peer *peer) {
    peer->deadline_us = server->now_us + JOIN_WAIT_US;
}

void handshake_login(Server *server, Peer *peer, const Login *login) {
    if (peer->state == PEER_CHALLENGED) {
        if (!seal_check_proof(&peer->channel.seal, &login->identity, &login->proof)) {
            peer_refuse(server, peer, "it could not prove who it is");
            return;
        }
        peer->login = *login;
        peer->state = PEER_WELCOMED;
        handshake_note_progress(server, peer);
        if (!admit(server, peer)) return;
    }
    if (peer->state == PEER_WELCOMED) send_welcome(server, peer, login->first_use);
}

static Peer *find_rival(const Server *server, const Peer *peer) {
    const Peers *peers = &server->peers;
    for (Peer *other = peers->items; other < peers->items + peers->capacity; other++)
        if (other != peer && other->state == PEER_PLAYING &&
            public_key_equal(&other->login.identity, &peer->login.identity))
            return other;
    return NULL;
}

bool handshake_join(Server *server, Peer *peer, const Join *join) {
    if (peer->state != PEER_WELCOMED) return peer->state == PEER_PLAYING;
    if (!hash_equal(&join->level, &server->desc.level->hash)) {
        peer_refuse(server, peer, "it loaded another map than %s", server->desc.level->name);
        return false;
    }
    if (!admit(server, peer)) return false;

    // The newest connection wins. A second copy of the player is told, or the two would take turns.
    Peer *rival = find_rival(server, peer);
    if (rival && rival->login.instance != peer->login.instance)
        peer_refuse(server, rival, "the same player has joined from another program");
    else if (rival)
        peer_close(server, rival);
    peer->state = PEER_PLAYING;
    peer->deadline_us = NEVER_US;
    return true;
}

void handshake_quit(Server *server, const Peer *peer) {
    // A player may quit in the middle of reconnecting, but not on behalf of another program.
    Peer *rival = find_rival(server, peer);
    if (rival && rival->login.instance != peer->login.instance) return;
    if (rival) peer_close(server, rival);
    seats_quit(&server->seats, &peer->login.identity);
}
