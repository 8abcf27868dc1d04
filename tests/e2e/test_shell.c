// --query and --admin, as a host's scripts call them.
#include "shared/sim/game.h"
#include "tests/support/party.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static const char *const PROGRAMS[] = {"tickwarp", "tickwarp-server"};

static json_t *query(Party *party, const char *program) {
    Process *asker = party_start(party, program, ARGS("--query", party->server->address));
    assert_int_equal(process_wait(asker), 0);
    json_t *answer = json_loads(process_output(asker), 0, NULL);
    assert_non_null(answer);
    return answer;
}

static void a_query_prints_name_map_and_players(void **state) {
    Party *party = *state;
    party_host(party, ARGS("garden", "--name=\"Zoë's\"", "--bots=40"));
    party_join(party, "ann", NO_ARGS);
    for (size_t i = 0; i < COUNT_OF(PROGRAMS); i++) {
        json_t *answer = query(party, PROGRAMS[i]);
        assert_string_equal(field_text(answer, "name"), "\"Zoë's\"");
        assert_string_equal(field_text(answer, "game"), GAMES[0]->name);
        assert_string_equal(field_text(answer, "map"), "garden");
        assert_int_equal(field_integer(answer, "people"), 1);
        assert_int_equal(json_array_size(json_object_get(answer, "players")), 41);
        assert_false(field_flag(status_player(answer, "ann"), "bot"));
        json_decref(answer);
    }
}

static void a_locked_server_names_nobody(void **state) {
    Party *party = *state;
    party_host(party, ARGS("lobby?password=hush", "--bots=2"));
    json_t *answer = query(party, "tickwarp");
    assert_true(field_flag(answer, "locked"));
    assert_true(json_is_null(json_object_get(answer, "players")));
    json_decref(answer);
}

static const char *administer(Party *party, const char *program, const Path *secret,
                              const char *commands, int exit_status) {
    Process *admin = party_start(
        party, program,
        ARGS(party->server->address, "--admin-file", secret->text, "--admin", commands));
    assert_int_equal(process_wait(admin), exit_status);
    return process_output(admin);
}

static void an_admin_needs_the_secret_and_no_seat(void **state) {
    Party *party = *state;
    const Path secret = scratch_write(&party->scratch, "secret", "hush\n");
    const Path guess = scratch_write(&party->scratch, "guess", "huh\n");
    Process *server = party_host(party, ARGS("--max-players=1", "--set=server.max_spectators=0",
                                             "--admin-file", secret.text));
    Process *ann = party_join(party, "ann", NO_ARGS);
    const char *said = administer(party, "tickwarp", &guess, "kick ann", 1);
    assert_text_contains(said, "secret is wrong");
    said = administer(party, "tickwarp", &secret, "say \"a; b\"; status", 0);
    assert_text_contains(said, "127.0.0.1        ann");
    assert_string_equal(field_text(process_await(ann, "chat", 0), "text"), "a; b");
    said = administer(party, "tickwarp-server", &secret, "rotation lobby, gadren; quit", 1);
    assert_text_contains(said, "gadren");

    // A ban of the admin's own address can still be lifted.
    administer(party, "tickwarp-server", &secret, "ban 127.0.0.1", 0);
    assert_int_equal(process_wait(ann), 1);
    administer(party, "tickwarp-server", &secret, "unban 127.0.0.1; quit", 0);
    assert_int_equal(process_wait(server), 0);
    assert_int_equal(events_count(process_events(server), "player change=joined"), 1);
}

static void a_new_name_does_not_get_round_a_ban(void **state) {
    Party *party = *state;
    const Path secret = scratch_write(&party->scratch, "secret", "hush\n");
    party_host(party, ARGS("--admin-file", secret.text));
    Process *bob = party_join(party, "bob", NO_ARGS);
    administer(party, "tickwarp", &secret, "ban bob", 0);
    assert_int_equal(process_wait(bob), 1);
    const char *const names[] = {"rob", "bob"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Process *renamed = party_dial(party, "bob", ARGS("--name", names[i]));
        assert_int_equal(process_wait(renamed), 1);
        assert_text_contains(process_output(renamed), "Banned from");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(a_query_prints_name_map_and_players),
        PARTY_TEST(a_locked_server_names_nobody),
        PARTY_TEST(an_admin_needs_the_secret_and_no_seat),
        PARTY_TEST(a_new_name_does_not_get_round_a_ban),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
