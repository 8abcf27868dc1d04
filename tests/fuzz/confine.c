#include "tests/fuzz/confine.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "shared/system/files.h"

enum {
    READ = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    EVERYTHING = 2 * LANDLOCK_ACCESS_FS_MAKE_SYM - 1, // Of Landlock's first version.
};

static void allow(int rules, const char *folder, uint64_t access) {
    const struct landlock_path_beneath_attr rule = {access, open(folder, O_PATH | O_CLOEXEC)};
    if (syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
        err(1, "cannot allow %s", folder);
    close(rule.parent_fd);
}

static void confine_files(const char *folder) {
    const struct landlock_ruleset_attr handled = {.handled_access_fs = EVERYTHING};
    const int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0) err(EXIT_UNCONFINED, "Landlock is not available");
    allow(rules, folder, EVERYTHING);
    allow(rules, path_format("%s/scratch", folder).text, EVERYTHING);
    allow(rules, ".", READ);
    allow(rules, path_of_program("..").text, READ);
    allow(rules, "/usr", READ);
    allow(rules, "/proc/self", READ);
    if (syscall(SYS_landlock_restrict_self, rules, 0) != 0)
        err(EXIT_UNCONFINED, "Landlock is not allowed");
    close(rules);
}

static void forbid_sockets(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {COUNT_OF(steps), steps};
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
        err(EXIT_UNCONFINED, "seccomp is not available");
}

void confine_to(const char *folder) {
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    confine_files(folder);
    forbid_sockets();
}
