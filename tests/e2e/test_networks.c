// The real programs on networks that the test builds: tunnels, several addresses, and no IPv6.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "tests/support/assert_text.h"
#include "tests/support/namespace.h"
#include "tests/support/process.h"
#include "tests/support/testing.h"

typedef struct {
    Namespace server_side, client_side;
    Process *server;
} Network;

// `server_setup` is a shell command for the server's machine. The test ends up on the client's.
static Network network_create(const Scratch *scratch, const char *server_setup,
                              const char *const arguments[]) {
    Network network = {namespace_create(), namespace_create(), NULL};
    namespace_connect(network.server_side, network.client_side);
    namespace_run(network.server_side, "%s", server_setup);
    network.server =
        process_start(scratch, (ProcessDesc){.home = "server-home"}, "tickwarp-server", arguments);
    process_await(network.server, "listening", 0);
    namespace_enter(network.client_side);
    return network;
}

static void network_destroy(Network *network) {
    assert_int_equal(process_stop(network->server), 0);
    process_destroy(network->server);
    namespace_destroy(network->server_side);
    namespace_destroy(network->client_side);
}

// Each URL has a home folder of its own, and so its own identity and an empty cache.
static Process *start_client(const Scratch *scratch, const char *url) {
    return process_start(scratch, (ProcessDesc){.home = url}, "tickwarp", ARGS("--headless", url));
}

static Process *join(const Scratch *scratch, const char *url) {
    Process *client = start_client(scratch, url);
    process_await(client, "joined", 0);
    return client;
}

static void leave(Process *client) {
    assert_int_equal(process_stop(client), 0);
    process_destroy(client);
}

static void assert_query_lists(const Scratch *scratch, const char *url, const char *text) {
    Process *query = process_start(scratch, (ProcessDesc){0}, "tickwarp", ARGS("--query", url));
    assert_int_equal(process_wait(query), 0);
    assert_text_contains(process_output(query), text);
    process_destroy(query);
}

// A token bucket silently drops what is larger than itself. Ethernet's header is 14 bytes.
#define DROP_OVER_1200_BYTES "tc qdisc add dev wire root tbf rate 1gbit burst 1214 limit 4000000"

static void everything_works_through_a_tunnel_of_1200_bytes(void **state) {
    Network network =
        network_create(*state, DROP_OVER_1200_BYTES, ARGS("--max-players", "210", "--bots", "200"));
    namespace_run(network.client_side, DROP_OVER_1200_BYTES);
    static const char *const urls[] = {"192.0.2.1", "[2001:db8::1]:7777"};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        leave(join(*state, urls[i]));
        assert_query_lists(*state, urls[i], "\"player\": 100,");
    }
    static const char *const none_dropped = "tc -s qdisc show dev wire | grep -q 'dropped 0,'";
    namespace_run(network.server_side, "%s", none_dropped);
    namespace_run(network.client_side, "%s", none_dropped);
    network_destroy(&network);
}

#define ADD_ADDRESSES                                                                              \
    "ip address add 192.0.2.9/24 dev wire; ip address add 2001:db8::9/64 dev wire nodad; "         \
    "ip address add fe80::9/64 dev wire nodad"

static void a_server_answers_from_the_address_that_was_dialled(void **state) {
    Network network = network_create(*state, ADD_ADDRESSES, ARGS("--bots", "1"));
    namespace_run(network.client_side, "ip address add fe80::2/64 dev wire nodad");
    static const char *const urls[] = {"192.0.2.1", "192.0.2.9", "[2001:db8::1]", "[2001:db8::9]",
                                       "[fe80::9%wire]"};
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_query_lists(*state, urls[i], "\"bots\": 1,");
    namespace_enter(network.server_side);
    leave(join(*state, "127.0.0.2"));
    network_destroy(&network);
}

static void a_ban_of_an_ipv6_address_covers_its_64(void **state) {
    Network network = network_create(*state, "true", ARGS("--bind", "2001:db8::1"));
    process_await_output(network.server, "tickwarp '[2001:db8::1]:7777'");
    Process *client = join(*state, "[2001:db8::1]");
    process_type(network.server, "status; ban 2001:db8::abcd");
    process_await_output(network.server, " 2001:db8::2 ");
    assert_int_equal(process_wait(client), 1);
    assert_text_contains(process_output(client), "banned");
    process_destroy(client);
    network_destroy(&network);
}

static void ipv4_works_where_ipv6_is_turned_off(void **state) {
    Network network = network_create(*state, "echo 1 > /proc/sys/net/ipv6/conf/all/disable_ipv6",
                                     ARGS("--bots", "1"));
    leave(join(*state, "192.0.2.1"));
    network_destroy(&network);
}

// As a kernel that was started with ipv6.disable=1 does. It cannot be undone in this process.
static void refuse_ipv6_sockets(void) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    assert_int_equal(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    assert_int_equal(
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(code), code}), 0);
}

static void ipv4_works_where_the_kernel_has_no_ipv6(void **state) {
    namespace_destroy(namespace_create()); // Skips the test before the step that cannot be undone.
    refuse_ipv6_sockets();
    Network network = network_create(*state, ADD_ADDRESSES, ARGS("--bots", "1"));
    process_await(network.server, "listening address=0.0.0.0", 0);
    leave(join(*state, "192.0.2.9"));
    network_destroy(&network);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(everything_works_through_a_tunnel_of_1200_bytes),
        SCRATCH_TEST(a_server_answers_from_the_address_that_was_dialled),
        SCRATCH_TEST(a_ban_of_an_ipv6_address_covers_its_64),
        SCRATCH_TEST(ipv4_works_where_ipv6_is_turned_off),
        SCRATCH_TEST(ipv4_works_where_the_kernel_has_no_ipv6), // Must be the last.
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
