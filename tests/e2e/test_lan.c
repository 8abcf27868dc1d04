// Finding servers with real sockets. Every test runs in network namespaces of its own, so no
// broadcast reaches a real network.
#include <sched.h>
#include <stdlib.h>
#include <sys/mount.h>

#include "protocol/discovery.h"
#include "shared/system/lan.h"
#include "tests/support/namespace.h"
#include "tests/support/party.h"
#include "tests/support/testing.h"

typedef struct {
    Namespace here, there; // The servers are there: at 192.0.2.1, 2001:db8::1 and fe80::1.
} Lan;

static Lan lan_create(void) {
    const Namespace there = namespace_create(), here = namespace_create();
    namespace_connect(there, here);
    // The usual link-local addresses would not work for their first second or two.
    for (int number = 1; number <= 2; number++)
        namespace_run(
            number == 1 ? there : here,
            "ip -6 address flush dev wire scope link; ip address add fe80::%d/64 dev wire nodad",
            number);
    return (Lan){here, there};
}

static void lan_destroy(Lan lan) {
    namespace_destroy(lan.here);
    namespace_destroy(lan.there);
}

// `option` may be NULL.
static int serve(Party *party, Namespace space, const char *name, const char *option) {
    namespace_enter(space);
    Process *server = party_start(party, "tickwarp-server",
                                  ARGS("lobby", "--port=0", "--bots=1", "--name", name, option));
    return (int)field_integer(process_await(server, "listening", 0), "port");
}

// It waits first, because a server refreshes its advert only every 100 ms.
// Returns once the search is over. The client's own private game must never be listed.
static Process *search(Party *party, Namespace space, size_t expected_count) {
    namespace_enter(space);
    Process *client =
        party_start(party, "tickwarp",
                    ARGS("lobby?bots=0", "--headless",
                         "--exec=disconnect; wait 250ms; servers; wait 1100ms; help"));
    process_await_output(client, "list the commands");
    assert_int_equal(events_count(process_events(client), "found"), expected_count);
    return client;
}

static void assert_found_at(Process *client, const char *name, const char *host, int port) {
    const json_t *found =
        process_await(client, path_format("found name=%s map=lobby", name).text, 0);
    assert_string_equal(field_text(found, "address"), path_format("%s:%d", host, port).text);
}

static void servers_are_listed_once_for_those_who_can_reach_them(void **state) {
    Party *party = *state;
    const Lan lan = lan_create();
    namespace_run(lan.there,
                  "ip link add tunnel type veth peer name far; ip address add 198.51.100.1/24 dev "
                  "tunnel; ip link set tunnel up; ip link set far up");
    const int all = serve(party, lan.there, "all", NULL);
    const int four = serve(party, lan.there, "four", "--bind=192.0.2.1");
    const int six = serve(party, lan.there, "six", "--bind=2001:db8::1");
    const int inner = serve(party, lan.there, "inner", "--bind=127.0.0.1");
    serve(party, lan.there, "tunnel", "--bind=198.51.100.1");
    serve(party, lan.there, "hidden", "--set=server.lan=off");

    Process *ann = search(party, lan.here, 3);
    assert_found_at(ann, "all", "192.0.2.1", all);
    assert_found_at(ann, "four", "192.0.2.1", four);
    assert_found_at(ann, "six", "[2001:db8::1]", six);
    process_type(ann, path_format("open absolute 192.0.2.1:%d", all).text);
    process_await(ann, "joined", 1);

    Process *bob = search(party, lan.there, 5);
    assert_found_at(bob, "all", "127.0.0.1", all);
    assert_found_at(bob, "inner", "127.0.0.1", inner);
    process_await(bob, "found name=all people=1 locked=false", 0);
    lan_destroy(lan);
}

static void a_server_is_found_and_joined_on_a_link_with_only_ipv6(void **state) {
    Party *party = *state;
    const Lan lan = lan_create();
    namespace_run(lan.here, "ip address flush dev wire scope global");
    namespace_run(lan.there, "ip address flush dev wire scope global");
    const int first = serve(party, lan.there, "first", NULL);
    const int second = serve(party, lan.there, "second", NULL);
    Process *ann = search(party, lan.here, 2);
    assert_found_at(ann, "first", "[fe80::1%wire]", first);
    assert_found_at(ann, "second", "[fe80::1%wire]", second);
    process_type(ann, path_format("open absolute [fe80::1%%wire]:%d", second).text);
    process_await(ann, "joined", 1);
    lan_destroy(lan);
}

static void an_answer_is_never_larger_than_its_probe(void **state) {
    const Lan lan = lan_create();
    serve(*state, lan.there, "a name that is as long as any name can be, here", NULL);
    namespace_enter(lan.here);
    LanSockets sockets = LAN_SOCKETS_CLOSED;
    uint8_t probe[PROBE_SIZE];
    probe_write(probe, 1);
    lan_broadcast(&sockets, DISCOVERY_PORT, probe, PROBE_SIZE - 1);
    probe_write(probe, 2);
    lan_broadcast(&sockets, DISCOVERY_PORT, probe, PROBE_SIZE);
    // The server answers in order, so an answer to the short probe would come first.
    LanDatagram answer;
    while (!lan_receive(&sockets, &answer))
        lan_wait(&sockets);
    Advert advert;
    assert_true(advert_read(answer.data, answer.size, &advert));
    assert_int_equal(advert.stamp, 2);
    assert_true(answer.size <= PROBE_SIZE);
    for (size_t size = 0; size < answer.size; size++)
        assert_false(advert_read(answer.data, size, &advert));
    lan_close(&sockets);
    lan_destroy(lan);
}

static void a_hosted_game_gives_its_addresses_and_keeps_its_key(void **state) {
    Party *party = *state;
    const Lan lan = lan_create();
    const struct {
        const char *option, *addresses;
    } hosts[] = {{NULL, "[\"192.0.2.1:7777\", \"[2001:db8::1]:7777\"]"},
                 {"--set=host.bind=127.0.0.1", "[\"127.0.0.1:7777\"]"}};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        namespace_enter(lan.there);
        Process *ann =
            party_start(party, "tickwarp",
                        ARGS("lobby?listen?bots=0", "--headless", "--name=ann", hosts[i].option));
        char *addresses =
            json_dumps(json_object_get(process_await(ann, "hosting", 0), "addresses"), 0);
        assert_string_equal(addresses, hosts[i].addresses);
        free(addresses);
        // The second time, Bob would refuse any key but the one that he stored the first time.
        Process *bob = party_start(
            party, "tickwarp", ARGS("127.0.0.1:7777", "--headless", "--name=bob", "--exec=quit"));
        assert_int_equal(process_wait(bob), 0);
        assert_int_equal(process_stop(ann), 0);
    }
    lan_destroy(lan);
}

// The file is rewritten in place, because a new file would not be the one that is mounted.
static void write_hosts(const Path *path, const char *text) {
    FILE *file = fopen(path->text, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void a_name_is_followed_past_a_dead_address_and_through_a_move(void **state) {
    Party *party = *state;
    const Lan lan = lan_create();
    const Path hosts =
        scratch_write(&party->scratch, "hosts", "2001:db8::99 home.test\n192.0.2.1 home.test\n");
    // Only this test and its programs see the file.
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount(hosts.text, "/etc/hosts", NULL, MS_BIND, NULL) != 0) {
        print_message("Skipped: mount namespaces are not allowed here\n");
        skip();
    }
    const Path name = path_format("home.test:%d", serve(party, lan.there, "home", NULL));
    namespace_enter(lan.here);
    assert_int_equal(process_wait(party_start(party, "tickwarp", ARGS("--query", name.text))), 0);
    Process *ann = party_start(party, "tickwarp", ARGS(name.text, "--headless"));
    process_await(ann, "joined", 0);

    write_hosts(&hosts, "2001:db8::99 home.test\n192.0.2.7 home.test\n");
    namespace_run(lan.there,
                  "ip address del 192.0.2.1/24 dev wire; ip address add 192.0.2.7/24 dev wire");
    process_await(ann, "joined resumed=true", 0);
    assert_int_equal(umount("/etc/hosts"), 0);
    lan_destroy(lan);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(servers_are_listed_once_for_those_who_can_reach_them),
        PARTY_TEST(a_server_is_found_and_joined_on_a_link_with_only_ipv6),
        PARTY_TEST(an_answer_is_never_larger_than_its_probe),
        PARTY_TEST(a_hosted_game_gives_its_addresses_and_keeps_its_key),
        PARTY_TEST(a_name_is_followed_past_a_dead_address_and_through_a_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
