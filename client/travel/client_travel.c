#include "client/travel/client_travel.h"

#include <string.h>
#include <strings.h>

#include "client/net/joined_game.h"
#include "client/net/reconnect.h"
#include "client/net/split_screen.h"
#include "client/present/frontend.h"
#include "client/present/notice.h"
#include "shared/base/text.h"
#include "shared/level/url_settings.h"
#include "shared/log/world_report.h"

#define PATIENCE_US (5 * SECOND_US)
#define ASK_INTERVAL_US (100 * MILLISECOND_US)

enum { TICKET_PATIENCE_PINGS = 50, JOIN_PATIENCE_PINGS = 50 }; // About five seconds, awake.

static void end_travel(Client *client, bool arrived) {
    ClientTravel *travel = client->travel;
    // If Join got there, that server must not keep a second copy of the player.
    session_send_last(&travel->connection.session, &(Message){.kind = MESSAGE_QUIT});
    session_close(&travel->connection.session);
    pending_level_destroy(travel->pending);
    client->desc.locator->settle(client->desc.locator, arrived);
    client->dial_count = travel->applicant.dial_count;
    memory_free(travel);
    client->travel = NULL;
}

void client_travel_cancel(Client *client) {
    if (client->travel) end_travel(client, false);
}

static void fail_travel(Client *client, const char *reason) {
    joined_game_report_failure(client, "Connection failed with", &client->travel->destination,
                               reason);
    end_travel(client, false);
    if (client->game)
        notice_show(client, client->reason.text);
    else
        joined_game_give_up(client);
}

void client_travel_start(Client *client, const Url *url) {
    client_travel_cancel(client);
    recents_stop_asking(client);
    ClientTravel *travel = client->travel = NEW(ClientTravel, 1);
    travel->destination = destination_of(url);
    passwords_recall(&client->passwords, &travel->destination);
    if (!client->game)
        joined_game_quit(client); // Ends any farewell, whose destination is about to be replaced.
    // Its links are the first player's other bank, beside the game that goes on.
    travel->applicant = client->players->applicant;
    travel->applicant.first_slot ^= LINKS_PER_BANK;
    travel->applicant.dial_count = MAX(travel->applicant.dial_count, client->dial_count);
    const char *name = url_option(url, "name");
    applicant_set_name(&travel->applicant, name ? name : client->desc.settings->client.name, 0,
                       client->desc.player_count);
    memcpy(travel->join.portal, url->portal, sizeof travel->join.portal);
    travel->second_join = travel->join;
    if (!client->game) client->destination = travel->destination;
    client->left = client->failed = false;
    client->desc.locator->start(client->desc.locator, url);
}

bool client_travel_browse(Client *client, const char *text, TravelKind kind, Error *error) {
    // Only what was typed is checked: an inherited option may be meant for a later game.
    Url url, typed;
    if (!url_browse(&client->destination.url, text, &kind, &url, error) ||
        !url_browse(&(Url){0}, text, &kind, &typed, error) ||
        !url_check_use(&typed, url_use_by_client(&url), error) ||
        !passwords_offer_file(&client->passwords, client->desc.settings, &url, error))
        return false;
    client_travel_start(client, &url);
    return true;
}

void client_travel_take_redirect(Client *client, const Redirect *redirect) {
    Url url;
    Error error;
    if (!url_parse_foreign(redirect->url, &url, &error)) {
        log_warning(client->desc.log, "Ignored the server's order to travel: %s", error.text);
        return;
    }
    client_travel_start(client, &url);
}

bool client_travel_take_event(Client *client, NetEvent *event) {
    ClientTravel *travel = client->travel;
    if (!travel ||
        link_slot(event->link) / LINKS_PER_BANK != travel->applicant.first_slot / LINKS_PER_BANK)
        return false;
    if (event->link != travel->connection.session.link) {
        if (travel->pending) pending_level_take(travel->pending, event, client->now_us);
        return true;
    }
    Message message;
    if (event->kind != NET_PACKET ||
        session_read(&travel->connection.session, event, &message) != READ_MESSAGE)
        return true;
    if (message.kind == MESSAGE_PONG)
        connection_take_pong(&travel->connection, &message.pong, event->time_us);
    if (message.kind == MESSAGE_REFUSE) fail_travel(client, message.refuse.text);
    return true;
}

void client_travel_locate_server(Client *client) {
    ClientTravel *travel = client->travel;
    if (!travel || travel->state != CLIENT_TRAVEL_LOCATING) return;
    Locator *locator = client->desc.locator;
    Error error;
    const LocateState state = locator->poll(locator, &travel->destination.address, &error);
    if (state == LOCATE_FAILED) fail_travel(client, error.text);
    if (state != LOCATE_FOUND) return;
    const JoinedGame *game = client->game;
    travel->pending = pending_level_create(&(PendingDesc){.client = &client->desc,
                                                          .destination = &travel->destination,
                                                          .applicant = &travel->applicant,
                                                          .secrets = &client->secrets,
                                                          .kept_link = NO_LINK,
                                                          .in_game = game != NULL,
                                                          .run_id = game ? game->replica.run_id : 0,
                                                          .patience_us = PATIENCE_US});
    travel->state = CLIENT_TRAVEL_PENDING;
}

void client_travel_tick_pending_level(Client *client) {
    PendingLevel *pending = client->travel ? client->travel->pending : NULL;
    if (!pending) return;
    pending_level_tick(pending, client->now_us, client->elapsed_us);
    if (pending->state != PENDING_FAILED) return;
    const RefuseReason refusal = pending->refusal;
    fail_travel(client, pending->error.text);
    client->refusal = refusal;
}

static void send_join(Client *client) {
    ClientTravel *travel = client->travel;
    connection_adopt(&travel->connection, travel->pending, &travel->join);
    travel->state = CLIENT_TRAVEL_JOINING;
}

void client_travel_take_ticket(Client *client, const LocalPlayer *player,
                               const TicketGrant *grant) {
    ClientTravel *travel = client->travel;
    if (!travel || travel->state != CLIENT_TRAVEL_TICKETING ||
        travel->pending->state != PENDING_READY ||
        grant->ticket.run_id != travel->pending->welcome.run_id)
        return;
    const bool first = player == client->players;
    Join *join = first ? &travel->join : &travel->second_join;
    join->has_ticket = grant->granted;
    join->ticket = grant->ticket;
    if (first) {
        send_join(client);
    } else if (!travel->second_ticketed) {
        travel->second_ticketed = true;
        travel->ask_us = client->now_us;
    }
}

// A second player's ticket comes before the first's, whose Join ends the old game for both.
static Connection *next_to_ticket(const Client *client) {
    Connection *second = &client->players[1].connection;
    const bool due = split_screen_is_on(client) && !client->travel->second_ticketed &&
                     second->answered && second->unanswered_pings <= TICKET_PATIENCE_PINGS;
    return due ? second : &client->players->connection;
}

// At the last moment, so that the ticket holds all that the player has earned. If the old server
// does not answer, the player leaves without one.
static void ask_for_ticket(Client *client) {
    ClientTravel *travel = client->travel;
    Connection *old = next_to_ticket(client);
    travel->state = CLIENT_TRAVEL_TICKETING;
    if (!client->game || old->unanswered_pings > TICKET_PATIENCE_PINGS) {
        send_join(client);
    } else if (client->now_us >= travel->ask_us) {
        travel->ask_us = client->now_us + ASK_INTERVAL_US;
        TicketAsk ask = {travel->destination.key, travel->pending->welcome.run_id, ""};
        text_copy(ask.game, sizeof ask.game, travel->pending->welcome.game);
        session_send(&old->session, &(Message){.kind = MESSAGE_TICKET_ASK, .ticket_ask = ask});
    }
}

// ?name= becomes the setting. Left in the URL, it would be inherited and undo a later `set`.
static void adopt_name(Client *client) {
    Url *url = &client->travel->destination.url;
    const char *name = url_option(url, "name");
    if (name) text_copy(client->desc.settings->client.name, NAME_SIZE, name);
    url_remove_option(url, "name");
}

// Only the downloaded map shows which portals there are, which is too late to refuse the URL.
static void warn_of_missing_portal(const Client *client) {
    const Level *level = client->travel->pending->level;
    const char *portal = client->travel->destination.url.portal;
    if (*portal == '\0') return;
    for (uint8_t i = 0; i < level->portal_count; i++)
        if (strcasecmp(level->portals[i].name, portal) == 0) return;
    log_warning(client->desc.log, "%s has no portal '%s', so you arrive at a spawn.", level->name,
                portal);
}

static void change_games(Client *client) {
    ClientTravel *travel = client->travel;
    if (client->game && client->game->replica.world)
        report_game_ending(client->desc.log, client->game->replica.world);
    joined_game_quit(client);
    warn_of_missing_portal(client);
    adopt_name(client);
    client->destination = travel->destination;
    passwords_remember(&client->passwords, &client->destination);
    client->players->applicant = travel->applicant;
    reconnect_name_other_players(client);
    joined_game_begin(client, travel->pending);
    client->players->connection = travel->connection;
    travel->connection = (Connection){0};
    if (split_screen_is_on(client)) client->players[1].join = travel->second_join;
    end_travel(client, true);
    frontend_note_arrival(client);
}

void client_travel_arrive(Client *client) {
    ClientTravel *travel = client->travel;
    if (!travel || !travel->pending || travel->pending->state != PENDING_READY) return;
    if (!travel->pending->level && !client->game) { // The game that it found us in has ended since.
        const Url url = travel->destination.url;
        client_travel_start(client, &url);
        return;
    }
    if (!travel->pending->level) {
        adopt_name(client);
        notice_announce(client, "You are already playing on %s.", travel->destination.name);
        end_travel(client, false);
        return;
    }
    if (travel->state != CLIENT_TRAVEL_JOINING) ask_for_ticket(client);
    if (travel->state != CLIENT_TRAVEL_JOINING) return;
    // With no game to fall back on there is nothing to wait for, which saves a round trip.
    if (!client->game || travel->connection.answered)
        change_games(client);
    else if (travel->connection.unanswered_pings > JOIN_PATIENCE_PINGS)
        fail_travel(client, STOPPED_ANSWERING_REASON);
    else
        connection_ping(&travel->connection, 0, client->desc.settings->client.spectate,
                        client->now_us);
}
