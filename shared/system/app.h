// The start-up and main-loop support of both programs: options, logs, signals and standard input.
#pragma once

#include <stdbool.h>

#include "shared/settings/console.h"
#include "shared/settings/settings.h"
#include "shared/system/clock.h"
#include "shared/system/log_streams.h"

typedef enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 } ExitStatus;

typedef struct {
    Program program;
    Settings settings;
    Log log;
    LogStreams streams;
    Clock clock;
    Console console;
    int64_t launched_us;
    int64_t input_due_us; // When standard input is next read. NEVER_US once it has ended.
} App;

typedef ExitStatus AppBody(App *app);

// All of main(): sets up, calls `body` unless the options said otherwise, and cleans up.
ExitStatus app_main(Program program, int argc, char **argv, AppBody *body);

// Reads standard input. False once a signal, `quit` or --duration says to stop.
bool app_keep_running(App *app);
// Sleeps until the deadline, or until there is something to read on `descriptor` or for
// app_keep_running() to act on.
void app_sleep(App *app, int descriptor, int64_t deadline_us);
int64_t app_end_us(const App *app);
// Prints the reason on standard error, and returns `status`.
ExitStatus app_fail(const App *app, ExitStatus status, const Error *error);
