#include "client/local_server.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/base/files.h"

enum { EVENTS_FD = 3 };

_Noreturn static void become_server(const char *program, const char *url, int events,
                                    pid_t parent) {
    // It ends with us however we end, and Ctrl-C reaches us first, so that we leave in order.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setpgid(0, 0);
    const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (getppid() == parent && dup2(null, STDIN_FILENO) >= 0 && dup2(null, STDOUT_FILENO) >= 0 &&
        dup2(events, EVENTS_FD) >= 0 && fcntl(EVENTS_FD, F_SETFD, 0) == 0)
        execl(program, program, "--bind=127.0.0.1", "--port=0", "--bots=5", "--set=server.local=on",
              "--duration=0", "--events=/dev/fd/3", "--", url, (char *)NULL);
    _exit(1);
}

// The first line of its event log. Later ones go nowhere once the pipe is closed.
static bool read_port(int events, uint16_t *port) {
    json_t *event = json_loadfd(events, JSON_DISABLE_EOF_CHECK, NULL);
    *port = (uint16_t)json_integer_value(json_object_get(event, "port"));
    json_decref(event);
    return *port != 0;
}

bool local_server_start(const char *url, pid_t *server, uint16_t *port, Error *error) {
    const Path program = path_of_program("tickwarp-server");
    if (!file_exists(program.text))
        return FAIL(error, "local play needs %s, which is not there", program.text);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    const pid_t parent = getpid();
    *server = fork();
    if (*server == 0) become_server(program.text, url, ends[1], parent);
    close(ends[1]);
    const bool listening = read_port(ends[0], port);
    close(ends[0]);
    if (listening) return true;
    local_server_stop(*server);
    *server = 0;
    return FAIL(error, "the local server did not start");
}

void local_server_stop(pid_t server) {
    if (server <= 0) return;
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
}
