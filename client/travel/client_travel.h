// Client travel. A trip is one move to another game, from the command line, `open` or the server's
// order. The game that is being played goes on until the new server has said yes, and is kept if it
// never does.
#pragma once

#include "client/net/connection.h"

typedef enum {
    CLIENT_TRAVEL_LOCATING,
    CLIENT_TRAVEL_PENDING,
    CLIENT_TRAVEL_TICKETING, // Asks the old server for the player's state to carry.
    CLIENT_TRAVEL_JOINING,   // Awaits the new one's answer.
} ClientTravelState;

typedef struct {
    ClientTravelState state;
    Destination destination;
    Applicant applicant;
    PendingLevel *pending;
    int64_t ask_us;
    Join join, second_join;
    bool second_ticketed;
    Connection connection;
} ClientTravel;

// These replace any trip under way.
bool client_travel_browse(Client *client, const char *text, TravelKind kind, Error *error);
void client_travel_start(Client *client, const Url *url);
void client_travel_take_redirect(Client *client, const Redirect *redirect);
void client_travel_cancel(Client *client);

bool client_travel_take_event(Client *client, NetEvent *event); // False if it is not for the trip.
void client_travel_take_ticket(Client *client, const LocalPlayer *player, const TicketGrant *grant);

void client_travel_locate_server(
    Client *client); // Starts the pending level once it has an address.
void client_travel_tick_pending_level(Client *client);
void client_travel_arrive(Client *client); // Once the map is loaded: sends Join, and changes games.
