// Everyday features through the real programs, each on one input and on one ten times larger.
#include <sys/resource.h>

#include "games/arena/tests/bench/load.h"
#include "shared/level/package.h"
#include "tests/bench/usage.h"
#include "tests/support/large_maps.h"
#include "tests/support/x_display.h"

#define SCRIPT_SPAN_US (500 * MILLISECOND_US)
#define ALL_SEATS "--max-players", "1024"

enum { GROWTH = 10 };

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
static Row obey(Process *server, const char *command, const char *pattern) {
    Row row = {.unit = "ms"};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const size_t seen = events_count(process_events(server), pattern);
        const double before_ms = usage_cpu_ms(server->id);
        process_type(server, command);
        process_await(server, pattern, seen);
        row.runs[run] = usage_cpu_ms(server->id) - before_ms;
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
    const Row ban = obey(server, "ban 10.0.0.0; status", "status");
    cell_print(&ban, trial->column, "`ban`, 5,000 bans");
    process_destroy(server);
}

static void try_players(const Trial *trial) {
    Process *server =
        process_start_server(&trial->scratch, ARGS(LARGE_MAP, ALL_SEATS, "--bots",
                                                   path_format("%u", trial->count).text));
    Process *person = join_bots(trial, server);
    process_type(server, "pause on");
    const Row status = obey(server, "status", "status");
    const Row save = obey(server, "save match", "saved auto=false");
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
    report_start_up();
    return EXIT_SUCCESS;
}
