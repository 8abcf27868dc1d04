// Everyday features through the real programs, each on one input and on one ten times larger.
#include <sys/resource.h>

#include "games/arena/tests/bench/load.h"
#include "protocol/enet_transport.h"
#include "shared/level/package.h"
#include "tests/bench/usage.h"
#include "tests/support/bad_client.h"
#include "tests/support/large_maps.h"
#include "tests/support/loopback.h"
#include "tests/support/x_display.h"

#define SCRIPT_SPAN_US (500 * MILLISECOND_US)
#define FLOOD_SPAN_US SECOND_US
#define ALL_SEATS "--max-players", "1024"

enum { GROWTH = 10, FLOOD_BURST = 100 };

// One size of the input, which is made once for all the runs.
typedef struct {
    Scratch scratch;
    unsigned count;
    const char *column;
} Trial;

static double children_cpu_ms(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return ms_from_us((usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * SECOND_US +
                      usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// The CPU time from its launch to its exit, with any program that it starts.
static Row run_to_end(const Scratch *scratch, ProcessDesc desc, const char *program,
                      const char *const arguments[]) {
    Row row = {.unit = "ms"};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const double before_ms = children_cpu_ms();
        Process *process = process_start(scratch, desc, program, arguments);
        if (process_wait(process) != 0) refuse("%s failed:\n%s", program, process_output(process));
        row.runs[run] = children_cpu_ms() - before_ms;
        process_destroy(process);
    }
    return row;
}

static void report_run(const Trial *trial, const char *line, const char *program,
                       const char *const arguments[]) {
    const Row row = run_to_end(&trial->scratch, (ProcessDesc){0}, program, arguments);
    cell_print(&row, trial->column, line);
}

// The CPU time from its launch until it listens.
static Row start_server(const Scratch *scratch, const char *const arguments[]) {
    Row row = {.unit = "ms"};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        Process *server = process_start_server(scratch, arguments);
        row.runs[run] = usage_cpu_ms(server->id);
        process_destroy(server);
    }
    return row;
}

// From a client's launch to control, on the real clock.
static double join_ms(const Trial *trial, const Process *server, const char *home, bool cached) {
    const double launched = unix_seconds();
    Process *client = process_start(&trial->scratch, (ProcessDesc){.home = home}, "tickwarp",
                                    ARGS(server->address, "--headless"));
    const double joined = event_time(process_await(client, "joined", 0));
    if (cached != (events_count(process_events(client), "download") == 0))
        refuse("the cache was not %s", cached ? "warm" : "cold");
    if (process_stop(client) != 0) refuse("a client failed:\n%s", process_output(client));
    process_destroy(client);
    return 1e3 * (joined - launched);
}

static Row join_cached(const Trial *trial, const Process *server, const char *home) {
    Row row = {.unit = "ms"};
    for (size_t run = 0; run < RUN_COUNT; run++)
        row.runs[run] = join_ms(trial, server, home, true);
    return row;
}

static void try_tilesets(const Trial *trial) {
    const Path map = map_of_tilesets(&trial->scratch, trial->count);
    report_run(trial, "`--check`, 100 tilesets", "tickwarp-server", ARGS("--check", map.text));
    Process *server = process_start_server(&trial->scratch, ARGS(map.text));
    Row cold = {.unit = "ms"};
    for (size_t run = 0; run < RUN_COUNT; run++)
        cold.runs[run] = join_ms(trial, server, path_format("joiner-%zu", run).text, false);
    const Row warm = join_cached(trial, server, "joiner-0");
    cell_print(&cold, trial->column, "joining, 100 tilesets, cold cache");
    cell_print(&warm, trial->column, "joining, 100 tilesets, warm cache");
    process_destroy(server);
}

static void try_collection(const Trial *trial) {
    report_run(trial, "`--check`, a collection of 1,600 tiles", "tickwarp-server",
               ARGS("--check", map_of_collection(&trial->scratch, trial->count).text));
}

static void try_objects(const Trial *trial) {
    const Path map = map_of_objects(&trial->scratch, trial->count);
    report_run(trial, "`--check`, 6,000 tile objects", "tickwarp-server",
               ARGS("--check", map.text));
    report_run(trial, "`--render-map`, 6,000 tile objects", "tickwarp",
               ARGS("--render-map", map.text, scratch_path(&trial->scratch, "map.png").text));
}

static void try_cache(const Trial *trial) {
    for (unsigned i = 0; i < trial->count; i++) {
        const Hash hash = hash_of((const uint8_t *)&i, sizeof i);
        const Path name = path_format("joiner/.cache/tickwarp/packages/%s", hash_text(&hash).text);
        scratch_write(&trial->scratch, name.text, "");
    }
    Process *server = process_start_server(&trial->scratch, ARGS("foundry"));
    join_ms(trial, server, "joiner", false);
    const Row row = join_cached(trial, server, "joiner");
    cell_print(&row, trial->column, "joining, 1,000 files in the cache");
    process_destroy(server);
}

// With one person, since a server sleeps without. Returns them once every seat is taken.
static Process *join_bots(const Trial *trial, Process *server) {
    Process *person = process_start(&trial->scratch, (ProcessDesc){0}, "tickwarp",
                                    ARGS(server->address, "--headless"));
    process_await(server, "player change=joined", trial->count);
    return person;
}

// The server's CPU time from a command to its event.
static Row obey(Process *server, const char *command, const char *pattern,
                double (*used_ms)(pid_t)) {
    Row row = {.unit = "ms"};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const size_t seen = events_count(process_events(server), pattern);
        const double before_ms = used_ms(server->id);
        process_type(server, command);
        process_await(server, pattern, seen);
        row.runs[run] = used_ms(server->id) - before_ms;
    }
    return row;
}

static void try_bans(const Trial *trial) {
    const Path path =
        scratch_write(&trial->scratch, "server-home/.local/share/tickwarp/bans.txt", "");
    FILE *file = fopen(path.text, "we");
    if (!file) refuse("cannot write %s", path.text);
    for (unsigned i = 0; i < trial->count; i++)
        fprintf(file, "10.0.%u.%u\n", i / 256, i % 256);
    fclose(file);
    const Row row = start_server(&trial->scratch, ARGS("foundry"));
    cell_print(&row, trial->column, "starting a server, 5,000 bans");
    Process *server = process_start_server(&trial->scratch, ARGS("foundry"));
    const Row ban = obey(server, "ban 10.0.0.0; status", "status", usage_cpu_ms);
    cell_print(&ban, trial->column, "`ban`, 5,000 bans");
    process_destroy(server);
}

static void try_players(const Trial *trial) {
    Process *server =
        process_start_server(&trial->scratch, ARGS(LARGE_MAP, ALL_SEATS, "--bots",
                                                   path_format("%u", trial->count).text));
    Process *person = join_bots(trial, server);
    process_type(server, "pause on");
    const Row status = obey(server, "status", "status", usage_cpu_ms);
    const Row save = obey(server, "save match", "saved auto=false", usage_cpu_ms);
    cell_print(&status, trial->column, "`status`, 100 players");
    report_run(trial, "`--query`, 100 players", "tickwarp", ARGS("--query", server->address));
    cell_print(&save, trial->column, "`save`, 100 players");
    process_destroy(person);
    process_destroy(server);
    const Row resume = start_server(&trial->scratch, ARGS("--resume", ALL_SEATS));
    cell_print(&resume, trial->column, "`--resume`, 100 players");
}

static void try_triggers(const Trial *trial) {
    const Path script = scratch_write(&trial->scratch, "level.lua",
                                      "on('enter', function(player) saved.last = player.name end)");
    Process *server = process_start_server(
        &trial->scratch, ARGS(map_of_triggers(&trial->scratch, trial->count).text, ALL_SEATS,
                              "--bots", path_format("%u", trial->count).text, "--set",
                              path_format("server.script=%s", script.text).text));
    Process *person = join_bots(trial, server);
    Row row = {.unit = "ms/s"};
    for (size_t run = 0; run < RUN_COUNT; run++)
        row.runs[run] = usage_over(server->id, SCRIPT_SPAN_US).cpu_ms_per_s;
    if (events_count(process_events(server), "script_failed") > 0) refuse("the script failed");
    cell_print(&row, trial->column, "a script that watches 100 triggers and 100 bots");
    process_destroy(person);
    process_destroy(server);
}

static void try_saved_table(const Trial *trial) {
    const Path code = path_format("for i = 1, %u do\n"
                                  "  saved['player ' .. i] = {score = i, x = i / 3, rank = 'c'}\n"
                                  "  if i %% 500 == 0 then wait() end\n"
                                  "end print('filled')",
                                  trial->count / 4);
    const Path script = scratch_write(&trial->scratch, "level.lua", code.text);
    Process *server = process_start_server(
        &trial->scratch, ARGS("foundry", "--bots", "0", "--set", "server.autosave=0", "--set",
                              path_format("server.script=%s", script.text).text));
    Process *person = process_start(&trial->scratch, (ProcessDesc){0}, "tickwarp",
                                    ARGS(server->address, "--headless"));
    process_await_output(server, "filled");
    const Row row = obey(server, "save match; status", "status", usage_tick_thread_ms);
    process_await(server, "saved auto=false", RUN_COUNT - 1);
    if (strstr(process_output(server), "left out")) refuse("the table was not saved whole");
    cell_print(&row, trial->column, "`save` on the tick thread, 5,000 values in `saved`");
    process_destroy(person);
    process_destroy(server);
}

static void try_sync_test(const Trial *trial) {
    report_run(trial, "`--sync-test` for 10 s, 8 bots", "tickwarp-server",
               ARGS("--sync-test", "--duration", "10s", "--max-players",
                    path_format("%u", trial->count).text));
}

// Asks in turn for a package, a snapshot and every missed tick, each as a new transfer.
static void flood(BadClient *bad_client, Caller *caller, unsigned per_second) {
    const BulkObject objects[] = {{.kind = BULK_PACKAGE, .package = caller->use.hash},
                                  {.kind = BULK_SNAPSHOT, .epoch = caller->use.epoch},
                                  {.kind = BULK_TICKS, .first_tick = 1, .last_tick = UINT32_MAX}};
    Message ask = {.kind = MESSAGE_CHUNK_REQUEST,
                   .request = {.range_count = 1, .ranges = {{0, 64}}}};
    Clock clock = clock_real();
    const int64_t began_us = clock_now_us(&clock);
    for (int64_t sent = 0; sent < per_second * FLOOD_SPAN_US / SECOND_US;) {
        const int64_t due = (clock_now_us(&clock) - began_us) * per_second / SECOND_US;
        for (const int64_t end = MIN(due, sent + FLOOD_BURST); sent < end; sent++) {
            ask.request.object = objects[++ask.request.transfer % COUNT_OF(objects)];
            session_send(&caller->session, &ask);
        }
        bad_client_listen(bad_client);
        if (sent == due) sleep_for(MILLISECOND_US);
    }
}

static void try_flood(const Trial *trial) {
    Process *server = process_start_server(&trial->scratch, ARGS("foundry", "--bots", "7"));
    const uint16_t port = (uint16_t)field_integer(process_await(server, "listening", 0), "port");
    Clock clock = clock_real();
    Error error;
    Transport *transport = enet_transport_dial(&clock, 1, &error);
    if (!transport) refuse("%s", error.text);
    BadClient *bad_client = bad_client_create(transport, loopback_address(port));
    Row cpu = {.unit = "ms/s"}, late = {"%", GOAL_AT_MOST, .target = 1};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        Caller *caller = bad_client_call(bad_client, 0, STAGE_PLAYING);
        for (int64_t waited_us = 0; caller->stage < STAGE_PLAYING; waited_us += MILLISECOND_US) {
            if (waited_us > JOIN_PATIENCE_US) refuse("the flooding client did not join");
            bad_client_listen(bad_client);
            sleep_for(MILLISECOND_US);
        }
        const json_t *first = process_status(server);
        const double before_ms = usage_cpu_ms(server->id);
        flood(bad_client, caller, trial->count);
        const json_t *last = process_status(server);
        if (caller->heard[MESSAGE_CHUNK] == 0) refuse("no request was answered");
        cpu.runs[run] =
            (usage_cpu_ms(server->id) - before_ms) / (event_time(last) - event_time(first));
        late.runs[run] = late_percent(first, last);
    }
    cell_print(&cpu, trial->column, "a flood of 10,000 download requests a second");
    cell_print(&late, trial->column, "late ticks in a flood of 10,000 download requests a second");
    bad_client_destroy(bad_client);
    process_destroy(server);
}

static void try_both_sizes(void (*try)(const Trial *), unsigned count) {
    const Trial trials[] = {{scratch_create(), count, "As named"},
                            {scratch_create(), GROWTH * count, "Ten times as many"}};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        try(&trials[i]);
        scratch_destroy(&trials[i].scratch);
    }
}

static void report_start_up(void) {
    const Scratch scratch = scratch_create();
    const Row listening = start_server(&scratch, ARGS("foundry"));
    row_print(&listening, "Starting a server on `foundry`");
    XDisplay display = {0};
    x_display_start(&display, &scratch, "1400x800");
    unsetenv("SDL_VIDEODRIVER");
    const ProcessDesc windowed = {.display = display.name};
    const Row menu = run_to_end(&scratch, windowed, "tickwarp", ARGS("--exec", "quit"));
    row_print(&menu, "Opening the window, and quitting");
    const Row local = run_to_end(&scratch, windowed, "tickwarp", ARGS("foundry", "--exec", "quit"));
    row_print(&local, "Starting local play on `foundry`, and quitting");
    x_display_stop(&display);
    scratch_destroy(&scratch);
}

int main(void) {
    try_both_sizes(try_tilesets, 100);
    try_both_sizes(try_collection, 1600);
    try_both_sizes(try_objects, 6000);
    try_both_sizes(try_cache, 1000);
    try_both_sizes(try_bans, 5000);
    try_both_sizes(try_players, 100);
    try_both_sizes(try_triggers, 100);
    try_both_sizes(try_saved_table, 5000);
    try_both_sizes(try_sync_test, 8);
    try_both_sizes(try_flood, 10000);
    report_start_up();
    return EXIT_SUCCESS;
}
