#include "tests/support/namespace.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/system/files.h"
#include "tests/support/testing.h"

static bool write_setting(const char *path, const char *text) {
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool written = write(file, text, strlen(text)) > 0;
    close(file);
    return written;
}

// An ordinary user may make network namespaces as the root of a user namespace.
static bool become_root(void) {
    const Path user = path_format("0 %u 1", geteuid()), group = path_format("0 %u 1", getegid());
    return unshare(CLONE_NEWUSER) == 0 && write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", user.text) &&
           write_setting("/proc/self/gid_map", group.text);
}

static bool run(const char *command) {
    return system(path_format("PATH=$PATH:/usr/sbin:/sbin; set -e; %s", command).text) == 0;
}

Namespace namespace_create(void) {
    if (unshare(CLONE_NEWNET) != 0 && !(become_root() && unshare(CLONE_NEWNET) == 0)) {
        print_message("Skipped: network namespaces are not allowed here: %s\n", strerror(errno));
        skip();
    }
    if (!run("ip link set lo up")) {
        print_message("Skipped: `ip`, from iproute2, cannot set up a network namespace here\n");
        skip();
    }
    const Namespace space = {open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC)};
    assert_true(space.descriptor >= 0);
    return space;
}

void namespace_enter(Namespace space) {
    assert_int_equal(setns(space.descriptor, CLONE_NEWNET), 0);
}

void namespace_destroy(Namespace space) { close(space.descriptor); }

void namespace_run(Namespace space, const char *format, ...) {
    char command[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    namespace_enter(space);
    if (!run(command)) fail_msg("this failed: %s", command);
}

void namespace_connect(Namespace first, Namespace second) {
    const int passed = dup(second.descriptor); // Unlike the original, `ip` inherits this copy.
    namespace_run(first, "ip link add wire type veth peer name wire netns /proc/self/fd/%d",
                  passed);
    close(passed);
    for (int number = 1; number <= 2; number++)
        namespace_run(number == 1 ? first : second,
                      "ip address add 192.0.2.%d/24 broadcast + dev wire; "
                      "ip address add 2001:db8::%d/64 dev wire nodad; ip link set wire up",
                      number, number);
}
