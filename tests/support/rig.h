// Whole games in one process: the real server and client cores, on a virtual clock and network.
#pragma once

#include "client/client.h"
#include "client/internal.h"
#include "server/server.h"
#include "server/state.h"
#include "tests/support/events.h"
#include "tests/support/rig_maps.h"
#include "tests/support/virtual_net.h"

typedef struct {
    char *text;
    size_t size, parsed;
    FILE *stream;
} Capture;

// One program.
typedef struct {
    Settings settings;
    Console console;
    Log log;
    Capture event_log, output;
    json_t *events;
    Identity identity;
    Path data_folder; // Of a server, from its next start; empty to store nothing.
    VirtualClock clock;
    Endpoint *endpoint;
    Transport *transport; // NULL while it is not running.
    Wake wake;            // In the network's time.
} Node;

// What a client last drew.
typedef struct {
    Screen screen;
    char map[LEVEL_NAME_SIZE], banner[160];
    CatchUpView catch_up;
    uint32_t tick;
    double time_ticks; // With the blend.
    Body own_body, second_body;
    Input own_input; // That the drawn world was stepped with.
    bool split;
    char notice[160];
    uint32_t frame_count, event_count; // Ever.
} Picture;

typedef struct RigClient RigClient;
struct RigClient {
    Platform platform;
    RigLocator locator;
    Url url;
    Node node;
    Client *core;
    PlatformInput window; // For the test to set. Taps and commands are taken once.
    uint32_t poll_count;
    Picture picture;
    void *observer; // For a test that replaces platform.draw.
    // The next draw blocks for this long, as in a driver, or is frozen for this long, as by
    // SIGSTOP.
    int64_t draw_block_us, draw_freeze_us;
    uint32_t missing_textures; // Each call to stream brings in one.
    Path cache_folder, state_folder, data_folder;
};

enum { RIG_CLIENTS_MAX = 16 };

typedef struct Rig Rig;
struct Rig {
    const Game *game;
    RigMaps *maps;
    VirtualNet net;
    Random random;
    Node host, far_host; // At "near" and "far". The far one runs only if it is started.
    Server *server, *far_server;
    RigCook cook, far_cook;
    RigClient *clients[RIG_CLIENTS_MAX];
    size_t client_count;
    int64_t links_checked_us;
    void (*after_server_tick)(Rig *rig, void *context);
    void *context;
};

typedef struct {
    const Game *game;
    RigMaps *maps; // NULL for rig_map_cook().
    uint64_t seed;
    // Written as for --set, and separated by spaces. One that starts with `url=` is the URL.
    const char *server_settings;
    const char *data_folder; // NULL to store nothing.
} RigDesc;

Rig *rig_create_from(const RigDesc *desc);
// These two play the game in tests/game/.
Rig *rig_create(uint64_t seed, const char *server_settings);
Rig *rig_create_storing(uint64_t seed, const char *server_settings, const char *data_folder);
void rig_destroy(Rig *rig);
void rig_start_server(Rig *rig);
// Gives the running server these secrets, as if it had started with them. Either may be empty.
void rig_set_secrets(Rig *rig, const char *password, const char *admin_secret);
void rig_kill_server(Rig *rig);
void rig_stop_server(Rig *rig, bool by_signal); // Or else by `quit`.
void rig_start_far_server(Rig *rig, const char *settings);
void rig_kill_far_server(Rig *rig);

RigClient *rig_add_client(Rig *rig, const char *settings); // Started at once.
RigClient *rig_join(Rig *rig, const char *settings);       // And run until it plays.
void rig_start_client(Rig *rig, RigClient *client);        // Again, as the same player.
bool rig_quit_client(RigClient *client);                   // As client_destroy().
void rig_kill_client(RigClient *client);

void node_set(Node *node, const char *settings);
void node_type(Node *node, const char *line);
void node_freeze(Node *node, int64_t length_us); // As SIGSTOP.
void node_cut(Node *node, int64_t length_us);    // A dead link.
const json_t *node_events(Node *node);
const char *node_output(Node *node);

void rig_run(Rig *rig, int64_t length_us);
// These return how long it took, or NEVER_US if `limit_us` passed first.
int64_t rig_run_until_playing(Rig *rig, const RigClient *client, int64_t limit_us);
int64_t rig_run_until_event(Rig *rig, Node *node, const char *pattern, int64_t limit_us);

// Live, in control of a player whom the server does not take for away.
bool rig_is_playing(const Rig *rig, const RigClient *client);
// Runs on to the next checkpoint. True if the client is playing and both ends logged the same hash.
bool rig_agrees(Rig *rig, RigClient *client);
bool rig_is_far(const RigClient *client);
uint16_t rig_seat(const RigClient *client);
uint16_t rig_count_people(const Rig *rig);
