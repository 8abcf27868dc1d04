// What a server costs in CPU, memory and bytes, beside DDNet if PEER names a script that measures
// it.
#include "shared/level/url.h"
#include "tests/bench/load.h"
#include "tests/bench/relay.h"
#include "tests/bench/usage.h"

enum { WINDOW_SECONDS = 3 };

typedef struct {
    unsigned clients;
    Row cpu, memory, down, up;
} Cost;

// If the peer gives no figures it says why, and the rows go without.
static void measure_peer(Cost *cost, size_t run) {
    const char *script = getenv("PEER");
    if (!script || !*script) return;
    const Path command =
        path_format("exec \"$PEER\" --clients %u --seconds %d", cost->clients, WINDOW_SECONDS);
    FILE *output = popen(command.text, "re");
    if (!output) refuse("cannot start %s", script);
    json_t *result = json_loadf(output, 0, NULL);
    if (pclose(output) == 0 && field_integer(result, "clients_in_game") == cost->clients) {
        cost->cpu.peer_runs[run] = field_real(result, "server_cpu_ms_per_s");
        cost->memory.peer_runs[run] = field_real(result, "server_rss_kib") / 1024;
        if (cost->clients > 0) {
            cost->down.peer_runs[run] = field_real(result, "down_bytes_per_s_per_client") / 1e3;
            cost->up.peer_runs[run] = field_real(result, "up_bytes_per_s_per_client") / 1e3;
        }
    } else {
        fprintf(stderr, "%s gave no figures for %u clients.\n", script, cost->clients);
    }
    json_decref(result);
}

// Returns how many seconds it really took.
static double sit_out_window(void) {
    Clock clock = clock_real();
    const int64_t start_us = clock_now_us(&clock);
    clock_spend(&clock, WINDOW_SECONDS * SECOND_US);
    return seconds_from_us(clock_now_us(&clock) - start_us);
}

static void measure_server(void *shared, size_t run) {
    Cost *cost = shared;
    Load load = load_host(DEFAULT_MAP, DEFAULT_SEATS);
    if (cost->clients > 0)
        load_join(&load, load.server->address, cost->clients);
    else
        sleep_for(LOAD_WARM_UP_US);
    const double before_ms = usage_cpu_ms(load.server->id), seconds = sit_out_window();
    cost->cpu.runs[run] = (usage_cpu_ms(load.server->id) - before_ms) / seconds;
    cost->memory.runs[run] = usage_resident_mib(load.server->id);
    load_finish(&load);
    measure_peer(cost, run);
}

static void measure_bytes(void *shared, size_t run) {
    Cost *cost = shared;
    Load load = load_host(DEFAULT_MAP, DEFAULT_SEATS);
    const Relay relay =
        relay_start((uint16_t)field_integer(process_await(load.server, "listening", 0), "port"));
    load_join(&load, relay.address, cost->clients);
    relay.traffic->down_bytes = relay.traffic->up_bytes = 0;
    const double client_seconds = sit_out_window() * cost->clients;
    cost->down.runs[run] = (double)relay.traffic->down_bytes / 1e3 / client_seconds;
    cost->up.runs[run] = (double)relay.traffic->up_bytes / 1e3 / client_seconds;
    load_finish(&load);
    relay_stop(&relay);
}

static Row beside_peer(const char *unit, double times_less) {
    return (Row){
        .unit = unit, .goal = times_less > 0 ? GOAL_TIMES_LESS : GOAL_NONE, .target = times_less};
}

// The targets are in times less than the peer; 0 for none.
static void report_playing(unsigned clients, double cpu, double memory, double down) {
    Cost *cost = shared_alloc(sizeof *cost);
    *cost = (Cost){clients,
                   beside_peer(" ms/s", cpu),
                   beside_peer(" MiB", memory),
                   beside_peer(" kB/s", down),
                   {.unit = " kB/s", .goal = GOAL_AT_MOST, .target = 4}};
    // Runs would disturb each other's CPU time, but not their bytes.
    for (size_t run = 0; run < RUN_COUNT; run++)
        measure_server(cost, run);
    side_by_side(RUN_COUNT, measure_bytes, cost);
    row_print(&cost->cpu, "Server CPU, %u clients on `%s`", clients, DEFAULT_MAP);
    row_print(&cost->memory, "Server memory, %u clients", clients);
    row_print(&cost->down, "Bytes to each of %u clients", clients);
    row_print(&cost->up, "Bytes from each of %u clients", clients);
}

static void report_idle(void) {
    Cost *cost = shared_alloc(sizeof *cost);
    cost->cpu = (Row){.unit = " ms/s", .goal = GOAL_AT_MOST, .target = 0.5};
    side_by_side(RUN_COUNT, measure_server, cost);
    row_print(&cost->cpu, "Server CPU, empty");
}

int main(void) {
    report_playing(64, 5, 4, 6);
    report_playing(16, 2, 0, 2);
    report_idle();
    return EXIT_SUCCESS;
}
