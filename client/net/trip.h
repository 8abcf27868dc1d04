// Client travel. A trip is one move to another game, from the command line, `open` or the server's
// order. The game that is being played goes on until the new server has said yes, and is kept if it
// never does.
#pragma once

#include "client/net/connection.h"

typedef enum {
    TRIP_LOCATING,
    TRIP_PENDING,
    TRIP_TICKETING, // Asks the old server for the player's state to carry.
    TRIP_JOINING,   // Awaits the new one's answer.
} TripState;

typedef struct {
    TripState state;
    Destination destination;
    Applicant applicant;
    PendingLevel *pending;
    int64_t ask_us;
    Join join, second_join;
    bool second_ticketed;
    Connection connection;
} Trip;

// These replace any trip under way.
bool trip_browse(Client *client, const char *text, TravelKind kind, Error *error);
void trip_start(Client *client, const Url *url);
void trip_take_order(Client *client, const Order *order);
void trip_cancel(Client *client);

bool trip_take_event(Client *client, NetEvent *event); // False if it is not for the trip.
void trip_take_ticket(Client *client, const LocalPlayer *player, const TicketGrant *grant);

void trip_locate_server(Client *client); // Starts the pending level once it has an address.
void trip_tick_pending_level(Client *client);
void trip_arrive(Client *client); // Once the map is loaded: sends Join, and changes games.
