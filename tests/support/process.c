#include "tests/support/process.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "shared/system/clock.h"

enum { ARGUMENTS_MAX = 64, POLL_US = 2000 };
#define PATIENCE_US (40 * SECOND_US) // Only a hang should reach it, even under a sanitizer.

_Noreturn static void become(const char *const argv[], const char *home, ProcessDesc desc,
                             int input, const char *output_path) {
    static const char *const unset[] = {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
                                        "XDG_STATE_HOME",  "DISPLAY",       "WAYLAND_DISPLAY"};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t i = 0; i < COUNT_OF(unset); i++)
        unsetenv(unset[i]);
    setenv("HOME", home, 1);
    if (desc.display) setenv("DISPLAY", desc.display, 1);
    const int output = open(output_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    dup2(input, STDIN_FILENO);
    dup2(desc.output ? desc.output : output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    for (int stream = STDIN_FILENO; desc.no_streams && stream <= STDERR_FILENO; stream++)
        close(stream);
    execv(argv[0], (char *const *)argv);
    _exit(127);
}

static Process *start(const Scratch *scratch, ProcessDesc desc, const char *program,
                      const char *const first[], const char *const arguments[]) {
    Process *process = NEW(Process, 1);
    unsigned number = 0;
    do
        process->events_path = path_format("%s/%u.jsonl", scratch->folder.text, ++number);
    while (file_exists(process->events_path.text));
    scratch_write(scratch, path_format("%u.jsonl", number).text, "");
    process->output_path = scratch_write(scratch, path_format("%u.txt", number).text, "");
    process->events = json_array();

    const Path path = path_of_program(path_format("../bin/%s", program).text);
    const char *argv[ARGUMENTS_MAX] = {path.text, "--events", process->events_path.text};
    size_t count = 3;
    while (first && *first)
        argv[count++] = *first++;
    while (*arguments && count < ARGUMENTS_MAX - 1)
        argv[count++] = *arguments++;

    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    const Path home = scratch_path(scratch, desc.home ? desc.home : "home");
    process->id = fork();
    if (process->id == 0) become(argv, home.text, desc, ends[0], process->output_path.text);
    assert_true(process->id > 0);
    close(ends[0]);
    process->input = ends[1];
    return process;
}

Process *process_start(const Scratch *scratch, ProcessDesc desc, const char *program,
                       const char *const arguments[]) {
    return start(scratch, desc, program, NULL, arguments);
}

Process *process_start_server(const Scratch *scratch, const char *const arguments[]) {
    Process *server = start(scratch, (ProcessDesc){.home = "server-home"}, "tickwarp-server",
                            ARGS("--bind", "127.0.0.1", "--port", "0"), arguments);
    snprintf(server->address, sizeof server->address, "127.0.0.1:%d",
             (int)field_integer(process_await(server, "listening", 0), "port"));
    return server;
}

void process_type(const Process *process, const char *line) {
    const Path text = path_format("%s\n", line);
    assert_true(send(process->input, text.text, strlen(text.text), MSG_NOSIGNAL) > 0);
}

void process_close_input(const Process *process) {
    assert_int_equal(shutdown(process->input, SHUT_WR), 0);
}

void process_signal(const Process *process, int signal_number) {
    assert_true(process->id > 0 && kill(process->id, signal_number) == 0);
}

const json_t *process_events(Process *process) {
    Bytes log = read_whole_file(process->events_path.text);
    if (log.size > process->events_read)
        process->events_read +=
            events_parse(process->events, (char *)log.data + process->events_read,
                         log.size - process->events_read);
    bytes_free(&log);
    return process->events;
}

const char *process_output(Process *process) {
    Bytes log = read_whole_file(process->output_path.text);
    snprintf(process->output, sizeof process->output, "%.*s", (int)log.size, (char *)log.data);
    bytes_free(&log);
    return process->output;
}

static void pause_or_give_up(Process *process, int64_t *waited_us, const char *awaited) {
    usleep(POLL_US);
    if ((*waited_us += POLL_US) <= PATIENCE_US) return;
    fprintf(stderr, "%s", process_output(process));
    fail_msg("gave up waiting for '%s'", awaited);
}

const json_t *process_await(Process *process, const char *pattern, size_t index) {
    const json_t *event;
    for (int64_t waited_us = 0; !(event = events_find(process_events(process), pattern, index));)
        pause_or_give_up(process, &waited_us, pattern);
    return event;
}

const json_t *process_await_next(Process *process, const char *pattern) {
    return process_await(process, pattern, events_count(process_events(process), pattern));
}

void process_await_output(Process *process, const char *text) {
    for (int64_t waited_us = 0; !strstr(process_output(process), text);)
        pause_or_give_up(process, &waited_us, text);
}

const json_t *process_status(Process *process) {
    const size_t before = events_count(process_events(process), "status");
    process_type(process, "status");
    return process_await(process, "status", before);
}

int process_wait(Process *process) {
    int status = 0;
    for (int64_t waited_us = 0; waitpid(process->id, &status, WNOHANG) == 0;)
        pause_or_give_up(process, &waited_us, "its exit");
    process->id = 0;
    // A sanitizer exits with 1, which would pass for a refusal that a test expects.
    const char *output = process_output(process);
    if (strstr(output, "Sanitizer") || strstr(output, "runtime error")) {
        fputs(output, stderr);
        fail_msg("a sanitizer stopped the program");
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int process_stop(Process *process) {
    process_signal(process, SIGTERM);
    return process_wait(process);
}

void process_destroy(Process *process) {
    if (process->id > 0) {
        process_signal(process, SIGKILL);
        process_wait(process);
    }
    close(process->input);
    json_decref(process->events);
    memory_free(process);
}
