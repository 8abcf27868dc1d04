#include "server/admin/status.h"

#include <inttypes.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/log/world_report.h"

// How far the client's world is behind the server's. A silent client falls further behind each
// tick.
static uint32_t lag_ticks(const Peers *peers, const Peer *peer) {
    const uint32_t at_ping = (uint16_t)(peer->ping_tick - peer->readiness.stepped_tick);
    const bool quiet = peer->spectator ? !peer_is_responsive(peers, peer)
                                       : peer->inputs.silent_ticks >= NEUTRAL_AFTER_TICKS;
    return at_ping + (quiet ? peers_world(peers)->tick - peer->ping_tick : 0);
}

static SeatDetails details_of_seat(const void *context, uint16_t index) {
    const Peers *peers = context;
    const Seat *seat = &peers->seats->items[index];
    SeatDetails details = {0};
    if (seat->holder != HOLDER_PERSON) {
        snprintf(details.columns, sizeof details.columns, "%42s", "");
        return details;
    }
    const Peer *peer = peer_in_seat(peers, index);
    const uint32_t lag = peer ? lag_ticks(peers, peer) : seat->silent_ticks;
    const bool away = peers_world(peers)->players[index].away;
    const uint32_t away_seconds = away ? seat->silent_ticks / TICKS_PER_SECOND : 0;
    const AddressText address = peer ? address_host_text(peer->address) : (AddressText){"-"};
    snprintf(details.columns, sizeof details.columns, "%4u ms %6" PRIu32 " %6" PRIu32 " s  %-15s  ",
             seat->rtt_ms, lag, away_seconds, address.text);
    details.fields =
        json_pack("{sisIsIss?ss}", "ping_ms", seat->rtt_ms, "lag_ticks", (json_int_t)lag,
                  "away_seconds", (json_int_t)away_seconds, "address", peer ? address.text : NULL,
                  "key", public_key_text(&seat->identity).text);
    return details;
}

static bool is_watching(const Peer *peer) {
    return peer->state == PEER_PLAYING && peer->seat == NO_SEAT;
}

void status_report(const Peers *peers, uint32_t late_ticks) {
    const Peer *end = peers->items + peers->capacity;
    json_t *spectators = json_array();
    for (const Peer *peer = peers->items; peer < end; peer++)
        if (is_watching(peer))
            json_array_append_new(spectators,
                                  json_pack("{ssssss}", "name", peer->login.name, "address",
                                            address_host_text(peer->address).text, "key",
                                            public_key_text(&peer->login.identity).text));
    const StatusDetails details = {
        "   ping    lag     away  address          ", details_of_seat, peers,
        json_pack("{sIso}", "late_ticks", (json_int_t)late_ticks, "spectators", spectators)};
    report_status(peers->log, peers_world(peers), &details);
    for (const Peer *peer = peers->items; peer < end; peer++)
        if (is_watching(peer))
            log_line(peers->log, "  watching from %s: %s", address_host_text(peer->address).text,
                     peer->login.name);
    if (late_ticks > 0) log_line(peers->log, "Late ticks so far: %" PRIu32, late_ticks);
}

static Info status_page(const World *world, const Settings *settings, uint8_t page) {
    Info info = {.players_max = world->players_max,
                 .locked = settings->run.password[0] != '\0',
                 .mode = world->match.mode,
                 .page = page};
    text_copy(info.name, sizeof info.name, settings->server.name);
    text_copy(info.game, sizeof info.game, world->game->name);
    text_copy(info.map, sizeof info.map, world->level->name);
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        const Player *player = &world->players[seat];
        if (!player->present) continue;
        ++*(player->bot ? &info.bots : &info.people);
        if (info.locked) continue;
        info.page_count = (uint8_t)(seat / INFO_PAGE_SEATS + 1);
        if (seat / INFO_PAGE_SEATS != page) continue;
        InfoSeat *holder = &info.seats[seat % INFO_PAGE_SEATS];
        *holder = (InfoSeat){true, player->bot, player->away, player->standing.score, ""};
        memcpy(holder->name, player->name, sizeof holder->name);
    }
    return info;
}

void status_answer_query(const World *world, const Settings *settings, Peer *peer,
                         const Query *query) {
    Info info = status_page(world, settings, query->page);
    info.stamp = query->stamp;
    session_send(&peer->session, &(Message){.kind = MESSAGE_INFO, .info = info});
}
