// The client's core: everything but the window. It is handed a clock, a transport and a platform,
// and has no globals.
#pragma once

#include "client/platform.h"
#include "protocol/identity.h"
#include "protocol/transport.h"
#include "shared/base/console.h"

typedef struct Client Client;

// All that it points to must outlive the client.
typedef struct {
    Settings *settings;
    const Log *log;
    Clock *clock;
    Console *console;
    Platform *platform;
    Transport *transport; // With LINKS_PER_PLAYER links for each player.
    Address server;
    const char *server_name; // As the user wrote it.
    const Identity *identities;
    uint16_t player_count;           // Over 1, they share one world and do not predict.
    Path cache_folder, state_folder; // Empty to keep nothing.
    uint64_t seed;
} ClientDesc;

enum { LINKS_PER_PLAYER = 8 };

Client *client_create(const ClientDesc *desc);
// Frees the seats, unless the last packets are lost. Returns false if the client ends in failure,
// which it has reported.
bool client_destroy(Client *client);

Wake client_tick(Client *client); // One pass.
bool client_running(const Client *client);
