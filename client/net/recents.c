#include "client/net/recents.h"

#include <assert.h>
#include <string.h>

#include "client/state.h"
#include "shared/base/text.h"

#define REPEAT_US (250 * MILLISECOND_US)
#define PATIENCE_US (3 * SECOND_US) // From the last look-up to begin.

static_assert((int)RECENTS_MAX <= (int)LINKS_PER_BANK, "each has a link of one bank");

static Path file_of(const Client *client) {
    const char *folder = client->desc.state_folder.text;
    const bool kept = *folder && client->desc.settings->client.count == 0;
    return kept ? path_format("%s/recent-servers", folder) : (Path){0};
}

static void append(RecentList *list, const char *address) {
    for (uint8_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].address, address) == 0) return;
    if (list->count < RECENTS_MAX)
        text_copy(list->items[list->count++].address, SERVER_ADDRESS_SIZE, address);
}

void recents_load(Client *client) {
    Bytes text;
    Error error;
    Url url;
    if (!file_read(file_of(client).text, 1 << 16, &text, &error)) return;
    for (char *rest = (char *)text.data, *line; (line = strsep(&rest, "\n"));)
        if (url_parse_foreign(line, &url, &error))
            append(&client->recents.list, destination_of(&url).name);
    bytes_free(&text);
}

void recents_note_arrival(Client *client) {
    if (destination_is_local(&client->destination)) return;
    RecentList *list = &client->recents.list;
    const RecentList before = *list;
    *list = (RecentList){0};
    append(list, client->destination.name);
    // Another client may have added a server to the file since this one read it.
    const Path file = file_of(client);
    const int lock = file_lock_for_edit(file.text);
    recents_load(client);
    for (uint8_t i = 0; i < before.count; i++)
        append(list, before.items[i].address);

    char text[RECENTS_MAX * SERVER_ADDRESS_SIZE + 1], *end = text;
    for (uint8_t i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, list->items[i].address), "\n");
    Error error;
    if (*file.text && !file_write(file.text, text, (size_t)(end - text), WRITE_REPLACE, &error))
        log_warning(client->desc.log, "This server will not be remembered: %s", error.text);
    file_unlock(lock);
}

static void locate_next(Client *client) {
    Recents *recents = &client->recents;
    if (recents->located_count == recents->list.count) return;
    Url url;
    Error error;
    url_parse(recents->list.items[recents->located_count].address, &url, &error);
    client->desc.locator->start(client->desc.locator, &url);
    recents->give_up_us = client->now_us + PATIENCE_US;
}

bool recents_ask(Client *client, Error *error) {
    if (client->game || client->travel) return FAIL(error, "leave this game first");
    recents_stop_asking(client);
    Recents *recents = &client->recents;
    *recents = (Recents){.list = recents->list, .asking = true};
    for (uint8_t i = 0; i < recents->list.count; i++)
        recents->list.items[i].state = RECENT_ASKING;
    locate_next(client);
    return true;
}

static void send_query(Client *client, Session *session) {
    const Query query = {.stamp = (uint32_t)clock_now_us(client->desc.clock)};
    session_send(session, &(Message){.kind = MESSAGE_QUERY, .query = query});
}

static void take_info(const Client *client, RecentServer *server, const Info *info,
                      int64_t arrived_us) {
    server->state = RECENT_ANSWERED;
    server->info = *info;
    server->ping_ms = (uint32_t)(stamp_age_us(info->stamp, arrived_us) / MILLISECOND_US);
    log_line(client->desc.log, "%s: %s, %u of %u seats taken by people, %u ms", server->address,
             server->info.map, info->people, info->players_max, server->ping_ms);
}

bool recents_take_event(Client *client, NetEvent *event) {
    Recents *recents = &client->recents;
    const uint16_t index = link_slot(event->link) % LINKS_PER_BANK;
    if (index >= RECENTS_MAX || recents->sessions[index].link != event->link) return false;
    Session *session = &recents->sessions[index];
    Message message;
    if (event->kind == NET_CONNECTED) {
        recents->connected[index] = true;
        send_query(client, session);
    } else if (event->kind == NET_PACKET &&
               session_read(session, event, &message) == READ_MESSAGE &&
               message.kind == MESSAGE_INFO) {
        take_info(client, &recents->list.items[index], &message.info, event->time_us);
        session_close(session);
    }
    return true;
}

static void dial_if_located(Client *client) {
    Recents *recents = &client->recents;
    Locator *locator = client->desc.locator;
    Transport *transport = client->desc.transport;
    Address address = {0};
    Error error;
    const LocateState state = locator->poll(locator, &address, &error);
    if (state == LOCATE_RUNNING) return;
    locator->settle(locator, false);
    const uint8_t index = recents->located_count++;
    if (state == LOCATE_FOUND) {
        Applicant *applicant = &client->players->applicant;
        const LinkId link =
            link_id((uint16_t)(applicant->first_slot + index), applicant->dial_count++);
        session_open(&recents->sessions[index], transport, link, END_CLIENT);
        transport->connect(transport, link, address);
    }
    locate_next(client);
}

void recents_tick(Client *client) {
    Recents *recents = &client->recents;
    if (!recents->asking) return;
    if (recents->located_count < recents->list.count) dial_if_located(client);
    if (client->now_us >= recents->give_up_us) recents_stop_asking(client);
    if (client->now_us < recents->repeat_us) return;
    recents->repeat_us = client->now_us + REPEAT_US;
    for (uint8_t i = 0; i < recents->list.count; i++)
        if (recents->connected[i]) send_query(client, &recents->sessions[i]);
}

void recents_stop_asking(Client *client) {
    Recents *recents = &client->recents;
    if (!recents->asking) return;
    recents->asking = false;
    client->desc.locator->settle(client->desc.locator, false);
    for (uint8_t i = 0; i < recents->list.count; i++) {
        session_close(&recents->sessions[i]);
        RecentServer *server = &recents->list.items[i];
        if (server->state == RECENT_ASKING) server->state = RECENT_SILENT;
    }
}
