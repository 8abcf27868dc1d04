#include "client/system/local_server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/base/text.h"

static Path argument_for(const Url *url) {
    Path text = path_format("%s", url->map.text);
    for (const UrlOption *option = url->options; option < url->options + url->option_count;
         option++)
        if (strcmp(option->key, "password") != 0 && strcmp(option->key, "listen") != 0)
            text = path_format("%s?%s=%s", text.text, option->key, option->value);
    return text;
}

// Hosting a second game, or the next map while this one still runs, must not fail for a port.
static int32_t port_if_free(const char *bind_address, int32_t port) {
    const struct sockaddr_in address = {
        AF_INET, htons((uint16_t)port), {inet_addr(bind_address)}, {0}};
    const int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0) return 0;
    const bool is_free = bind(probe, (const struct sockaddr *)&address, sizeof address) == 0;
    close(probe);
    return is_free ? port : 0;
}

typedef struct {
    Path bind, port, url;
} Arguments;

// The secret goes by a pipe, since anyone can read a command line.
_Noreturn static void become_server(const char *program, const Arguments *arguments, int secret,
                                    int output, pid_t parent) {
    // It ends with us however we end, and Ctrl-C reaches us first, so that we leave in order.
    signal(SIGTERM, SIG_DFL); // Until exec, our own handler would swallow it.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setpgid(0, 0);
    if (getppid() == parent && dup2(secret, STDIN_FILENO) >= 0 &&
        dup2(output, STDERR_FILENO) >= 0 &&
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO) >= 0)
        execl(program, program, arguments->bind.text, arguments->port.text, "--bots=5",
              "--config=", "--set=server.local=on", "--set=server.log_times=off",
              "--set=run.admin_file=/dev/stdin", "--events=/dev/stderr", "--", arguments->url.text,
              (char *)NULL);
    _exit(1);
}

bool local_server_start(LocalServer *server, const Url *url, const Settings *settings,
                        const char *admin_secret, Error *error) {
    const Path program = path_of_program("tickwarp-server");
    const bool hosted = url_option(url, "listen") != NULL;
    const char *address = hosted ? settings->host.bind : "127.0.0.1";
    const Arguments arguments = {
        path_format("--bind=%s", address),
        path_format("--port=%d", hosted ? port_if_free(address, settings->host.port) : 0),
        argument_for(url)};
    *server = (LocalServer){0};
    struct in_addr bound;
    if (!inet_aton(address, &bound)) return FAIL(error, "host.bind is not an IPv4 address");
    if (!file_exists(program.text))
        return FAIL(error, "local play needs %s, which is not there", program.text);
    int secret[2], output[2];
    if (pipe2(secret, O_CLOEXEC) != 0)
        return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    dprintf(secret[1], "%s\n", admin_secret);
    close(secret[1]);
    const pid_t parent = getpid();
    const bool piped = pipe2(output, O_CLOEXEC) == 0;
    if (piped) fcntl(output[0], F_SETFL, O_NONBLOCK);
    const pid_t child = piped ? fork() : -1;
    if (child == 0) become_server(program.text, &arguments, secret[0], output[1], parent);
    if (child < 0) error_format(error, "cannot start the local server: %s", strerror(errno));
    close(secret[0]);
    if (piped) close(output[1]);
    if (piped && child < 0) close(output[0]);
    if (child > 0)
        *server = (LocalServer){.id = child,
                                .ipv4 = bound.s_addr == htonl(INADDR_ANY) ? htonl(INADDR_LOOPBACK)
                                                                          : bound.s_addr,
                                .output = output[0],
                                .last_error = {"the local server did not start"}};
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
        if (server->listening) return LOCATE_FOUND;
    }
    *error = server->last_error;
    return state == OUTPUT_ENDED ? LOCATE_FAILED : LOCATE_RUNNING;
}

bool local_server_take_warning(LocalServer *server, Error *warning) {
    while (server->listening && read_line(server, warning) == OUTPUT_LINE)
        if (!is_event(warning)) return true;
    return false;
}

void local_server_stop(LocalServer *server) {
    if (server->id <= 0) return;
    close(server->output);
    kill(server->id, server->listening ? SIGTERM : SIGKILL); // Nobody waits for it to cook.
    waitpid(server->id, NULL, 0);
    *server = (LocalServer){0};
}
