#include "shared/system/app.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sodium.h>
#include <sys/resource.h>
#include <unistd.h>

#include "shared/base/util.h"
#include "shared/base/version.h"
#include "shared/settings/options.h"
#include "shared/settings/run_mode.h"
#include "shared/sim/game.h"

#define BACKGROUND_RETRY_US (250 * MILLISECOND_US)

static volatile sig_atomic_t stop_signalled;

static void note_stop(int signal_number) {
    (void)signal_number;
    stop_signalled = 1;
}

// If a standard stream is closed, the next file or socket to be opened would get its descriptor.
static void fill_standard_streams(void) {
    int null;
    do
        null = open("/dev/null", O_RDWR);
    while (null >= 0 && null <= STDERR_FILENO);
    if (null >= 0) close(null);
}

static void prepare_process(void) {
    memory_prepare();
    fill_standard_streams();
    const struct sigaction stop = {.sa_handler = note_stop};
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &stop, NULL); // nohup ignores it.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // A write past a limit on size fails, as on a full disk.
    signal(SIGTTIN, SIG_IGN); // In the background, reading the terminal must fail, not stop us.

    // Each of --count's connections has a socket and a locked file.
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

ExitStatus app_fail(const App *app, ExitStatus status, const Error *error) {
    const char *name = program_name(app->program);
    log_warning(&app->log, "%s: %s", name, error->text);
    if (status == EXIT_USAGE) log_warning(&app->log, "Try '%s --help'.", name);
    return status;
}

static ExitStatus run_body(App *app, AppBody *body) {
    Error error;
    if (!game_check(app->settings.run.game, &error)) return app_fail(app, EXIT_FAILED, &error);
    const char *events = app->settings.run.events.text;
    if (*events && !log_streams_add_events(&app->streams, &app->log, events, &error))
        return app_fail(app, EXIT_FAILED, &error);
    console_init(&app->console, app->program, &app->settings, &app->log);
    return body(app);
}

static ExitStatus act(App *app, OptionsResult options, AppBody *body, const Error *error) {
    switch (options) {
    case OPTIONS_RUN:
        if (sodium_init() < 0)
            return app_fail(app, EXIT_FAILED, &(Error){"libsodium cannot start"});
        return run_body(app, body);
    case OPTIONS_HELP:
        options_print_help(app->program, app->log.lines);
        return EXIT_DONE;
    case OPTIONS_VERSION:
        log_line(&app->log, "%s %s (rules %016llx)", program_name(app->program), TICKWARP_VERSION,
                 (unsigned long long)RULES_FINGERPRINT);
        for (const Game *const *game = GAMES; *game; game++)
            log_line(&app->log, "game %s (rules %016llx)", (*game)->name,
                     (unsigned long long)game_fingerprint(*game));
        return EXIT_DONE;
    case OPTIONS_WRONG_USAGE:
        return app_fail(app, EXIT_USAGE, error);
    case OPTIONS_BAD_FILE:
        break;
    }
    return app_fail(app, EXIT_FAILED, error);
}

ExitStatus app_main(Program program, int argc, char **argv, AppBody *body) {
    App app = {.program = program, .clock = clock_real()};
    app.launched_us = clock_now_us(&app.clock);
    prepare_process();
    Error error;
    const OptionsResult options = options_parse(&app.settings, program, argc, argv, &error);
    // A game drops log lines rather than wait for a slow reader. Any other run, such as --check,
    // waits for the reader, and fails if its output is lost.
    const bool is_game =
        options == OPTIONS_RUN && run_mode_of(&app.settings, program) & (RUN_ANY_GAME | RUN_LAB);
    app.streams = log_streams_open(&app.log, is_game ? LOG_NONBLOCKING : LOG_BLOCKING);
    const ExitStatus status = act(&app, options, body, &error);
    const bool printed = log_streams_close(&app.streams, &app.log);
    return status == EXIT_DONE && !printed && !is_game ? EXIT_FAILED : status;
}

static void read_input(App *app) {
    char text[COMMAND_LIST_SIZE];
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    const size_t room = console_room(&app->console, SOURCE_INPUT);
    const int64_t now_us = clock_now_us(&app->clock);
    if (now_us < app->input_due_us || room == 0 || poll(&input, 1, 0) <= 0) return;
    const ssize_t size = read(STDIN_FILENO, text, room);
    if (size > 0) {
        console_add(&app->console, SOURCE_INPUT, text, (size_t)size);
    } else if (size < 0 && errno == EIO) {
        // The process is in the background. The input is for the foreground job and stays readable
        // until that job takes it, so polling at once would spin.
        app->input_due_us = now_us + BACKGROUND_RETRY_US;
    } else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
        console_add(&app->console, SOURCE_INPUT, "\n", 1); // Ends a last line that lacked one.
        app->input_due_us = NEVER_US;
    }
}

int64_t app_end_us(const App *app) {
    const int64_t duration_us = app->settings.run.duration_us;
    return duration_us > 0 ? app->launched_us + duration_us : NEVER_US;
}

static bool must_stop(App *app) {
    return stop_signalled || app->console.quit || clock_now_us(&app->clock) >= app_end_us(app);
}

bool app_keep_running(App *app) {
    log_streams_update(&app->streams, &app->log);
    read_input(app);
    return !must_stop(app);
}

void app_sleep(App *app, int descriptor, int64_t deadline_us) {
    const int64_t now_us = clock_now_us(&app->clock);
    const bool input_due = now_us >= app->input_due_us;
    const bool reading = input_due && console_room(&app->console, SOURCE_INPUT) > 0;
    struct pollfd sources[] = {{descriptor, POLLIN, 0}, {reading ? STDIN_FILENO : -1, POLLIN, 0}};
    if (!input_due) deadline_us = MIN(deadline_us, app->input_due_us);
    const int64_t wait_us = MAX(MIN(deadline_us, app_end_us(app)) - now_us, 0);
    const struct timespec timeout = timespec_from_us(wait_us);

    // Signals are blocked until ppoll() sleeps, so that one that arrives after the check wakes it.
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    if (!must_stop(app)) ppoll(sources, COUNT_OF(sources), &timeout, &usual);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}
