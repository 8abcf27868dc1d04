#include "client/net/lan_search.h"

#include <jansson.h>

#include "protocol/message.h"

#define SEARCH_US SECOND_US
#define SEARCH_PROBE_US (250 * MILLISECOND_US) // Wi-Fi often loses a broadcast.
#define BROWSE_PROBE_US SECOND_US
#define FORGET_AFTER_US (4 * SECOND_US)
// The time that a server's other adverts are given to arrive, before its address is printed.
#define REPORT_AFTER_US (50 * MILLISECOND_US)

enum { ANSWERS_PER_PASS_MAX = 128 };

void lan_search_start(LanSearch *search, int64_t now_us) {
    *search = (LanSearch){.desc = search->desc,
                          .searching = search->desc->locator->broadcast != NULL,
                          .began_us = now_us,
                          .probe_us = now_us};
}

static Address address_of(const Advert *advert, Address sender) {
    const Ip ip = ip_is_any(advert->ip) ? sender.ip : advert->ip;
    return (Address){ip, advert->port, ip_is_link_local(ip) ? sender.scope_id : 0};
}

// One server is heard over loopback, IPv4 and IPv6. It is listed once, by the first in that order.
static void take_answer(LanSearch *search, const LanDatagram *answer, int64_t arrived_us) {
    Advert advert;
    if (!advert_read(answer->data, answer->size, &advert)) return;
    const int64_t ping_us = stamp_age_us(advert.stamp, arrived_us);
    const bool from_elsewhere = !address_is_loopback(answer->sender);
    if (ping_us > arrived_us - search->began_us || (from_elsewhere && ip_is_loopback(advert.ip)))
        return;

    LanList *list = &search->list;
    uint8_t index = 0;
    while (index < list->count && list->items[index].advert.server_id != advert.server_id)
        index++;
    if (index == LAN_SERVERS_MAX) return;
    const bool is_new = index == list->count;
    if (is_new) search->found[list->count++].reported = false;
    LanServer *server = &list->items[index];
    if (is_new || answer->kind < search->found[index].kind) {
        search->found[index].kind = answer->kind;
        server->address = address_text(address_of(&advert, answer->sender));
    }
    if (answer->kind != search->found[index].kind) return;
    search->found[index].heard_us = arrived_us;
    server->advert = advert;
    server->ping_ms = (uint32_t)(ping_us / MILLISECOND_US);
}

static void report(const LanServer *server, const Log *log) {
    const Advert *advert = &server->advert;
    log_line(log, "%s: %s, %s on %s, %u of %u seats taken by people, %u ms%s", server->address.text,
             advert->name, advert->game, advert->map, advert->people, advert->players_max,
             server->ping_ms, advert->locked ? ", locked" : "");
    log_event(log, "found", "{sssssssssisisbsi}", "address", server->address.text, "name",
              advert->name, "game", advert->game, "map", advert->map, "people", advert->people,
              "max_players", advert->players_max, "locked", advert->locked, "ping_ms",
              (int)server->ping_ms);
}

static void review_list(LanSearch *search, int64_t now_us) {
    LanList *list = &search->list;
    uint8_t kept = 0;
    for (uint8_t i = 0; i < list->count; i++) {
        const int64_t silent_us = now_us - search->found[i].heard_us;
        if (!search->found[i].reported && (silent_us > REPORT_AFTER_US || !search->searching)) {
            search->found[i].reported = true;
            report(&list->items[i], search->desc->log);
        }
        if (silent_us > FORGET_AFTER_US) continue;
        list->items[kept] = list->items[i];
        search->found[kept++] = search->found[i];
    }
    list->count = kept;
}

void lan_search_tick(LanSearch *search, bool browsing, int64_t now_us) {
    if (browsing && !search->searching) lan_search_start(search, now_us);
    if (!search->searching) return;
    Locator *locator = search->desc->locator;
    Clock *clock = search->desc->clock;
    LanDatagram answer;
    int64_t age_us;
    for (int i = 0; i < ANSWERS_PER_PASS_MAX && locator->receive(locator, &answer, &age_us); i++)
        take_answer(search, &answer, clock_now_us(clock) - age_us);

    const bool fresh = now_us - search->began_us < SEARCH_US;
    search->searching = browsing || (fresh && !search->browsing);
    search->browsing = browsing;
    review_list(search, now_us);
    if (!search->searching || now_us < search->probe_us) return;
    search->probe_us = now_us + (fresh ? SEARCH_PROBE_US : BROWSE_PROBE_US);
    uint8_t probe[PROBE_SIZE];
    probe_write(probe, (uint32_t)clock_now_us(clock));
    locator->broadcast(locator, probe, sizeof probe);
}
