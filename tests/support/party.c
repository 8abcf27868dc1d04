#include "tests/support/party.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ARGUMENTS_MAX = 32 };

int party_setup(void **state) {
    Party *party = NEW(Party, 1);
    *state = party;
    party->scratch = scratch_create();
    return 0;
}

int party_teardown(void **state) {
    Party *party = *state;
    int failures = 0;
    // The newest first, so that no client sees its server go.
    for (size_t i = party->count; i-- > 0;) {
        Process *process = party->members[i];
        if (process->id > 0) {
            process_signal(process, SIGCONT);
            if (process_stop(process) != 0) {
                fputs(process_output(process), stderr);
                failures++;
            }
        }
        process_destroy(process);
    }
    scratch_destroy(&party->scratch);
    memory_free(party);
    return failures;
}

static Process *admit(Party *party, Process *process) {
    assert_in_range(party->count, 0, PARTY_SIZE_MAX - 1);
    return party->members[party->count++] = process;
}

Process *party_start(Party *party, const char *program, const char *const arguments[]) {
    return admit(party, process_start(&party->scratch, (ProcessDesc){0}, program, arguments));
}

Process *party_host(Party *party, const char *const arguments[]) {
    return party->server = admit(party, process_start_server(&party->scratch, arguments));
}

Process *party_dial(Party *party, const char *home, const char *const arguments[]) {
    const char *all[ARGUMENTS_MAX] = {party->server->address, "--headless", "--name", home};
    for (size_t count = 4; *arguments && count < ARGUMENTS_MAX - 1;)
        all[count++] = *arguments++;
    return admit(party,
                 process_start(&party->scratch, (ProcessDesc){.home = home}, "tickwarp", all));
}

Process *party_join(Party *party, const char *name, const char *const arguments[]) {
    Process *client = party_dial(party, name, arguments);
    process_await(client, "joined", 0);
    return client;
}

void party_assert_agrees(Party *party, Process *client) {
    const int64_t tick = field_integer(process_await_next(client, "checkpoint"), "tick");
    process_await(party->server, path_format("checkpoint tick=%d", (int)tick).text, 0);
    const Agreement agreement =
        events_compare(process_events(party->server), process_events(client));
    assert_int_equal(agreement.differed, 0);
    assert_true(agreement.last_agreed_tick >= tick);
    assert_int_equal(events_count(process_events(client), "desync"), 0);
}

int64_t party_seat(Process *client) {
    return field_integer(process_await(client, "joined", 0), "player");
}
