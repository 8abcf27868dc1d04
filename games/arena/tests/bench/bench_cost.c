// What a server costs in CPU, memory and bytes as its players grow in number: beside a bare ENet
// loop, and beside DDNet if PEER names a script that measures it.
#include "games/arena/rules/state.h"
#include "games/arena/tests/bench/bare_enet.h"
#include "games/arena/tests/bench/census.h"
#include "shared/level/url.h"
#include "shared/sim/step.h"

enum {
    WINDOW_SECONDS = 2,
    HEADLINE_WINDOW_SECONDS = 8, // For PEER_CLIENTS_MAX clients.
    PEER_CLIENTS_MAX = 64,
    RELAYED_CLIENTS = 8, // Their bytes stand for all: a relay for a thousand would need a core.
    BUSY_TICKS = 20 * TICKS_PER_SECOND,
};

typedef struct {
    unsigned clients;
    double over_bare_max; // 0 if the bare loop is not measured.
    double cpu_times_less, memory_times_less, down_times_less; // Than the peer; 0 for no target.
} Size;

static const Size SIZES[] = {{8, 0, 2, 0, 0},    {16, 0, 2, 0, 2},     {32, 0, 2, 0, 0},
                             {64, 1.3, 6, 4, 6}, {128, 0, 0, 0, 0},    {256, 0, 0, 0, 0},
                             {512, 0, 0, 0, 0},  {1000, 1.25, 0, 0, 0}};

static int window_seconds(unsigned clients) {
    return clients == PEER_CLIENTS_MAX ? HEADLINE_WINDOW_SECONDS : WINDOW_SECONDS;
}

typedef struct {
    Size size;
    Row cpu, memory, down, up, bare, over_bare;
    Row shots, travel; // Of a bot.
} Cost;

static void measure_peer(Cost *cost, size_t run) {
    const char *script = getenv("PEER");
    const unsigned clients = cost->size.clients;
    if (!script || !*script || clients > PEER_CLIENTS_MAX) return;
    const Path command =
        path_format("exec \"$PEER\" --clients %u --seconds %d", clients, window_seconds(clients));
    FILE *output = popen(command.text, "re");
    if (!output) refuse("cannot start %s", script);
    json_t *result = json_loadf(output, 0, NULL);
    if (pclose(output) != 0 || field_integer(result, "clients_in_game") != clients)
        refuse("%s gave no figures for %u clients; PEER= leaves it out", script, clients);
    cost->cpu.peer_runs[run] = field_real(result, "server_cpu_ms_per_s");
    cost->memory.peer_runs[run] = field_real(result, "server_rss_kib") / 1024;
    if (clients > 0) {
        const json_t *checks = json_object_get(result, "checks");
        cost->down.peer_runs[run] = field_real(result, "down_bytes_per_s_per_client") / 1e3;
        cost->up.peer_runs[run] = field_real(result, "up_bytes_per_s_per_client") / 1e3;
        cost->shots.peer_runs[run] = field_real(checks, "shots_per_s");
        cost->travel.peer_runs[run] = field_real(checks, "travel_px_per_s");
    }
    json_decref(result);
}

static Stream stream_of(const Passed *passed, double seconds) {
    const double client_seconds = seconds * RELAYED_CLIENTS;
    return (Stream){(double)passed->datagrams / client_seconds,
                    (double)passed->bytes / client_seconds};
}

static void measure_playing(void *shared, size_t run) {
    Cost *cost = shared;
    const unsigned clients = cost->size.clients;
    const bool large = clients > PEER_CLIENTS_MAX;
    const cpu_set_t cores = own_cores();
    Load load = large ? load_host_pinned(LARGE_MAP, clients) : load_host("foundry", DEFAULT_SEATS);
    const Relay relay =
        relay_start((uint16_t)field_integer(process_await(load.server, "listening", 0), "port"));
    if (large) {
        load_add(&load, "relayed", relay.address, RELAYED_CLIENTS);
        load_add(&load, "direct", load.server->address, clients - RELAYED_CLIENTS);
    } else {
        load_add_separate(&load, "relayed", relay.address, RELAYED_CLIENTS);
        load_add_separate(&load, "direct", load.server->address, clients - RELAYED_CLIENTS);
    }
    load_warm_up(&load);

    *relay.traffic = (Traffic){0};
    const Usage usage = usage_over(load.server->id, window_seconds(clients) * SECOND_US);
    const Stream down = stream_of(&relay.traffic->down, usage.seconds);
    const Stream up = stream_of(&relay.traffic->up, usage.seconds);
    cost->cpu.runs[run] = usage.cpu_ms_per_s;
    cost->memory.runs[run] = usage_resident_mib(load.server->id);
    cost->down.runs[run] = down.bytes_per_s / 1e3;
    cost->up.runs[run] = up.bytes_per_s / 1e3;
    load_finish(&load);
    job_stop(relay.id);

    if (cost->size.over_bare_max > 0) {
        cost->bare.runs[run] =
            bare_cpu_ms_per_s(clients, down, up, WINDOW_SECONDS * SECOND_US, large ? &cores : NULL);
        cost->over_bare.runs[run] = usage.cpu_ms_per_s / cost->bare.runs[run];
    }
    measure_peer(cost, run);
}

// A respawn is no travel.
static void measure_bots(Cost *cost) {
    Level *level = level_cook("foundry");
    BotMatch *match =
        load_match_create(level, (uint16_t)cost->size.clients, ticks_from_us(LOAD_WARM_UP_US));
    World *world = match->world, *before = world_clone(world);
    const double bot_seconds = (double)world->seat_count * BUSY_TICKS / TICKS_PER_SECOND;
    for (size_t tick = 0; tick < RUN_COUNT * BUSY_TICKS; tick++) {
        Events events = {0};
        world_copy(before, world);
        bot_match_plan(match);
        world_step(world, &match->tick_input, &events);
        for (uint16_t i = 0; i < events.count; i++)
            cost->shots.runs[tick / BUSY_TICKS] +=
                (events.items[i].kind == EVENT_SHOT) / bot_seconds;
        for (uint16_t seat = 0; seat < world->seat_count; seat++) {
            const Body *from = &arena_of(before)->pawns[seat].body,
                       *to = &arena_of(world)->pawns[seat].body;
            if (arena_of(before)->pawns[seat].health == 0) continue;
            cost->travel.runs[tick / BUSY_TICKS] +=
                hypot(to->x_subpx - from->x_subpx, to->y_subpx - from->y_subpx) / SUBPX_PER_PX /
                bot_seconds;
        }
    }
    world_destroy(before);
    bot_match_destroy(match);
    level_destroy(level);
}

static Row beside_peer(const char *unit, double times_less, unsigned clients) {
    return (Row){unit, times_less > 0 ? GOAL_TIMES_LESS : GOAL_NONE, times_less,
                 .headline = times_less > 0, .players = clients};
}

static void report_playing(const Size *size) {
    const unsigned clients = size->clients;
    const bool full = clients == PEER_CLIENTS_MAX;
    Cost *cost = shared_alloc(sizeof *cost);
    *cost = (Cost){.size = *size,
                   .cpu = beside_peer("ms/s", size->cpu_times_less, clients),
                   .memory = beside_peer("MiB", size->memory_times_less, clients),
                   .down = beside_peer("kB/s", size->down_times_less, clients),
                   .up = {"kB/s", GOAL_AT_MOST, 4, .headline = full},
                   .bare = {.unit = "ms/s"},
                   .over_bare = {"x", GOAL_AT_MOST, size->over_bare_max, .headline = true},
                   .shots = {"/s", .goal = GOAL_PEER},
                   .travel = {.unit = "px/s"}};
    cost->cpu.headline &= full || size == SIZES;
    for (size_t run = 0; run < RUN_COUNT; run++)
        job_await(job_start(measure_playing, cost, run)); // So that no pinning outlasts its run.

    const Path line = path_format("%u clients", clients);
    cell_print(&cost->cpu, "Server CPU", line.text);
    cell_print(&cost->memory, "Server memory", line.text);
    cell_print(&cost->down, "Bytes to each client", line.text);
    cell_print(&cost->up, "Bytes from each client", line.text);
    if (size->over_bare_max > 0) {
        row_print(&cost->bare, "CPU of a bare ENet loop, %s", line.text);
        row_print(&cost->over_bare, "Server CPU over a bare ENet loop's, %s", line.text);
    }
    if (!full) return;
    measure_bots(cost);
    row_print(&cost->shots, "A load bot's shots");
    row_print(&cost->travel, "A load bot's travel");
}

static void measure_empty(void *shared, size_t run) {
    Cost *cost = shared;
    Load load = load_host("foundry", DEFAULT_SEATS);
    sleep_for(LOAD_WARM_UP_US);
    cost->cpu.runs[run] = usage_over(load.server->id, WINDOW_SECONDS * SECOND_US).cpu_ms_per_s;
    cost->memory.runs[run] = usage_resident_mib(load.server->id);
    load_finish(&load);
    measure_peer(cost, run);
}

static void report_empty(void) {
    Cost *cost = shared_alloc(sizeof *cost);
    cost->cpu = (Row){"ms/s", GOAL_AT_MOST, 0.5, .headline = true};
    cost->memory = (Row){.unit = "MiB"};
    side_by_side(RUN_COUNT, measure_empty, cost);
    cell_print(&cost->cpu, "Server CPU", "empty");
    cell_print(&cost->memory, "Server memory", "empty");
}

// The arguments, if there are any, pick among the numbers of clients.
static bool is_wanted(unsigned clients, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], path_format("%u", clients).text) == 0) return true;
    return argc == 1;
}

int main(int argc, char **argv) {
    if (is_wanted(0, argc, argv)) report_empty();
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        if (is_wanted(SIZES[i].clients, argc, argv)) report_playing(&SIZES[i]);
    return EXIT_SUCCESS;
}
