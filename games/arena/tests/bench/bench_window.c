// What a real window costs, drawing and minimised, in a world that holds at least as much as the
// reference world, and in a small room with a crowd.
#include "games/arena/tests/bench/census.h"
#include "games/arena/tests/bench/load.h"
#include "tests/bench/usage.h"
#include "tests/support/x_display.h"

#define SPAN_US (2 * SECOND_US)

// The map's walls stop more shots than the reference level's, so it takes more players.
enum {
    PLAYERS = 80,
    CROWD = 1000,
    UNCAPPED_FPS = 1000,
    VIEWPORTS = 2,
    MEASURED_TICKS = 10 * TICKS_PER_SECOND
};

// The same map, rules and bots in this process, where the world can be counted.
static Census count_world(void) {
    Level *level = level_cook(LARGE_MAP);
    BotMatch *match = load_match_create(level, PLAYERS, ticks_from_us(LOAD_WARM_UP_US));
    Census census = {0};
    for (uint32_t tick = 0; tick < MEASURED_TICKS; tick++)
        census_step(&census, match, MEASURED_TICKS);
    bot_match_destroy(match);
    level_destroy(level);
    census_require(&census, 1);
    return census;
}

// The frames of the next whole second, from `stat pacing`.
static double await_draws(Process *client) {
    const size_t seen = strlen(process_output(client));
    for (int64_t waited_us = 0; waited_us < 5 * SECOND_US; waited_us += 5 * MILLISECOND_US) {
        const char *figure = strstr(process_output(client) + seen, " ticks, ");
        if (figure) return strtod(figure + strlen(" ticks, "), NULL);
        sleep_for(5 * MILLISECOND_US);
    }
    refuse("the client printed no pacing:\n%s", process_output(client));
}

static void report_frames(Process *client, const char *which, bool headline) {
    Row cpu = {.unit = "ms", .goal = GOAL_AT_MOST, .target = 16.7};
    Row rate = {.unit = "FPS", .goal = GOAL_AT_LEAST, .target = 60, .headline = headline};
    await_draws(client);
    await_draws(client);
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const double before_ms = usage_cpu_ms(client->id);
        rate.runs[run] = await_draws(client);
        cpu.runs[run] = (usage_cpu_ms(client->id) - before_ms) / rate.runs[run];
    }
    row_print(&cpu, "Client CPU per frame, %s", which);
    row_print(&rate, "Frame rate in software on one core, %s", which);
}

static void report_minimised(const XDisplay *display, Process *client) {
    Row row = {.unit = "% of a core", .goal = GOAL_AT_MOST, .target = 1, .headline = true};
    if (!x_display_run(display, ARGS("xdotool", "search", "--name", "^Tickwarp", "windowminimize")))
        refuse("cannot minimise the window");
    process_await_output(client, "Stalled until the window is back");
    for (size_t run = 0; run < RUN_COUNT; run++)
        row.runs[run] = usage_over(client->id, SPAN_US).cpu_ms_per_s / 10;
    row_print(&row, "Client CPU, minimised");
}

// On one core, with no frame cap.
static Process *join_in_window(const Load *load, const XDisplay *display) {
    const cpu_set_t all = own_cores();
    pin_to(ONE_CORE, &all);
    unsetenv("SDL_VIDEODRIVER");
    setenv("SDL_RENDER_DRIVER", "software", true);
    Process *client = process_start(
        &load->scratch, (ProcessDesc){.home = "player", .display = display->name}, "tickwarp",
        ARGS(load->server->address, "--bot", "--set", "client.bot_style=load", "--max-fps",
             path_format("%d", UNCAPPED_FPS).text, "--exec", "stat pacing"));
    pin_to(OTHER_CORES, &all);
    process_await(client, "joined", 0);
    return client;
}

static void report_crowded_room(void) {
    Load load = load_host("foundry", CROWD);
    process_type(load.server, path_format("bots %d", CROWD - 1).text);
    XDisplay display = {0};
    x_display_start(&display, &load.scratch, "1400x800");
    Process *client = join_in_window(&load, &display);
    process_await(load.server, "player change=joined", CROWD - 1);
    report_frames(client, path_format("%d players on `foundry`", CROWD).text, false);
    check_in_step(load.server, client, 0);
    process_destroy(client);
    x_display_stop(&display);
    load_end(&load);
}

static void report_window(Census census) {
    Load load = load_host(LARGE_MAP, PLAYERS - 1 + VIEWPORTS);
    XDisplay display = {0};
    x_display_start(&display, &load.scratch, "1400x800");
    load_join(&load, PLAYERS - 1);
    Process *client = join_in_window(&load, &display);
    report_frames(client,
                  path_format("%d players, %.0f creatures, %.0f projectiles", PLAYERS,
                              census.creatures, census.projectiles)
                      .text,
                  true);
    process_type(client, "addplayer");
    process_await(client, "joined", 1);
    report_frames(client, "split screen", false);
    process_type(client, "removeplayer");
    process_await(load.server, "player change=left", 0);
    report_minimised(&display, client);
    check_in_step(load.server, client, 0);
    process_destroy(client);
    x_display_stop(&display);
    load_finish(&load);
}

int main(void) {
    const cpu_set_t all = own_cores();
    report_window(count_world());
    if (sched_setaffinity(0, sizeof all, &all) != 0) refuse("cannot have every core again");
    report_crowded_room();
    return EXIT_SUCCESS;
}
