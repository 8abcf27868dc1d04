#include "shared/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/system/files.h"

enum { READ_SIZE = 64 << 10, CANCEL_CHECK_MS = 10 };

// This avoids stdio, whose allocations would show in the memory statistics.
ProcessSize process_size(void) {
    char text[128] = "", *rest;
    const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0) return (ProcessSize){0};
    const ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    if (size <= 0) return (ProcessSize){0};
    const uint64_t page_size = (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t virtual_pages = strtoull(text, &rest, 10);
    return (ProcessSize){virtual_pages * page_size, strtoull(rest, NULL, 10) * page_size};
}

int32_t process_id(void) { return getpid(); }
int32_t process_session_id(void) { return getsid(0); }

uint64_t process_open_files_max(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

static void close_end(int *end) {
    if (*end >= 0) close(*end);
    *end = -1;
}

enum { PIPE_INPUT, PIPE_OUTPUT, PIPE_SECRETS, PIPE_COUNT = PIPE_SECRETS + SUBPROCESS_SECRETS_MAX };
enum { READ_END, WRITE_END };

typedef struct {
    int ends[PIPE_COUNT][2]; // -1 for one that is not open.
} Pipes;

static int take_end(int *end) {
    const int taken = *end;
    *end = -1;
    return taken;
}

static bool open_pipes(Pipes *pipes) {
    memset(pipes, -1, sizeof *pipes);
    for (int i = 0; i < PIPE_COUNT; i++)
        if (pipe2(pipes->ends[i], O_CLOEXEC) != 0) return false;
    return fcntl(pipes->ends[PIPE_OUTPUT][READ_END], F_SETFL, O_NONBLOCK) == 0;
}

_Noreturn static void become_child(const char *const *arguments, const Pipes *pipes, pid_t parent) {
    signal(SIGTERM, SIG_DFL); // Until exec, the parent's handler would ignore the signal below.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setpgid(0, 0); // Ctrl-C then reaches only the parent, which stops the child in order.
    for (int i = PIPE_SECRETS; i < PIPE_COUNT; i++)
        fcntl(pipes->ends[i][READ_END], F_SETFD, 0);
    if (getppid() == parent && dup2(pipes->ends[PIPE_INPUT][READ_END], STDIN_FILENO) >= 0 &&
        dup2(pipes->ends[PIPE_OUTPUT][WRITE_END], STDERR_FILENO) >= 0 &&
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO) >= 0)
        execv(arguments[0], (char *const *)arguments);
    _exit(1);
}

// Returns the child's id, or -1 with the cause in errno.
static pid_t fork_child(const SubprocessDesc *desc, Pipes *pipes) {
    size_t count = 1;
    while (desc->arguments[count])
        count++;
    const char **arguments = NEW(const char *, count + SUBPROCESS_SECRETS_MAX + 1);
    const char **next = arguments;
    *next++ = desc->arguments[0];
    Path options[SUBPROCESS_SECRETS_MAX];
    for (int i = 0; i < SUBPROCESS_SECRETS_MAX; i++) {
        const SecretOption *secret = &desc->secrets[i];
        int *ends = pipes->ends[PIPE_SECRETS + i];
        if (secret->text) {
            dprintf(ends[WRITE_END], "%s\n", secret->text);
            options[i] = path_format("%s=/dev/fd/%d", secret->option, ends[READ_END]);
            *next++ = options[i].text;
        }
        close_end(&ends[WRITE_END]);
    }
    for (size_t i = 1; i < count; i++)
        *next++ = desc->arguments[i];
    const pid_t parent = getpid(), child = fork();
    if (child == 0) become_child(arguments, pipes, parent);
    memory_free(arguments);
    return child;
}

bool subprocess_start(Subprocess *child, const SubprocessDesc *desc, Error *error) {
    Pipes pipes;
    const pid_t id = open_pipes(&pipes) ? fork_child(desc, &pipes) : -1;
    if (id < 0)
        error_format(error, "%s", strerror(errno));
    else
        *child = (Subprocess){.id = id,
                              .input = take_end(&pipes.ends[PIPE_INPUT][WRITE_END]),
                              .output = take_end(&pipes.ends[PIPE_OUTPUT][READ_END])};
    for (int i = 0; i < PIPE_COUNT; i++) {
        close_end(&pipes.ends[i][READ_END]);
        close_end(&pipes.ends[i][WRITE_END]);
    }
    return id > 0;
}

ptrdiff_t subprocess_read(const Subprocess *child, char *buffer, size_t capacity) {
    const ssize_t size = read(child->output, buffer, capacity);
    return size > 0 ? size : size < 0 && errno == EAGAIN ? 0 : -1;
}

bool subprocess_has_ended(const Subprocess *child) {
    siginfo_t info = {0};
    return child->id > 0 &&
           waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           info.si_pid != 0;
}

bool subprocess_send_line(const Subprocess *child, const char *line) {
    return dprintf(child->input, "%s\n", line) >= 0;
}

static bool ask_to_exit(const Subprocess *child, const char *line, int32_t timeout_ms) {
    if (!subprocess_send_line(child, line)) return false;
    kill(child->id, SIGCONT);
    // A pipe reports an error to its writer once its reader has exited.
    struct pollfd input = {.fd = child->input};
    return TEMP_FAILURE_RETRY(poll(&input, 1, timeout_ms)) > 0;
}

bool subprocess_stop(Subprocess *child, const char *last_line, int32_t timeout_ms) {
    close(child->output);
    const bool exited = last_line && ask_to_exit(child, last_line, timeout_ms);
    if (!exited) kill(child->id, SIGKILL);
    close(child->input);
    waitpid(child->id, NULL, 0);
    *child = (Subprocess){0};
    return exited;
}

// One of the child's output streams, and all that has come from it.
typedef struct {
    int reader, writer; // The ends of a pipe; -1 if closed.
    Bytes bytes;        // Followed by a NUL.
    size_t capacity;
} Capture;

static bool capture_open(Capture *capture, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    *capture = (Capture){ends[0], ends[1], {NEW(uint8_t, 1), 0}, 1};
    return true;
}

static void capture_close(Capture *capture) {
    close_end(&capture->reader);
    close_end(&capture->writer);
}

static bool capture_read(Capture *capture, Error *error) {
    Bytes *bytes = &capture->bytes;
    if (capture->capacity - bytes->size <= READ_SIZE) {
        capture->capacity = (bytes->size + READ_SIZE) * 3 / 2;
        if (!memory_has_room(capture->capacity)) return FAIL(error, "out of memory");
        bytes->data = memory_resize(bytes->data, capture->capacity, 1);
    }
    const ssize_t size = read(capture->reader, bytes->data + bytes->size, READ_SIZE);
    if (size > 0)
        bytes->size += (size_t)size;
    else
        close_end(&capture->reader);
    bytes->data[bytes->size] = '\0';
    return true;
}

// Reads both streams until the child closes them.
static bool capture_all(const atomic_bool *cancelled, Capture *output, Capture *messages,
                        Error *error) {
    while (output->reader >= 0 || messages->reader >= 0) {
        if (cancelled && atomic_load(cancelled)) return FAIL(error, "it was cancelled");
        struct pollfd pipes[] = {{output->reader, POLLIN, 0}, {messages->reader, POLLIN, 0}};
        poll(pipes, COUNT_OF(pipes), CANCEL_CHECK_MS);
        if ((pipes[0].revents && !capture_read(output, error)) ||
            (pipes[1].revents && !capture_read(messages, error)))
            return false;
    }
    return true;
}

// When memory runs out, the kernel should kill the child and not its parent.
static void make_first_to_be_killed(pid_t child) {
    const int file = open(path_format("/proc/%d/oom_score_adj", child).text, O_WRONLY | O_CLOEXEC);
    if (file < 0) return;
    dprintf(file, "1000");
    close(file);
}

static bool spawn(const char *program, const char *const *arguments, Capture *output,
                  Capture *messages, pid_t *child, Error *error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output->writer, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages->writer, STDERR_FILENO);
    // A child that outlives a killed server must not keep its port open.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const int failure =
        posix_spawn(child, program, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close_end(&output->writer);
    close_end(&messages->writer);
    if (failure) return FAIL(error, "cannot run %s: %s", program, strerror(failure));
    make_first_to_be_killed(*child);
    return true;
}

bool subprocess_run(const char *program, const char *const *arguments, const atomic_bool *cancelled,
                    SubprocessResult *result, Error *error) {
    Capture output = {.reader = -1, .writer = -1}, messages = output;
    pid_t child;
    bool ran = capture_open(&output, error) && capture_open(&messages, error) &&
               spawn(program, arguments, &output, &messages, &child, error);
    int status = -1;
    if (ran) {
        ran = capture_all(cancelled, &output, &messages, error);
        if (!ran) kill(child, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    }
    capture_close(&output);
    capture_close(&messages);
    *result = (SubprocessResult){output.bytes, messages.bytes, status == 0,
                                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : NULL};
    return ran;
}
