// An empty server sleeps until something happens.
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/party.h"
#include "tests/support/testing.h"

// How often its main thread has been given a processor.
static long count_wakes(const Process *process) {
    char line[128];
    FILE *file = fopen(path_format("/proc/%d/schedstat", (int)process->id).text, "re");
    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    return strtol(strrchr(line, ' '), NULL, 10);
}

static void await_sleep(const Process *server) {
    Clock clock = clock_real();
    for (int attempt = 0; attempt < 60; attempt++) {
        const long before = count_wakes(server);
        clock_spend(&clock, MS(400));
        if (count_wakes(server) == before) return;
    }
    fail_msg("the server keeps waking");
}

static void test_it_wakes_for_a_command_a_player_and_a_signal(void **state) {
    Process *server = party_host(*state, NO_ARGS);
    await_sleep(server);
    process_status(server);
    Process *ann = party_dial(*state, "ann", NO_ARGS);
    process_await(ann, "joined", 0);
    assert_int_equal(process_stop(ann), 0);
    process_close_input(server);
    await_sleep(server);
    assert_int_equal(process_stop(server), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(test_it_wakes_for_a_command_a_player_and_a_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
