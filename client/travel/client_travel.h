// Client travel: one move to another server, from the command line, `open` or the server's
// Redirect. The current game goes on until the new server has accepted the player, and is kept if
// it never does. lifecycle.c acts on the result.
#pragma once

#include "client/net/local_players.h"

typedef enum {
    CLIENT_TRAVEL_LOCATING,  // Looks up the host's name, or starts a local server.
    CLIENT_TRAVEL_PENDING,   // The pending level shakes hands and loads the map.
    CLIENT_TRAVEL_TICKETING, // Asks the old server for the state that the player carries.
    CLIENT_TRAVEL_JOINING,   // Awaits the new server's answer to Join.
    // The results.
    CLIENT_TRAVEL_ARRIVED,
    CLIENT_TRAVEL_ALREADY_THERE, // The destination is the game that the client is in.
    CLIENT_TRAVEL_FAILED,
} ClientTravelState;

typedef struct {
    ClientTravelState state;
    Error error;          // Why the travel failed.
    RefuseReason refusal; // The server's reason, if it gave one.
    LocalPlayers *players;
    Destination destination;
    LoginIdentity login_identity;
    PendingLevel *pending; // NULL while locating.
    int64_t ask_us;        // When to ask for a ticket again.
    uint32_t ticket_asks;
    Join join, second_join;
    bool second_ticketed;
    Connection connection;
} ClientTravel;

ClientTravel *client_travel_create(LocalPlayers *players, const Destination *destination);
void client_travel_destroy(ClientTravel *travel, bool arrived); // `travel` may be NULL.

// Each pass calls these three in order. `current_run_id` is NULL outside a game.
void client_travel_locate(ClientTravel *travel, const uint64_t *current_run_id);
void client_travel_tick(ClientTravel *travel, int64_t now_us, int64_t elapsed_us);
void client_travel_join(ClientTravel *travel, bool in_game, int64_t now_us);
// After arriving: gives the players the new connection, and their names on the new server.
void client_travel_hand_over(ClientTravel *travel);

// False if the event is not on one of this travel's links.
bool client_travel_take_event(ClientTravel *travel, NetEvent *event, int64_t now_us);
void client_travel_take_ticket(ClientTravel *travel, const LocalPlayer *player,
                               const TicketGrant *grant, int64_t now_us);
bool client_travel_is_answered(const ClientTravel *travel); // Whether a link has ever connected.
