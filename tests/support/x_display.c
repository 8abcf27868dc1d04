#include "tests/support/x_display.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/testing.h"

enum { PATIENCE_SECONDS = 30, POLL_US = 10000, POLLS_MAX = PATIENCE_SECONDS * 100 };

// Its output goes to `output`, or nowhere if that is -1.
static pid_t spawn(const XDisplay *display, int output, const char *const argv[]) {
    const pid_t id = fork();
    assert_true(id >= 0);
    if (id != 0) return id;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setenv("DISPLAY", display->name, 1);
    setenv("XDG_CONFIG_HOME", display->home.text, 1);
    setenv("XDG_CACHE_HOME", display->home.text, 1);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(output >= 0 ? output : nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    if (strcmp(argv[0], "xdotool") == 0) alarm(PATIENCE_SECONDS); // Its --sync waits for ever.
    execvp(argv[0], (char *const *)argv);
    _exit(127);
}

bool x_display_run(const XDisplay *display, const char *const argv[]) {
    int status = -1;
    waitpid(spawn(display, -1, argv), &status, 0);
    return status == 0;
}

void x_display_start(XDisplay *display, const Scratch *scratch, const char *geometry) {
    display->home = scratch->folder;
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    display->server =
        spawn(display, ends[1],
              ARGS("Xvfb", "-displayfd", "1", "-screen", "0", path_format("%sx24", geometry).text,
                   "-nolisten", "tcp", "-noreset"));
    close(ends[1]);
    // The number and its newline come in two writes, and Xvfb dies if the second finds no reader.
    char number[8] = "";
    for (size_t size = 0; size < sizeof number - 1 && !strchr(number, '\n'); size++)
        if (read(ends[0], &number[size], 1) != 1) fail_msg("Xvfb did not start: is it installed?");
    close(ends[0]);
    snprintf(display->name, sizeof display->name, ":%.*s", (int)strcspn(number, "\n"), number);

    display->window_manager = spawn(display, -1, ARGS("openbox", "--sm-disable"));
    for (int polls = 0; !x_display_run(display, ARGS("xdotool", "get_desktop")); polls++) {
        if (polls == POLLS_MAX) fail_msg("no window manager: are openbox and xdotool installed?");
        usleep(POLL_US);
    }
}

static void end(pid_t id) {
    if (id > 0 && kill(id, SIGTERM) == 0) waitpid(id, NULL, 0);
}

void x_display_stop(const XDisplay *display) {
    end(display->window_manager);
    end(display->server);
}
