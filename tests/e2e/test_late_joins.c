// A snapshot holds all that a world needs, whatever the process that loads it did before.
#include "tests/support/party.h"
#include "tests/support/testing.h"

static void a_fresh_process_and_one_from_another_map_agree_600_ticks_later(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("lobby", "--bots", "6"));
    const Path commands = path_format("wait 300ms; open %s", server->address);
    Process *clients[2] = {party_start(
        party, "tickwarp", ARGS("--headless", "--bot", "garden", "--exec", commands.text))};
    process_await(clients[0], "map map=garden", 0);
    process_await(clients[0], "map map=lobby", 0);
    clients[1] = party_join(party, "fresh", ARGS("--bot"));

    const int64_t joined_tick = field_integer(process_status(server), "tick");
    const Path last = path_format("checkpoint tick=%d", (int)(joined_tick + 659) / 60 * 60);
    process_await(server, last.text, 0);
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        assert_string_equal(field_text(process_await(clients[i], last.text, 0), "hash"),
                            field_text(process_await(server, last.text, 0), "hash"));
        assert_int_equal(events_count(process_events(clients[i]), "desync"), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(a_fresh_process_and_one_from_another_map_agree_600_ticks_later)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
