#include "client/net/trip.h"

#include <string.h>
#include <strings.h>

#include "client/net/reconnect.h"
#include "client/net/session.h"
#include "client/net/split_screen.h"
#include "client/present/frontend.h"
#include "client/present/notice.h"
#include "protocol/report.h"
#include "shared/base/text.h"
#include "shared/level/url_settings.h"

#define PATIENCE_US (5 * SECOND_US)
#define ASK_INTERVAL_US (100 * MILLISECOND_US)

enum { TICKET_PATIENCE_PINGS = 50, JOIN_PATIENCE_PINGS = 50 }; // About five seconds, awake.

static void end_trip(Client *client, bool arrived) {
    Trip *trip = client->trip;
    // If Join got there, that server must not keep a second copy of the player.
    channel_send_farewell(&trip->connection.channel, &(Message){.kind = MESSAGE_QUIT});
    channel_close(&trip->connection.channel);
    pending_level_destroy(trip->pending);
    client->desc.locator->settle(client->desc.locator, arrived);
    client->dial_count = trip->applicant.dial_count;
    memory_free(trip);
    client->trip = NULL;
}

void trip_cancel(Client *client) {
    if (client->trip) end_trip(client, false);
}

static void fail_trip(Client *client, const char *reason) {
    session_report_failure(client, "Connection failed with", &client->trip->destination, reason);
    end_trip(client, false);
    if (client->game)
        notice_show(client, client->reason.text);
    else
        session_give_up(client);
}

void trip_start(Client *client, const Url *url) {
    trip_cancel(client);
    recents_stop_asking(client);
    Trip *trip = client->trip = NEW(Trip, 1);
    trip->destination = destination_of(url);
    passwords_recall(&client->passwords, &trip->destination);
    if (!client->game)
        session_quit(client); // Ends any farewell, whose destination is about to be replaced.
    // Its links are the first player's other bank, beside the game that goes on.
    trip->applicant = client->players->applicant;
    trip->applicant.first_slot ^= LINKS_PER_BANK;
    trip->applicant.dial_count = MAX(trip->applicant.dial_count, client->dial_count);
    const char *name = url_option(url, "name");
    applicant_set_name(&trip->applicant, name ? name : client->desc.settings->client.name, 0,
                       client->desc.player_count);
    memcpy(trip->join.portal, url->portal, sizeof trip->join.portal);
    trip->second_join = trip->join;
    if (!client->game) client->destination = trip->destination;
    client->left = client->failed = false;
    client->desc.locator->start(client->desc.locator, url);
}

bool trip_browse(Client *client, const char *text, TravelKind kind, Error *error) {
    // Only what was typed is checked: an inherited option may be meant for a later game.
    Url url, typed;
    if (!url_browse(&client->destination.url, text, &kind, &url, error) ||
        !url_browse(&(Url){0}, text, &kind, &typed, error) ||
        !url_check_use(&typed, url_use_by_client(&url), error) ||
        !passwords_offer_file(&client->passwords, client->desc.settings, &url, error))
        return false;
    trip_start(client, &url);
    return true;
}

void trip_take_order(Client *client, const Order *order) {
    Url url;
    Error error;
    if (!url_parse_foreign(order->url, &url, &error)) {
        log_warning(client->desc.log, "Ignored the server's order to travel: %s", error.text);
        return;
    }
    trip_start(client, &url);
}

bool trip_take_event(Client *client, NetEvent *event) {
    Trip *trip = client->trip;
    if (!trip ||
        link_slot(event->link) / LINKS_PER_BANK != trip->applicant.first_slot / LINKS_PER_BANK)
        return false;
    if (event->link != trip->connection.channel.link) {
        if (trip->pending) pending_level_take(trip->pending, event, client->now_us);
        return true;
    }
    Message message;
    if (event->kind != NET_PACKET ||
        channel_read(&trip->connection.channel, event, &message) != READ_MESSAGE)
        return true;
    if (message.kind == MESSAGE_PULSE)
        connection_take_pulse(&trip->connection, &message.pulse, event->time_us);
    if (message.kind == MESSAGE_REFUSE) fail_trip(client, message.refuse.reason);
    return true;
}

void trip_locate_server(Client *client) {
    Trip *trip = client->trip;
    if (!trip || trip->state != TRIP_LOCATING) return;
    Locator *locator = client->desc.locator;
    Error error;
    const LocateState state = locator->poll(locator, &trip->destination.address, &error);
    if (state == LOCATE_FAILED) fail_trip(client, error.text);
    if (state != LOCATE_FOUND) return;
    const Game *game = client->game;
    trip->pending = pending_level_create(&(PendingDesc){.client = &client->desc,
                                                        .destination = &trip->destination,
                                                        .applicant = &trip->applicant,
                                                        .secrets = &client->secrets,
                                                        .kept_link = NO_LINK,
                                                        .in_game = game != NULL,
                                                        .run_id = game ? game->replica.run_id : 0,
                                                        .patience_us = PATIENCE_US});
    trip->state = TRIP_PENDING;
}

void trip_tick_pending_level(Client *client) {
    PendingLevel *pending = client->trip ? client->trip->pending : NULL;
    if (!pending) return;
    pending_level_tick(pending, client->now_us, client->elapsed_us);
    if (pending->state == PENDING_FAILED) fail_trip(client, pending->error.text);
}

static void send_join(Client *client) {
    Trip *trip = client->trip;
    connection_adopt(&trip->connection, trip->pending, &trip->join);
    trip->state = TRIP_JOINING;
}

void trip_take_ticket(Client *client, const LocalPlayer *player, const TicketGrant *grant) {
    Trip *trip = client->trip;
    if (!trip || trip->state != TRIP_TICKETING || trip->pending->state != PENDING_READY ||
        grant->ticket.run_id != trip->pending->welcome.run_id)
        return;
    const bool first = player == client->players;
    Join *join = first ? &trip->join : &trip->second_join;
    join->has_ticket = grant->granted;
    join->ticket = grant->ticket;
    if (first) {
        send_join(client);
    } else if (!trip->second_ticketed) {
        trip->second_ticketed = true;
        trip->ask_us = client->now_us;
    }
}

// A second player's ticket comes before the first's, whose Join ends the old game for both.
static Connection *next_to_ticket(const Client *client) {
    Connection *second = &client->players[1].connection;
    const bool due = split_screen_is_on(client) && !client->trip->second_ticketed &&
                     second->answered && second->unanswered_pings <= TICKET_PATIENCE_PINGS;
    return due ? second : &client->players->connection;
}

// At the last moment, so that the ticket holds all that the player has earned. If the old server
// does not answer, the player leaves without one.
static void ask_for_ticket(Client *client) {
    Trip *trip = client->trip;
    Connection *old = next_to_ticket(client);
    trip->state = TRIP_TICKETING;
    if (!client->game || old->unanswered_pings > TICKET_PATIENCE_PINGS) {
        send_join(client);
    } else if (client->now_us >= trip->ask_us) {
        trip->ask_us = client->now_us + ASK_INTERVAL_US;
        const TicketAsk ask = {trip->destination.key, trip->pending->welcome.run_id};
        channel_send(&old->channel, &(Message){.kind = MESSAGE_TICKET_ASK, .ticket_ask = ask});
    }
}

// ?name= becomes the setting. Left in the URL, it would be inherited and undo a later `set`.
static void adopt_name(Client *client) {
    Url *url = &client->trip->destination.url;
    const char *name = url_option(url, "name");
    if (name) text_copy(client->desc.settings->client.name, NAME_SIZE, name);
    url_remove_option(url, "name");
}

// Only the downloaded map shows which portals there are, which is too late to refuse the URL.
static void warn_of_missing_portal(const Client *client) {
    const Level *level = client->trip->pending->level;
    const char *portal = client->trip->destination.url.portal;
    if (*portal == '\0') return;
    for (uint8_t i = 0; i < level->portal_count; i++)
        if (strcasecmp(level->portals[i].name, portal) == 0) return;
    log_warning(client->desc.log, "%s has no portal '%s', so you arrive at a spawn.", level->name,
                portal);
}

static void change_games(Client *client) {
    Trip *trip = client->trip;
    if (client->game && client->game->replica.world)
        report_game_ending(client->desc.log, client->game->replica.world);
    session_quit(client);
    warn_of_missing_portal(client);
    adopt_name(client);
    client->destination = trip->destination;
    passwords_remember(&client->passwords, &client->destination);
    client->players->applicant = trip->applicant;
    reconnect_name_other_players(client);
    session_begin_game(client, trip->pending);
    client->players->connection = trip->connection;
    trip->connection = (Connection){0};
    if (split_screen_is_on(client)) client->players[1].join = trip->second_join;
    end_trip(client, true);
    frontend_note_arrival(client);
}

void trip_arrive(Client *client) {
    Trip *trip = client->trip;
    if (!trip || !trip->pending || trip->pending->state != PENDING_READY) return;
    if (!trip->pending->level && !client->game) { // The game that it found us in has ended since.
        const Url url = trip->destination.url;
        trip_start(client, &url);
        return;
    }
    if (!trip->pending->level) {
        adopt_name(client);
        notice_announce(client, "You are already playing on %s.", trip->destination.name);
        end_trip(client, false);
        return;
    }
    if (trip->state != TRIP_JOINING) ask_for_ticket(client);
    if (trip->state != TRIP_JOINING) return;
    // With no game to fall back on there is nothing to wait for, which saves a round trip.
    if (!client->game || trip->connection.answered)
        change_games(client);
    else if (trip->connection.unanswered_pings > JOIN_PATIENCE_PINGS)
        fail_trip(client, STOPPED_ANSWERING_REASON);
    else
        connection_ping(&trip->connection, 0, client->desc.settings->client.spectate,
                        client->now_us);
}
