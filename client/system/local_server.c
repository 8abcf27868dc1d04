#include "client/system/local_server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/system/hosted_port.h"
#include "shared/base/text.h"
#include "shared/level/url_settings.h"

enum { STOP_PATIENCE_MS = 10000 }; // For a server to write its last save.
enum { SEATS_MIN = 64 };           // A larger --count gets a seat for each of its players.

// The map and the options of the match. The URL's other options are the client's, or secret.
static Path argument_for(Url url) {
    url_remove_option(&url, "password");
    url_remove_option(&url, "listen");
    url_remove_option(&url, "name");
    Path text = url.map;
    for (const UrlOption *option = url.options; option < url.options + url.option_count; option++)
        text = path_format("%s?%s=%s", text.text, option->key, option->value);
    return text;
}

// Secrets go by pipes, since anyone can read a command line.
typedef enum { PIPE_INPUT, PIPE_OUTPUT, PIPE_ADMIN_SECRET, PIPE_PASSWORD, PIPE_COUNT } PipeKind;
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
    for (PipeKind kind = 0; kind < PIPE_COUNT; kind++)
        if (pipe2(pipes->ends[kind], O_CLOEXEC) != 0) return false;
    return fcntl(pipes->ends[PIPE_OUTPUT][READ_END], F_SETFL, O_NONBLOCK) == 0;
}

static void close_pipes(const Pipes *pipes) {
    for (PipeKind kind = 0; kind < PIPE_COUNT; kind++)
        for (int end = READ_END; end <= WRITE_END; end++)
            if (pipes->ends[kind][end] >= 0) close(pipes->ends[kind][end]);
}

// Returns the option with which the server reads the secret.
static Path pass_secret(const char *option, int ends[2], const char *secret) {
    dprintf(ends[WRITE_END], "%s\n", secret);
    close(take_end(&ends[WRITE_END]));
    return path_format("%s=/dev/fd/%d", option, ends[READ_END]);
}

_Noreturn static void become_server(const char *const arguments[], const Pipes *pipes,
                                    pid_t parent) {
    // It ends with us however we end, and Ctrl-C reaches us first, so that we leave in order.
    signal(SIGTERM, SIG_DFL); // Until exec, our own handler would swallow it.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setpgid(0, 0);
    if (getppid() == parent && dup2(pipes->ends[PIPE_INPUT][READ_END], STDIN_FILENO) >= 0 &&
        dup2(pipes->ends[PIPE_OUTPUT][WRITE_END], STDERR_FILENO) >= 0 &&
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO) >= 0 &&
        fcntl(pipes->ends[PIPE_ADMIN_SECRET][READ_END], F_SETFD, 0) == 0 &&
        fcntl(pipes->ends[PIPE_PASSWORD][READ_END], F_SETFD, 0) == 0)
        execv(arguments[0], (char *const *)arguments);
    _exit(1);
}

typedef struct {
    Path program;
    const char *bind, *admin_secret;
    uint16_t port;
    int32_t seats;
    const Url *url;
} Launch;

// Returns the server's process id, or -1 with the cause in errno.
static pid_t launch_server(const Launch *launch, Pipes *pipes) {
    const char *password = url_option(launch->url, "password");
    const Path bind = path_format("--bind=%s", launch->bind);
    const Path port = path_format("--port=%u", launch->port);
    const Path seats = path_format("--max-players=%d", launch->seats);
    const Path admin_file =
        pass_secret("--admin-file", pipes->ends[PIPE_ADMIN_SECRET], launch->admin_secret);
    const Path password_file =
        pass_secret("--password-file", pipes->ends[PIPE_PASSWORD], password ? password : "");
    const Path map = argument_for(*launch->url);
    const char *arguments[16] = {
        launch->program.text,  bind.text,  port.text,   seats.text,
        admin_file.text,       "--bots=5", "--config=", "--set=server.log_times=off",
        "--events=/dev/stderr"};
    const char **next = arguments;
    while (*next)
        next++;
    if (password) *next++ = password_file.text;
    if (!url_option(launch->url, "listen")) *next++ = "--set=server.local=on";
    *next++ = "--";
    *next = map.text;

    const pid_t parent = getpid(), child = fork();
    if (child == 0) become_server(arguments, pipes, parent);
    return child;
}

static bool check_launch(const Launch *launch, Error *error) {
    if (!file_exists(launch->program.text))
        return FAIL(error, "local play needs %s, which is not there", launch->program.text);
    // The server reads its password as a file's first line, without the blanks around it.
    const char *password = url_option(launch->url, "password");
    Path copy = path_format("%s", password ? password : "");
    if (password && strcmp(text_trim(copy.text), password) != 0)
        return FAIL(error, "the password must not start or end with a space");
    return url_check_bot_count(launch->url, &(Settings){.server.max_players = launch->seats},
                               error);
}

bool local_server_start(LocalServer *server, const Url *url, const Settings *settings,
                        const char *admin_secret, Error *error) {
    *server = (LocalServer){0};
    const bool hosted = url_option(url, "listen") != NULL;
    Launch launch = {.program = path_of_program("tickwarp-server"),
                     .bind = hosted ? settings->host.bind : "127.0.0.1",
                     .admin_secret = admin_secret,
                     .seats = MAX(SEATS_MIN, settings->client.count),
                     .url = url};
    struct in_addr bound;
    if (!inet_aton(launch.bind, &bound)) return FAIL(error, "host.bind is not an IPv4 address");
    if (!check_launch(&launch, error)) return false;
    if (hosted) launch.port = hosted_port_choose(bound.s_addr, (uint16_t)settings->host.port);

    Pipes pipes;
    const pid_t child = open_pipes(&pipes) ? launch_server(&launch, &pipes) : -1;
    if (child < 0)
        error_format(error, "cannot start the local server: %s", strerror(errno));
    else
        *server = (LocalServer){.id = child,
                                .ipv4 = bound.s_addr == htonl(INADDR_ANY) ? htonl(INADDR_LOOPBACK)
                                                                          : bound.s_addr,
                                .output = take_end(&pipes.ends[PIPE_OUTPUT][READ_END]),
                                .input = take_end(&pipes.ends[PIPE_INPUT][WRITE_END]),
                                .port_marker = hosted_port_marker(bound.s_addr, launch.port),
                                .last_error = {"the local server did not start"}};
    close_pipes(&pipes);
    return child > 0;
}

typedef enum { OUTPUT_LINE, OUTPUT_NONE_YET, OUTPUT_ENDED } OutputState;

// Its next whole line, cut to fit.
static OutputState read_line(LocalServer *server, Error *line) {
    char *text = server->output_text, *end;
    while (!(end = memchr(text, '\n', server->output_size))) {
        server->output_size = MIN(server->output_size, sizeof line->text);
        const ssize_t size = read(server->output, text + server->output_size,
                                  sizeof server->output_text - server->output_size);
        if (size <= 0) return size < 0 && errno == EAGAIN ? OUTPUT_NONE_YET : OUTPUT_ENDED;
        server->output_size += (size_t)size;
    }
    *end++ = '\0';
    text_copy(line->text, sizeof line->text, text);
    server->output_size -= (size_t)(end - text);
    memmove(text, end, server->output_size);
    return OUTPUT_LINE;
}

static bool is_event(const Error *line) { return strncmp(line->text, "{\"time\":", 8) == 0; }

LocateState local_server_poll(LocalServer *server, uint16_t *port, Error *error) {
    Error line;
    OutputState state;
    while ((state = read_line(server, &line)) == OUTPUT_LINE) {
        if (!is_event(&line)) server->last_error = line;
        json_t *event = json_loads(line.text, 0, NULL);
        *port = (uint16_t)json_integer_value(json_object_get(event, "port"));
        json_decref(event);
        server->listening = *port != 0;
        if (!server->listening) continue;
        // Without the marker the game still runs, and resumes if it gets the same port again.
        if (server->port_marker.text[0] != '\0')
            file_write(server->port_marker.text, "", 0, WRITE_DURABLE, &(Error){0});
        return LOCATE_FOUND;
    }
    *error = server->last_error;
    return state == OUTPUT_ENDED ? LOCATE_FAILED : LOCATE_RUNNING;
}

bool local_server_take_warning(LocalServer *server, Error *warning) {
    while (server->listening && read_line(server, warning) == OUTPUT_LINE)
        if (!is_event(warning)) return true;
    return false;
}

bool local_server_has_ended(const LocalServer *server) {
    siginfo_t child = {0};
    return server->id > 0 &&
           waitid(P_PID, (id_t)server->id, &child, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           child.si_pid != 0;
}

// `quit` tells the other players that the game is over, where a signal would have them wait for a
// restart. Returns whether the server has quit.
static bool ask_to_quit(const LocalServer *server) {
    if (dprintf(server->input, "quit\n") < 0) return false;
    kill(server->id, SIGCONT);
    // A pipe reports an error to its writer once its reader has exited.
    struct pollfd input = {.fd = server->input};
    int ready;
    do
        ready = poll(&input, 1, STOP_PATIENCE_MS);
    while (ready < 0 && errno == EINTR);
    return ready > 0;
}

void local_server_stop(LocalServer *server) {
    if (server->id <= 0) return;
    close(server->output);
    if (server->listening && ask_to_quit(server))
        unlink(server->port_marker.text);
    else
        kill(server->id, SIGKILL); // It has ended, hangs or still cooks its map.
    close(server->input);
    waitpid(server->id, NULL, 0);
    *server = (LocalServer){0};
}
