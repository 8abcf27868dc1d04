// Whole games from a seed: random stalls of every kind, link faults, joins, quits, restarts, saves
// and travel. Once the faults end, everyone must agree with the server, hold their own seat and be
// live in time. The seeds are dealt in turn to every game in games/, and to the tests' own.
//
//     TICKWARP_SEEDS=10000 runs that many on each game.
//     TICKWARP_SEED=123 runs one and prints what it does, or with the above says where to start.
#include <inttypes.h>
#include <stdlib.h>

#include "shared/base/text.h"
#include "tests/support/game_maps.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { SEEDS_PER_GAME = 100, CLIENTS = 4, FAULTS = 16 };
#define LIVE_TARGET_US MS(800)
#define DIAL_US MS(250)
// A dead link or a new address takes up to a second to notice, and a lost dial a moment to repeat.
#define NOTICE_US MS(1300)
#define LOOK_UP_US SECONDS(3) // Until a reconnecting client looks the server's name up again.

typedef struct {
    RigClient *client;
    bool seated; // It has had a seat, and has not given it up.
    uint16_t seat, serial;
    bool corrupted;
    bool spectated; // So its seat may rightly be another.
    bool travelled; // So its seat may rightly be another, and its log holds two servers' ticks.
    bool restarted; // Its server was, so its log holds two runs' ticks and its seat a new serial.
} Actor;

typedef struct {
    Rig *rig;
    bool verbose;
    Actor actors[CLIENTS];
    int64_t faults_end_us;
    int64_t look_up_end_us; // Until when clients may still be looking for a server that has moved.
    Error failure;
} Simulation;

static int32_t between(Simulation *sim, int32_t low, int32_t high) {
    return random_between(&sim->rig->random, low, high);
}

// A client that is stalled or cut off cannot look for a server that has moved, so its time to do so
// starts again when the fault ends.
static void note_fault_until(Simulation *sim, int64_t end_us) {
    if (sim->rig->net.now_us < sim->look_up_end_us)
        end_us = sim->look_up_end_us = MAX(sim->look_up_end_us, end_us + LOOK_UP_US);
    sim->faults_end_us = MAX(sim->faults_end_us, end_us);
}

// Mostly short, where the edges are, and now and then past every timeout.
static int64_t draw_length_us(Simulation *sim) {
    static const int32_t limits_ms[] = {300, 300, 1500, 1500, 1500, 6000, 6000, 20000, 150000};
    const int64_t length_us =
        MS(between(sim, 1, limits_ms[between(sim, 0, COUNT_OF(limits_ms) - 1)]));
    note_fault_until(sim, sim->rig->net.now_us + length_us);
    return length_us;
}

static void block_main_thread(Simulation *sim, Actor *actor) {
    Client *core = actor->client->core;
    stall_for(&core->stall, draw_length_us(sim), clock_now_us(core->desc.clock));
}

static void toggle_minimised(Simulation *sim, Actor *actor) {
    (void)sim;
    actor->client->window.minimised ^= true;
}

static void stop_process(Simulation *sim, Actor *actor) {
    node_freeze(&actor->client->node, draw_length_us(sim));
}

static void cut_link(Simulation *sim, Actor *actor) {
    node_cut(&actor->client->node, draw_length_us(sim));
}

static void change_address(Simulation *sim, Actor *actor) {
    (void)sim;
    endpoint_change_address(actor->client->node.endpoint);
}

// Its name leads to the new address, for some clients after one that is silent.
static void move_server(Simulation *sim, Actor *actor) {
    virtual_net_move(&sim->rig->net, NEAR_PORT);
    actor->client->locator.dead_count = (uint8_t)between(sim, 0, 1);
    sim->faults_end_us = MAX(sim->faults_end_us, sim->rig->net.now_us) + LOOK_UP_US;
    sim->look_up_end_us = sim->faults_end_us;
}

// The narrowest path that must work. It stays when the faults end.
static void enter_tunnel(Simulation *sim, Actor *actor) {
    (void)sim;
    endpoint_set_mtu(actor->client->node.endpoint, 1200, NEVER_US);
}

// Too narrow to work, but for less time than a client waits before it gives up.
static void narrow_path(Simulation *sim, Actor *actor) {
    const int64_t until_us = sim->rig->net.now_us + MS(between(sim, 1, 4000));
    note_fault_until(sim, until_us);
    endpoint_set_mtu(actor->client->node.endpoint, (size_t)between(sim, 100, 1199), until_us);
}

static void spoil_link(Simulation *sim, Actor *actor) {
    LinkFaults *faults = &actor->client->node.settings.client.net_sim;
    faults->delay_us = MS(between(sim, 0, 150));
    faults->jitter_us = MS(between(sim, 0, 50));
    faults->loss = between(sim, 0, 20) / 100.0;
    faults->duplicate = between(sim, 0, 10) / 100.0;
    faults->burst_packets = between(sim, 1, 4);
}

static void slow_machine(Simulation *sim, Actor *actor) {
    Settings *settings = &actor->client->node.settings;
    settings->client.draw_cost_us = MS(between(sim, 0, 1) * between(sim, 0, 400));
    settings->client.step_cost_us = MS(between(sim, 0, 1) * between(sim, 0, 25));
}

static void change_mode(Simulation *sim, Actor *actor) {
    Settings *settings = &actor->client->node.settings;
    settings->client.catch_up = (CatchUpMode)between(sim, 0, CATCH_UP_SKIP);
    settings->client.catch_up_speed = between(sim, 0, 1) * 8;
}

static void corrupt_world(Simulation *sim, Actor *actor) {
    (void)sim;
    const JoinedGame *game = actor->client->core->game;
    if (!game || !game->replica.world) return;
    game->replica.world->random.state++;
    actor->corrupted = true;
}

static void kill_and_restart(Simulation *sim, Actor *actor) {
    rig_kill_client(actor->client);
    rig_start_client(sim->rig, actor->client);
}

static void quit_and_rejoin(Simulation *sim, Actor *actor) {
    rig_quit_client(actor->client);
    actor->seated = false;
    rig_run(sim->rig, MS(between(sim, 0, 300)));
    rig_start_client(sim->rig, actor->client);
}

static void reconnect(Simulation *sim, Actor *actor) {
    (void)sim;
    node_type(&actor->client->node, "reconnect");
}

static void spectate_or_join(Simulation *sim, Actor *actor) {
    (void)sim;
    actor->spectated = true;
    actor->client->node.settings.client.spectate ^= true;
}

static void stall_server(Simulation *sim, Actor *actor) {
    (void)actor;
    node_freeze(&sim->rig->host, draw_length_us(sim));
}

static void command_server(Simulation *sim, Actor *actor) {
    (void)actor;
    static const char *const commands[] = {"pause on", "pause off", "bots 0", "bots 8"};
    node_type(&sim->rig->host, commands[between(sim, 0, COUNT_OF(commands) - 1)]);
}

static void change_map(Simulation *sim, Actor *actor) {
    (void)actor;
    static const char *const commands[] = {"servertravel",    "seamlesstravel",  "preparemapchange",
                                           "commitmapchange", "cancelmapchange", "flush"};
    static const char *const maps[] = {"first?mode=ffa", "second?mode=teams", "third", "missing"};
    const int32_t command = between(sim, 0, COUNT_OF(commands) - 1);
    const char *map = command < 3 ? maps[between(sim, 0, COUNT_OF(maps) - 1)] : "";
    node_type(&sim->rig->host, path_format("%s %s", commands[command], map).text);
    if (command == 2 && between(sim, 0, 1)) node_type(&sim->rig->host, "commitmapchange");
}

static void save_or_load(Simulation *sim, Actor *actor) {
    (void)actor;
    static const char *const commands[] = {"save one", "save two; load one", "save two; load two"};
    node_type(&sim->rig->host, commands[between(sim, 0, COUNT_OF(commands) - 1)]);
}

static void restart_server(Simulation *sim, Actor *unused) {
    (void)unused;
    Rig *rig = sim->rig;
    const bool killed = between(sim, 0, 1);
    if (killed)
        rig_kill_server(rig);
    else
        rig_stop_server(rig, true);
    for (Actor *actor = sim->actors; actor < sim->actors + CLIENTS; actor++) {
        actor->restarted = true;
        actor->seated &= !killed; // The last autosave may be from before it had that seat.
    }
    rig_run(rig, MS(between(sim, 0, 1500)));
    rig_start_server(rig);
}

static void open_elsewhere(Simulation *sim, Actor *actor) {
    static const char *const hosts[] = {"near", "far", "far", "nowhere"};
    const char *host = hosts[between(sim, 0, COUNT_OF(hosts) - 1)];
    actor->travelled |= strcmp(host, "nowhere") != 0;
    node_type(&actor->client->node, path_format("open tickwarp://%s", host).text);
}

static void order_elsewhere(Simulation *sim, Actor *actor) {
    actor->travelled = true;
    node_type(&sim->rig->host, path_format("clienttravel %s tickwarp://far",
                                           actor->client->node.settings.client.name)
                                   .text);
}

static const struct {
    const char *name;
    void (*strike)(Simulation *sim, Actor *actor);
} FAULT_KINDS[] = {
    {"block the main thread", block_main_thread},
    {"minimise or restore", toggle_minimised},
    {"stop the process", stop_process},
    {"cut the link", cut_link},
    {"change the address", change_address},
    {"move the server", move_server},
    {"enter a tunnel", enter_tunnel},
    {"narrow the path", narrow_path},
    {"spoil the link", spoil_link},
    {"slow the machine", slow_machine},
    {"change the catch-up mode", change_mode},
    {"corrupt the world", corrupt_world},
    {"kill and restart", kill_and_restart},
    {"quit and rejoin", quit_and_rejoin},
    {"reconnect", reconnect},
    {"spectate or join", spectate_or_join},
    {"stall the server", stall_server},
    {"command the server", command_server},
    {"change the map", change_map},
    {"change the map", change_map},
    {"change the map", change_map},
    {"save or load", save_or_load},
    {"restart the server", restart_server},
    {"open another server", open_elsewhere},
    {"be sent to another server", order_elsewhere},
};

static void note_seats(Simulation *sim) {
    for (Actor *actor = sim->actors; actor < sim->actors + CLIENTS; actor++) {
        if (actor->seated || actor->travelled || !rig_is_playing(sim->rig, actor->client)) continue;
        actor->seated = true;
        actor->seat = rig_seat(actor->client);
        actor->serial = sim->rig->server->world->players[actor->seat].serial;
    }
}

static void strike(Simulation *sim) {
    const int32_t kind = between(sim, 0, COUNT_OF(FAULT_KINDS) - 1);
    const int32_t victim = between(sim, 0, CLIENTS - 1);
    if (sim->verbose)
        print_message("%8.3f s, client %d: %s\n", seconds_from_us(sim->rig->net.now_us), victim,
                      FAULT_KINDS[kind].name);
    FAULT_KINDS[kind].strike(sim, &sim->actors[victim]);
    rig_run(sim->rig, MS(between(sim, 0, 3) == 0 ? between(sim, 0, 40) : between(sim, 0, 1500)));
    note_seats(sim);
}

static bool end_faults(Simulation *sim) {
    Rig *rig = sim->rig;
    for (Actor *actor = sim->actors; actor < sim->actors + CLIENTS; actor++) {
        node_set(&actor->client->node, "client.net_sim=delay=0 client.draw_cost=0 "
                                       "client.step_cost=0 client.catch_up_speed=auto");
        actor->client->window.minimised = false;
        actor->client->node.settings.client.spectate = false;
    }
    // At least until what is in flight has landed, and a slow draw has ended.
    rig_run(rig, MAX(sim->faults_end_us - rig->net.now_us, MS(400)) + DIAL_US);

    // Only a program that never got in, or that was cut off for the whole wait for a restart, may
    // give up. Its user then tries again.
    for (Actor *actor = sim->actors; actor < sim->actors + CLIENTS; actor++) {
        const Client *core = actor->client->core;
        if (core->state == CLIENT_FAILED && core->joined_us != NEVER_US &&
            !strstr(core->reason.text, "not come back"))
            return FAIL(&sim->failure, "it gave up: %s", core->reason.text);
        if (core->game) continue;
        actor->client->node.console.lists[SOURCE_INPUT].size = 0; // Typed ahead, and now moot.
        node_type(&actor->client->node, "cancel; open tickwarp://near");
    }
    return true;
}

static bool check_actor(Simulation *sim, const Actor *actor) {
    Rig *rig = sim->rig;
    RigClient *client = actor->client;
    // A repair may wait out the back-off that earlier ones have earned.
    for (int second = 0; actor->corrupted && second < 10 && !rig_agrees(rig, client); second++)
        continue;
    if (!rig_agrees(rig, client)) return FAIL(&sim->failure, "it does not agree");
    const uint16_t seat = rig_seat(client);
    if (actor->seated && !actor->travelled && !actor->spectated &&
        (seat != actor->seat ||
         (!actor->restarted && rig->server->world->players[seat].serial != actor->serial)))
        return FAIL(&sim->failure, "it lost seat %u", actor->seat);
    if (!actor->corrupted && (events_count(client->node.events, "desync") > 0 ||
                              (!actor->travelled && !actor->restarted &&
                               events_compare(rig->host.events, client->node.events).differed > 0)))
        return FAIL(&sim->failure, "it fell out of step by itself");
    return true;
}

static bool is_travelling(const Simulation *sim) {
    const Rig *rig = sim->rig;
    bool travelling =
        travel_is_busy(&rig->server->travel) || rig->host.console.lists[SOURCE_INPUT].size > 0;
    for (const Actor *actor = sim->actors; actor < sim->actors + CLIENTS; actor++)
        travelling |=
            actor->client->core->travel || actor->client->node.console.lists[SOURCE_INPUT].size > 0;
    return travelling;
}

// A Quit that a fault swallowed leaves a player behind, away. Nobody may be active in two places.
static unsigned count_active(const Server *server) {
    unsigned count = 0;
    for (uint16_t seat = 0; seat < server->world->players_max; seat++)
        count += server->seats.items[seat].holder == HOLDER_PERSON &&
                 server->seats.items[seat].silent_ticks < NEUTRAL_AFTER_TICKS;
    return count;
}

static bool check(Simulation *sim, size_t *culprit) {
    int64_t left_us = LIVE_TARGET_US + NOTICE_US - DIAL_US;
    for (*culprit = 0; *culprit < CLIENTS; ++*culprit) {
        left_us -= rig_run_until_playing(sim->rig, sim->actors[*culprit].client, left_us);
        if (left_us < -MS(10)) return FAIL(&sim->failure, "it is not live in time");
    }
    for (int quiet_ms = 0, spent_ms = 0; quiet_ms < 600;
         spent_ms += 20, rig_run(sim->rig, MS(20))) {
        quiet_ms = is_travelling(sim) ? 0 : quiet_ms + 20;
        if (spent_ms > 40000) return FAIL(&sim->failure, "travel never ends");
    }
    for (*culprit = 0; *culprit < CLIENTS; ++*culprit)
        if (!check_actor(sim, &sim->actors[*culprit])) return false;
    *culprit = 0;
    const unsigned active = count_active(sim->rig->server) + count_active(sim->rig->far_server);
    return (active == CLIENTS && rig_count_people(sim->rig) <= CLIENTS) ||
           FAIL(&sim->failure, "%u people are active, and %u seated", active,
                rig_count_people(sim->rig));
}

static void print_outputs(Rig *rig) {
    fprintf(stderr, "Until %.3f s.\n-- The near server:\n%s-- The far server:\n%s",
            seconds_from_us(rig->net.now_us), node_output(&rig->host), node_output(&rig->far_host));
    for (size_t i = 0; i < rig->client_count; i++)
        fprintf(stderr, "-- Client %zu:\n%s", i, node_output(&rig->clients[i]->node));
}

// One of a game's own maps, as it was cooked, but with no art and with portals that lead nowhere.
// Each is cooked once and kept.
static Level *own_level(const Game *game, size_t index) {
    static Level *kept[64][2];
    size_t slot = 0;
    while (GAMES[slot] != game)
        slot++;
    assert_true(slot < COUNT_OF(kept));
    Level **level = &kept[slot][index];
    if (*level) return *level;

    *level = game_map_cook_without_art(game, game_map_file(game, index).text);
    for (uint8_t i = 0; i < (*level)->portal_count; i++)
        (*level)->portals[i].url[0] = '\0';
    return *level;
}

static bool cook_own_map(const Game *game, const char *name, CookedMap *map, Error *error) {
    if (strcmp(name, "missing") == 0) return rig_map_cook(game, name, map, error);
    return rig_map_pack(game, own_level(game, strcmp(name, "second") == 0), name, map, error);
}

typedef void Sabotage(Rig *rig, void *context);

static bool simulate(int64_t seed, bool verbose, Sabotage *sabotage, Error *failure) {
    const Scratch scratch = scratch_create();
    const RigDesc desc = {.game = GAMES[(size_t)seed % count_games()],
                          .maps = cook_own_map,
                          .seed = (uint64_t)seed,
                          .server_settings =
                              "server.bots=2 server.time_limit=20s server.countdown=1s "
                              "server.travel_wait=2s server.rotation=first,second server.resume=on",
                          .data_folder = scratch.folder.text};
    Simulation sim = {.rig = rig_create_from(&desc), .verbose = verbose};
    sim.rig->after_server_tick = sabotage;
    sim.rig->far_host.identity = sim.rig->host.identity; // So they trust each other.
    rig_start_far_server(sim.rig, "url=third");
    for (size_t i = 0; i < CLIENTS; i++)
        sim.actors[i].client =
            rig_add_client(sim.rig, path_format("client.bot=on client.name=client%zu", i).text);
    for (int fault = 0; fault < FAULTS; fault++)
        strike(&sim);
    size_t culprit = 0;
    const bool passed = end_faults(&sim) && check(&sim, &culprit);
    if (!passed)
        error_format(failure, "TICKWARP_SEED=%" PRId64 " (%s), client %zu: %s", seed,
                     desc.game->name, culprit, sim.failure.text);
    if (verbose) print_outputs(sim.rig);
    rig_destroy(sim.rig);
    scratch_destroy(&scratch);
    return passed;
}

static int64_t number_from_environment(const char *name, int64_t usual) {
    const char *text = getenv(name);
    Error error;
    if (text && !text_parse_integer(text, 0, INT32_MAX, &usual, &error)) fail_msg("%s", error.text);
    return usual;
}

static void everyone_recovers_from_any_faults(void **state) {
    (void)state;
    const int64_t first = number_from_environment("TICKWARP_SEED", 0);
    const bool only_one = getenv("TICKWARP_SEED") && !getenv("TICKWARP_SEEDS");
    const int64_t per_game = number_from_environment("TICKWARP_SEEDS", SEEDS_PER_GAME);
    const int64_t count = only_one ? 1 : per_game * (int64_t)count_games();
    int failures = 0;
    for (int64_t seed = first; seed < first + count && failures < 20; seed++) {
        Error failure;
        if (simulate(seed, only_one, NULL, &failure)) continue;
        print_error("%s\n", failure.text);
        failures++;
    }
    assert_int_equal(failures, 0);
}

// The bug that most games have: a seat that goes with its connection.
static void free_seats_with_their_links(Rig *rig, void *context) {
    (void)context;
    Seats *seats = &rig->server->seats;
    for (Seat *seat = seats->items; seat < seats->items + seats->world->players_max; seat++)
        if (seat->holder == HOLDER_PERSON && !seat->inputs) seats_quit(seats, &seat->identity);
}

// A rule that only the server runs, and only for someone who is away.
static void fine_the_absent(Rig *rig, void *context) {
    (void)context;
    World *world = rig->server->world;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world->players[seat].away) world->players[seat].standing.score = -1;
}

static void it_finds_bugs_that_are_planted(void **state) {
    (void)state;
    const struct {
        Sabotage *bug;
        const char *symptom;
    } plants[] = {{free_seats_with_their_links, "lost seat"}, {fine_the_absent, "out of step"}};
    for (size_t i = 0; i < COUNT_OF(plants); i++) {
        Error failure = {""};
        for (int64_t seed = 0; seed < SEEDS_PER_GAME && !strstr(failure.text, plants[i].symptom);
             seed++)
            simulate(seed, false, plants[i].bug, &failure);
        print_message("Found: %s\n", failure.text);
        assert_non_null(strstr(failure.text, plants[i].symptom));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyone_recovers_from_any_faults),
        cmocka_unit_test(it_finds_bugs_that_are_planted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
