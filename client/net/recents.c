#include "client/net/recents.h"

#include <assert.h>
#include <string.h>

#include "shared/base/text.h"

#define REPEAT_US (250 * MILLISECOND_US)
#define NEXT_ADDRESS_US (600 * MILLISECOND_US)
#define TIMEOUT_US (3 * SECOND_US) // Counted from the start of the last look-up.

static_assert((int)RECENTS_MAX <= (int)LINKS_PER_BANK, "each has a link of one bank");

static Path file_of(const Recents *recents) {
    const char *folder = recents->desc->state_folder.text;
    const bool kept = *folder && !recents->desc->no_recents;
    return kept ? path_format("%s/recent-servers", folder) : (Path){0};
}

static void append(RecentList *list, const char *address) {
    for (uint8_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].address, address) == 0) return;
    if (list->count < RECENTS_MAX)
        text_copy(list->items[list->count++].address, SERVER_ADDRESS_SIZE, address);
}

static void load(Recents *recents) {
    Bytes text;
    Error error;
    Url url;
    if (!file_read(file_of(recents).text, 1 << 16, &text, &error)) return;
    for (char *rest = (char *)text.data, *line; (line = strsep(&rest, "\n"));)
        if (url_parse_foreign(line, &url, &error))
            append(&recents->list, destination_of(&url).name);
    bytes_free(&text);
}

void recents_init(Recents *recents, const ClientDesc *desc, LoginIdentity *login_identity) {
    *recents = (Recents){.desc = desc, .login_identity = login_identity};
    load(recents);
}

void recents_note_arrival(Recents *recents, const Destination *server) {
    if (destination_is_local(server)) return;
    RecentList *list = &recents->list;
    const RecentList before = *list;
    *list = (RecentList){0};
    append(list, server->name);
    // Another client may have added a server to the file since this one read it.
    const Path file = file_of(recents);
    const int lock = file_lock_for_edit(file.text);
    load(recents);
    for (uint8_t i = 0; i < before.count; i++)
        append(list, before.items[i].address);

    char text[RECENTS_MAX * SERVER_ADDRESS_SIZE + 1], *end = text;
    for (uint8_t i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, list->items[i].address), "\n");
    Error error;
    if (*file.text && !file_write(file.text, text, (size_t)(end - text), WRITE_REPLACE, &error))
        log_warning(recents->desc->log, "This server will not be remembered: %s", error.text);
    file_unlock(lock);
}

static void locate_next(Recents *recents, int64_t now_us) {
    if (recents->located_count == recents->list.count) return;
    Url url;
    Error error;
    url_parse(recents->list.items[recents->located_count].address, &url, &error);
    recents->desc->locator->start(recents->desc->locator, &url);
    recents->give_up_us = now_us + TIMEOUT_US;
}

void recents_ask(Recents *recents, int64_t now_us) {
    recents_stop_asking(recents);
    *recents = (Recents){.desc = recents->desc,
                         .login_identity = recents->login_identity,
                         .list = recents->list,
                         .asking = true};
    for (uint8_t i = 0; i < recents->list.count; i++)
        recents->list.items[i].state = RECENT_ASKING;
    locate_next(recents, now_us);
}

static void send_query(Recents *recents, Session *session) {
    const Query query = {.stamp = (uint32_t)clock_now_us(recents->desc->clock)};
    session_send(session, &(Message){.kind = MESSAGE_QUERY, .query = query});
}

static void take_info(const Recents *recents, RecentServer *server, const Info *info,
                      int64_t arrived_us) {
    server->state = RECENT_ANSWERED;
    server->info = *info;
    server->ping_ms = (uint32_t)(stamp_age_us(info->stamp, arrived_us) / MILLISECOND_US);
    log_line(recents->desc->log, "%s: %s on %s, %u of %u seats taken by people, %u ms",
             server->address, info->game, info->map, info->people, info->players_max,
             server->ping_ms);
}

bool recents_take_event(Recents *recents, NetEvent *event) {
    const uint16_t index = link_slot(event->link) % LINKS_PER_BANK;
    if (index >= RECENTS_MAX || recents->queries[index].session.link != event->link) return false;
    Session *session = &recents->queries[index].session;
    Message message;
    if (event->kind == NET_CONNECTED) {
        recents->queries[index].connected = true;
        send_query(recents, session);
    } else if (event->kind == NET_PACKET &&
               session_read(session, event, &message) == READ_MESSAGE &&
               message.kind == MESSAGE_INFO) {
        take_info(recents, &recents->list.items[index], &message.info, event->time_us);
        session_close(session);
    }
    return true;
}

static void poll_locator(Recents *recents, int64_t now_us) {
    Locator *locator = recents->desc->locator;
    AddressList *addresses = &recents->queries[recents->located_count].addresses;
    if (locator->poll(locator, addresses, &(Error){0}) == LOCATE_RUNNING) return;
    locator->settle(locator, false);
    recents->located_count++;
    locate_next(recents, now_us);
}

// Each server has one link, so its addresses take turns on it.
static void dial_if_due(Recents *recents, uint8_t index, int64_t now_us) {
    RecentQuery *query = &recents->queries[index];
    const AddressList *addresses = &query->addresses;
    if (query->connected || addresses->count == 0 || now_us < query->dial_us) return;
    query->dial_us = addresses->count > 1 ? now_us + NEXT_ADDRESS_US : NEVER_US;
    Transport *transport = recents->desc->transport;
    LoginIdentity *login_identity = recents->login_identity;
    const LinkId link =
        link_id((uint16_t)(login_identity->first_slot + index), login_identity->dial_count++);
    session_close(&query->session);
    session_open(&query->session, transport, link, END_CLIENT);
    transport->connect(transport, link, addresses->items[query->dial_count++ % addresses->count]);
}

void recents_tick(Recents *recents, int64_t now_us) {
    if (!recents->asking) return;
    if (recents->located_count < recents->list.count) poll_locator(recents, now_us);
    for (uint8_t i = 0; i < recents->located_count; i++)
        dial_if_due(recents, i, now_us);
    if (now_us >= recents->give_up_us) recents_stop_asking(recents);
    if (now_us < recents->repeat_us) return;
    recents->repeat_us = now_us + REPEAT_US;
    for (uint8_t i = 0; i < recents->list.count; i++)
        if (recents->queries[i].connected) send_query(recents, &recents->queries[i].session);
}

void recents_stop_asking(Recents *recents) {
    if (!recents->asking) return;
    recents->asking = false;
    recents->desc->locator->settle(recents->desc->locator, false);
    for (uint8_t i = 0; i < recents->list.count; i++) {
        session_close(&recents->queries[i].session);
        RecentServer *server = &recents->list.items[i];
        if (server->state == RECENT_ASKING) server->state = RECENT_SILENT;
    }
}
