#include "server/net/lan_responder.h"

#include <errno.h>
#include <sodium.h>

#include "protocol/discovery.h"
#include "shared/base/memory.h"
#include "shared/base/rate_limit.h"
#include "shared/base/text.h"
#include "shared/system/lan.h"
#include "shared/system/thread.h"

#define UPDATE_INTERVAL_US (100 * MILLISECOND_US)
static const RateLimit READS = {64, SECOND_US / 500}; // The system drops the rest of a flood.

struct LanResponder {
    const Settings *settings;
    Clock *clock;
    Address bound;
    InterfaceAddress link; // The interface of `bound`. Unused if the game listens on all addresses.
    LanSockets sockets;
    Thread thread;
    int64_t update_us;
    Mutex mutex;
    Advert advert; // Under the mutex. It is not valid, and so is not sent, until the first update.
};

static bool may_answer(const LanResponder *responder, const LanDatagram *probe) {
    const Ip sender = probe->sender.ip;
    const InterfaceAddress *link = &responder->link;
    const bool everywhere = ip_is_any(responder->bound.ip);
    if (probe->kind == LAN_LOOPBACK) return ip_is_loopback(sender);
    // No router passes on a packet from a link-local address, so the internet gets no answer.
    if (probe->kind == LAN_IPV6)
        return ip_is_link_local(sender) &&
               (everywhere || probe->sender.scope_id == link->interface);
    return everywhere ||
           ip_equal(ip_prefix(sender, link->prefix_bits), ip_prefix(link->ip, link->prefix_bits));
}

static void answer(LanResponder *responder, const LanDatagram *probe) {
    mutex_lock(&responder->mutex);
    Advert advert = responder->advert;
    mutex_unlock(&responder->mutex);
    if (!may_answer(responder, probe) || !probe_read(probe->data, probe->size, &advert.stamp))
        return;
    uint8_t data[PROBE_SIZE];
    const size_t size = advert_write(data, &advert);
    if (size > 0) lan_answer(&responder->sockets, probe, data, size);
}

static void *respond(void *argument) {
    LanResponder *responder = argument;
    RateLimiter reads = {0};
    while (lan_wait(&responder->sockets)) {
        LanDatagram probe;
        if (!rate_limiter_take(&reads, READS, clock_now_us(responder->clock)))
            clock_spend(responder->clock, READS.interval_us);
        else if (lan_receive(&responder->sockets, &probe))
            answer(responder, &probe);
    }
    return NULL;
}

static InterfaceAddress find_link(Ip ip) {
    const InterfaceAddresses list = lan_interface_addresses();
    for (uint8_t i = 0; i < list.count; i++)
        if (ip_equal(list.items[i].ip, ip)) return list.items[i];
    return (InterfaceAddress){.ip = ip, .prefix_bits = IP_BITS};
}

// Programs on this machine can reach the game at any of its addresses.
static bool open_sockets(LanSockets *sockets, Ip bound) {
    if (!lan_listen(sockets, LAN_LOOPBACK, DISCOVERY_PORT)) return false;
    if (ip_is_loopback(bound)) return true;
    if (ip_is_v4(bound)) return lan_listen(sockets, LAN_IPV4, DISCOVERY_PORT);
    const bool has_ipv6 = lan_listen(sockets, LAN_IPV6, DISCOVERY_PORT);
    return ip_is_any(bound) ? lan_listen(sockets, LAN_IPV4, DISCOVERY_PORT) : has_ipv6;
}

LanResponder *lan_responder_create(Address bound, const Settings *settings, Clock *clock,
                                   const Log *log) {
    if (!settings->server.lan || (settings->server.local && address_is_loopback(bound)))
        return NULL;
    LanSockets sockets = LAN_SOCKETS_CLOSED;
    if (!open_sockets(&sockets, bound.ip)) {
        log_warning(log, "Players will not see this server in their list: UDP port %d: %s",
                    DISCOVERY_PORT, strerror(errno));
        lan_close(&sockets);
        return NULL;
    }
    LanResponder *responder = NEW(LanResponder, 1);
    *responder = (LanResponder){.settings = settings,
                                .clock = clock,
                                .bound = bound,
                                .link = find_link(bound.ip),
                                .sockets = sockets,
                                .mutex = MUTEX_INITIALIZER};
    randombytes_buf(&responder->advert.server_id, sizeof responder->advert.server_id);
    responder->thread = thread_start(respond, responder);
    return responder;
}

void lan_responder_destroy(LanResponder *responder) {
    if (!responder) return;
    lan_interrupt(&responder->sockets);
    thread_join(responder->thread);
    lan_close(&responder->sockets);
    memory_free(responder);
}

// The update is due if it would be by the next pass, so the advert is fresh before a long sleep.
void lan_responder_update(LanResponder *responder, const World *world, int64_t wake_us) {
    if (!responder || wake_us < responder->update_us) return;
    responder->update_us = clock_now_us(responder->clock) + UPDATE_INTERVAL_US;
    const Settings *settings = responder->settings;
    Advert advert = {.server_id = responder->advert.server_id,
                     .ip = responder->bound.ip,
                     .port = responder->bound.port,
                     .players_max = world->players_max,
                     .locked = settings->run.password[0] != '\0'};
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world->players[seat].present && !world->players[seat].bot) advert.people++;
    text_copy(advert.name, sizeof advert.name, settings->server.name);
    text_copy(advert.game, sizeof advert.game, world->game->name);
    text_copy(advert.map, sizeof advert.map, world->level->name);
    mutex_lock(&responder->mutex);
    responder->advert = advert;
    mutex_unlock(&responder->mutex);
}
