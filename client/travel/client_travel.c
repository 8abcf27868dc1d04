#include "client/travel/client_travel.h"

#include <string.h>
#include <strings.h>

#include "shared/base/text.h"

#define TIMEOUT_US (5 * SECOND_US)
#define ASK_INTERVAL_US (100 * MILLISECOND_US)

// About five seconds, not counting stalls.
enum { TICKET_TIMEOUT_PINGS = 50, JOIN_TIMEOUT_PINGS = 50 };
enum { TICKET_ASKS_MAX = 120 }; // The limit if the server answers pings but sends no ticket.

ClientTravel *client_travel_create(LocalPlayers *players, const Destination *destination) {
    const ClientDesc *desc = players->desc;
    const Url *url = &destination->url;
    ClientTravel *travel = NEW(ClientTravel, 1);
    travel->players = players;
    travel->destination = *destination;
    // The travel uses the first player's other bank of links, because the current game goes on.
    travel->login_identity = players->items->login_identity;
    travel->login_identity.first_slot ^= LINKS_PER_BANK;
    travel->login_identity.dial_count =
        MAX(travel->login_identity.dial_count, players->travel_dial_count);
    const char *name = url_option(url, "name");
    login_identity_set_name(&travel->login_identity, name ? name : desc->settings->client.name, 0,
                            desc->player_count);
    memcpy(travel->join.portal, url->portal, sizeof travel->join.portal);
    travel->second_join = travel->join;
    desc->locator->start(desc->locator, &travel->destination.url);
    return travel;
}

void client_travel_destroy(ClientTravel *travel, bool arrived) {
    if (!travel) return;
    // If the new server received Join, it must not keep a second copy of the player.
    session_send_last(&travel->connection.session, &(Message){.kind = MESSAGE_QUIT});
    session_close(&travel->connection.session);
    pending_level_destroy(travel->pending);
    Locator *locator = travel->players->desc->locator;
    locator->settle(locator, arrived);
    travel->players->travel_dial_count = travel->login_identity.dial_count;
    memory_free(travel);
}

static void fail(ClientTravel *travel, RefuseReason refusal, const char *reason) {
    travel->state = CLIENT_TRAVEL_FAILED;
    travel->refusal = refusal;
    error_format(&travel->error, "%s", reason);
}

bool client_travel_is_answered(const ClientTravel *travel) {
    return travel->pending && travel->pending->furthest > PENDING_DIALING;
}

bool client_travel_take_event(ClientTravel *travel, NetEvent *event, int64_t now_us) {
    if (link_slot(event->link) / LINKS_PER_BANK !=
        travel->login_identity.first_slot / LINKS_PER_BANK)
        return false;
    if (event->link != travel->connection.session.link) {
        if (travel->pending) pending_level_take(travel->pending, event, now_us);
        return true;
    }
    Message message;
    if (event->kind != NET_PACKET ||
        session_read(&travel->connection.session, event, &message) != READ_MESSAGE)
        return true;
    if (message.kind == MESSAGE_PONG)
        connection_take_pong(&travel->connection, &message.pong, event->time_us);
    if (message.kind == MESSAGE_REFUSE) fail(travel, message.refuse.reason, message.refuse.text);
    return true;
}

static void start_pending_level(ClientTravel *travel, const uint64_t *current_run_id) {
    travel->pending =
        pending_level_create(&(PendingDesc){.client = travel->players->desc,
                                            .destination = &travel->destination,
                                            .login_identity = &travel->login_identity,
                                            .secrets = travel->players->secrets,
                                            .kept_link = NO_LINK,
                                            .in_game = current_run_id != NULL,
                                            .run_id = current_run_id ? *current_run_id : 0,
                                            .timeout_us = TIMEOUT_US});
    travel->state = CLIENT_TRAVEL_PENDING;
}

void client_travel_locate(ClientTravel *travel, const uint64_t *current_run_id) {
    if (travel->state != CLIENT_TRAVEL_LOCATING) return;
    Locator *locator = travel->players->desc->locator;
    const LocateState state =
        locator->poll(locator, &travel->destination.addresses, &travel->error);
    if (state == LOCATE_FAILED) travel->state = CLIENT_TRAVEL_FAILED;
    if (state == LOCATE_FOUND) start_pending_level(travel, current_run_id);
}

void client_travel_tick(ClientTravel *travel, int64_t now_us, int64_t elapsed_us) {
    PendingLevel *pending = travel->pending;
    if (!pending) return;
    pending_level_tick(pending, now_us, elapsed_us);
    if (pending->state == PENDING_FAILED) fail(travel, pending->refusal, pending->error.text);
}

static void send_join(ClientTravel *travel) {
    connection_adopt(&travel->connection, travel->pending, &travel->join);
    travel->state = CLIENT_TRAVEL_JOINING;
}

void client_travel_take_ticket(ClientTravel *travel, const LocalPlayer *player,
                               const TicketGrant *grant, int64_t now_us) {
    if (travel->state != CLIENT_TRAVEL_TICKETING || travel->pending->state != PENDING_READY ||
        grant->ticket.run_id != travel->pending->welcome.run_id)
        return;
    const bool first = player == travel->players->items;
    Join *join = first ? &travel->join : &travel->second_join;
    join->has_ticket = grant->granted;
    join->ticket = grant->ticket;
    if (first) {
        send_join(travel);
    } else if (!travel->second_ticketed) {
        travel->second_ticketed = true;
        travel->ask_us = now_us;
    }
}

// The second player's ticket is requested first, because the first player's Join ends the old game
// for both.
static Connection *next_to_ticket(const ClientTravel *travel) {
    Connection *second = &travel->players->items[1].connection;
    const bool due = local_players_are_split(travel->players) && !travel->second_ticketed &&
                     second->answered && second->unanswered_pings <= TICKET_TIMEOUT_PINGS;
    return due ? second : &travel->players->items->connection;
}

// The ticket is asked for at the last moment, so that it holds all that the player has earned. If
// the old server does not answer, the player leaves without one.
static void ask_for_ticket(ClientTravel *travel, bool in_game, int64_t now_us) {
    Connection *old = next_to_ticket(travel);
    travel->state = CLIENT_TRAVEL_TICKETING;
    if (!in_game || old->unanswered_pings > TICKET_TIMEOUT_PINGS) {
        send_join(travel);
    } else if (travel->ticket_asks == TICKET_ASKS_MAX) {
        fail(travel, REFUSE_NONE, "no travel ticket came from the server that you are on");
    } else if (now_us >= travel->ask_us) {
        travel->ticket_asks++;
        travel->ask_us = now_us + ASK_INTERVAL_US;
        TicketAsk ask = {travel->destination.key, travel->pending->welcome.run_id, ""};
        text_copy(ask.game, sizeof ask.game, travel->pending->welcome.game);
        session_send(&old->session, &(Message){.kind = MESSAGE_TICKET_ASK, .ticket_ask = ask});
    }
}

// ?name= becomes the setting. Left in the URL, it would be inherited and undo a later `set`.
static void adopt_name(ClientTravel *travel) {
    Url *url = &travel->destination.url;
    const char *name = url_option(url, "name");
    if (name) text_copy(travel->players->desc->settings->client.name, NAME_SIZE, name);
    url_remove_option(url, "name");
}

// This is only a warning, because the portals are not known until the map has been downloaded.
static void warn_of_missing_portal(const ClientTravel *travel) {
    const Level *level = travel->pending->level;
    const char *portal = travel->destination.url.portal;
    if (*portal == '\0') return;
    for (uint8_t i = 0; i < level->portal_count; i++)
        if (strcasecmp(level->portals[i].name, portal) == 0) return;
    log_warning(travel->players->desc->log, "%s has no portal '%s', so you arrive at a spawn.",
                level->name, portal);
}

void client_travel_join(ClientTravel *travel, bool in_game, int64_t now_us) {
    if (!travel->pending || travel->pending->state != PENDING_READY) return;
    // The pending level loads nothing if it finds the run that the client is in.
    if (!travel->pending->level && in_game) {
        adopt_name(travel);
        travel->state = CLIENT_TRAVEL_ALREADY_THERE;
        return;
    }
    // The client has left that game meanwhile, so it needs the map after all.
    if (!travel->pending->level) {
        pending_level_destroy(travel->pending);
        start_pending_level(travel, NULL);
        return;
    }
    if (travel->state != CLIENT_TRAVEL_JOINING) ask_for_ticket(travel, in_game, now_us);
    if (travel->state != CLIENT_TRAVEL_JOINING) return;
    // Outside a game there is nothing to fall back on, so not waiting for the answer saves a round
    // trip.
    if (!in_game || travel->connection.answered) {
        warn_of_missing_portal(travel);
        travel->state = CLIENT_TRAVEL_ARRIVED;
    } else if (travel->connection.unanswered_pings > JOIN_TIMEOUT_PINGS) {
        fail(travel, REFUSE_NONE, STOPPED_ANSWERING_REASON);
    } else {
        connection_ping(&travel->connection, 0, travel->players->desc->settings->client.spectate,
                        now_us);
    }
}

void client_travel_hand_over(ClientTravel *travel) {
    LocalPlayers *players = travel->players;
    adopt_name(travel);
    players->items->login_identity = travel->login_identity;
    local_players_name_others(players);
    players->items->connection = travel->connection;
    travel->connection = (Connection){0};
    if (local_players_are_split(players)) players->items[1].join = travel->second_join;
}
