// A game hosted from the client.
#include "tests/support/party.h"
#include "tests/support/testing.h"

static void others_join_until_the_host_leaves(void **state) {
    Party *party = *state;
    // The port that it would like is taken.
    const char *taken = strchr(party_host(party, NO_ARGS)->address, ':') + 1;
    const Path port = path_format("host.port=%s", taken);
    Process *ann = party_start(party, "tickwarp",
                               ARGS("glacier?listen?bots=0", "--headless", "--name=ann",
                                    "--set=host.bind=127.0.0.1", "--set", port.text));
    process_await(ann, "joined", 0);
    const Path address =
        path_format("127.0.0.1:%d", (int)field_integer(process_await(ann, "hosting", 0), "port"));

    Process *bob = party_start(party, "tickwarp", ARGS(address.text, "--headless", "--name=bob"));
    process_await(bob, "joined", 0);
    assert_non_null(status_player(process_status(bob), "ann"));
    process_type(ann, "disconnect");
    assert_int_equal(process_wait(bob), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {PARTY_TEST(others_join_until_the_host_leaves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
