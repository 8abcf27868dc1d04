#include "shared/level/cook_process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/base/text.h"
#include "shared/level/bundle.h"
#include "shared/settings/options.h"

enum { READ_SIZE = 64 << 10, CANCEL_CHECK_MS = 10 };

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

static void close_end(int *end) {
    if (*end >= 0) close(*end);
    *end = -1;
}

static void capture_close(Capture *capture) {
    close_end(&capture->reader);
    close_end(&capture->writer);
    bytes_free(&capture->bytes);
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
static bool capture_all(const CookProcessDesc *desc, Capture *output, Capture *messages,
                        Error *error) {
    while (output->reader >= 0 || messages->reader >= 0) {
        if (desc->cancelled && atomic_load(desc->cancelled)) return FAIL(error, "it was cancelled");
        struct pollfd pipes[] = {{output->reader, POLLIN, 0}, {messages->reader, POLLIN, 0}};
        poll(pipes, COUNT_OF(pipes), CANCEL_CHECK_MS);
        if ((pipes[0].revents && !capture_read(output, error)) ||
            (pipes[1].revents && !capture_read(messages, error)))
            return false;
    }
    return true;
}

// When memory runs out, the kernel should kill the child and not the server.
static void make_first_to_be_killed(pid_t child) {
    const int file = open(path_format("/proc/%d/oom_score_adj", child).text, O_WRONLY | O_CLOEXEC);
    if (file < 0) return;
    dprintf(file, "1000");
    close(file);
}

static bool spawn(const CookProcessDesc *desc, const char *map, Capture *output, Capture *messages,
                  pid_t *child, Error *error) {
    // posix_spawn() changes no argument, although its type allows that.
    const char *arguments[5 + 2 * FOLDER_LIST_MAX] = {program_name(PROGRAM_SERVER),
                                                      "--config=", "--cook", map};
    for (int32_t i = 0, count = 4; desc->content && i < desc->content->count; i++) {
        const char *folder = desc->content->items[i].text;
        if (!file_exists(folder)) continue; // --content would refuse one that has been removed.
        arguments[count++] = "--content";
        arguments[count++] = folder;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output->writer, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages->writer, STDERR_FILENO);
    // A child that outlives a killed server must not keep its port open.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const int failure =
        posix_spawn(child, desc->program, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close_end(&output->writer);
    close_end(&messages->writer);
    if (failure) return FAIL(error, "cannot run %s: %s", desc->program, strerror(failure));
    make_first_to_be_killed(*child);
    return true;
}

static void repeat_warnings(const Log *log, char *lines) {
    for (const char *line; (line = strsep(&lines, "\n"));)
        if (*line != '\0') log_warning(log, "%s", line);
}

// A child that gives up prints its name and the reason as its last line, which this removes.
static void take_reason(char *lines, Error *error) {
    char *newline = strrchr(text_trim(lines), '\n'), *last = newline ? newline + 1 : lines;
    const char *after_name = strstr(last, ": ");
    error_format(error, "%s", after_name ? after_name + 2 : "the map could not be cooked");
    *last = '\0';
}

static bool run_child(const CookProcessDesc *desc, const char *map, Capture *output,
                      Capture *messages, Error *error) {
    pid_t child;
    if (!spawn(desc, map, output, messages, &child, error)) return false;
    const bool captured = capture_all(desc, output, messages, error);
    if (!captured) kill(child, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (!captured) return FAIL(error, "cannot cook %s: %s", map, error->text);

    char *lines = (char *)messages->bytes.data;
    const bool cooked = status == 0 && output->bytes.size > 0;
    if (WIFSIGNALED(status))
        error_format(error, "cannot cook %s: out of memory, most likely (the cook ended with: %s)",
                     map, strsignal(WTERMSIG(status)));
    else if (!cooked)
        take_reason(lines, error);
    repeat_warnings(desc->log, lines);
    return cooked;
}

static bool read_output(const char *map, Bytes output, PackageSet *packages, Path *script,
                        Error *error) {
    if (!memory_has_room(output.size)) return FAIL(error, "cannot cook %s: out of memory", map);
    *script = path_format("%s", (const char *)output.data);
    const size_t start = MIN(strlen(script->text) + 1, output.size);
    return bundle_read((Bytes){output.data + start, output.size - start}, packages, error);
}

bool cook_process_run(const CookProcessDesc *desc, const char *map, PackageSet *packages,
                      Path *script, Error *error) {
    // With an empty --cook, the child would host a match.
    if (*map == '\0') return FAIL(error, "the map's name is empty");
    Capture output = {.reader = -1, .writer = -1}, messages = output;
    const bool cooked = capture_open(&output, error) && capture_open(&messages, error) &&
                        run_child(desc, map, &output, &messages, error) &&
                        read_output(map, output.bytes, packages, script, error);
    capture_close(&output);
    capture_close(&messages);
    return cooked;
}

bool cook_process_write(FILE *out, const PackageSet *packages, const Path *script, Error *error) {
    Bytes bundle = bundle_write(packages);
    const bool written = (fwrite(script->text, strlen(script->text) + 1, 1, out) == 1 &&
                          fwrite(bundle.data, bundle.size, 1, out) == 1 && fflush(out) == 0) ||
                         FAIL(error, "cannot write the packages: %s", strerror(errno));
    bytes_free(&bundle);
    return written;
}
