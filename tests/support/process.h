// The real programs, run as a user would on loopback. Their files go to a scratch folder, they die
// with the test, and every wait is bounded and fails the test when it runs out.
#pragma once

#include <sys/types.h>

#include "tests/support/events.h"
#include "tests/support/scratch.h"

typedef struct {
    pid_t id; // 0 once it has been waited for.
    int input;
    Path events_path, output_path;
    json_t *events;
    size_t events_read;
    char output[1 << 14];
    char address[32]; // Of a server, for a client's command line.
} Process;

typedef struct {
    const char *home;    // A folder in the scratch folder; "home" if NULL.
    const char *display; // For DISPLAY; none if NULL.
    bool no_streams;     // Starts it with the three standard streams closed.
    int output;          // A descriptor to be its standard output, if not 0.
} ProcessDesc;

// `program` is "tickwarp" or "tickwarp-server". The arguments end with NULL; --events is added.
Process *process_start(const Scratch *scratch, ProcessDesc desc, const char *program,
                       const char *const arguments[]);
// On 127.0.0.1 and a free port. Returns once it is listening.
Process *process_start_server(const Scratch *scratch, const char *const arguments[]);
#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

void process_type(const Process *process, const char *line); // On its standard input.
void process_close_input(const Process *process);
void process_signal(const Process *process, int signal_number);

const json_t *process_events(Process *process); // All so far.
// Waits for the event that matches (see events.h) with this index, counted from 0.
const json_t *process_await(Process *process, const char *pattern, size_t index);
const json_t *process_await_next(Process *process, const char *pattern); // One not yet written.
void process_await_output(Process *process, const char *text);
const json_t *process_status(Process *process); // Types `status`, and waits for its event.
const char *process_output(Process *process);   // The start of both streams, so far.

int process_wait(Process *process);     // Its exit status, or 128 plus the signal that ended it.
int process_stop(Process *process);     // With SIGTERM.
void process_destroy(Process *process); // Kills it if it still runs.
