// One test's real programs and their scratch folder. At the end, those that still run are stopped,
// and must exit with 0.
#pragma once

#include "tests/support/process.h"

enum { PARTY_SIZE_MAX = 64 };

typedef struct {
    Scratch scratch;
    Process *server; // The last that party_host() started.
    Process *members[PARTY_SIZE_MAX];
    size_t count;
} Party;

int party_setup(void **state);
int party_teardown(void **state);
#define PARTY_TEST(test) cmocka_unit_test_setup_teardown(test, party_setup, party_teardown)

Process *party_start(Party *party, const char *program, const char *const arguments[]);
Process *party_host(Party *party, const char *const arguments[]);
// A headless client of the server, with its files in the folder `home`.
Process *party_dial(Party *party, const char *home, const char *const arguments[]);
// The same for one whose name and home are `name`. Returns once it has control.
Process *party_join(Party *party, const char *name, const char *const arguments[]);
#define NO_ARGS ((const char *const[]){NULL})

// Waits for a checkpoint from after this call. It and all before it must be the server's.
void party_assert_agrees(Party *party, Process *client);
int64_t party_seat(Process *client); // From its first `joined` event.
