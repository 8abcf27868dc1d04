// Travel, passwords and keys, with the real programs and the maps that ship.
#include <sys/stat.h>

#include "tests/support/assert_text.h"
#include "tests/support/party.h"
#include "tests/support/testing.h"

static void each_kind_of_map_change_takes_everyone_along(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("--bots", "2", "--set", "server.countdown=300ms"));
    Process *ann = party_join(party, "ann", ARGS("--bot"));
    Process *crowd = party_dial(party, "crowd", ARGS("--count", "3"));
    process_await(crowd, "joined", 2);
    const struct {
        const char *command, *event;
    } changes[] = {{"seamlesstravel", "map map=glacier how=seamless"},
                   {"preparemapchange expanse; commitmapchange", "map map=expanse how=commit"},
                   {"servertravel foundry#glacier", "map map=foundry how=travel"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        process_type(server, changes[i].command);
        const int64_t tick = field_integer(process_await(server, changes[i].event, 0), "tick");
        assert_int_equal(field_integer(process_await(ann, changes[i].event, 0), "tick"), tick);
        assert_int_equal(field_integer(process_await(crowd, changes[i].event, 0), "tick"), tick);
    }
    process_type(server, "servertravel nosuchmap; maps; flush");
    process_await(server, "travel_failed", 0);
    process_await(server, "visible missing=0", 0);
    assert_text_contains(process_output(server), "no map named 'nosuchmap'");
    process_type(server, path_format("clienttravel crowd-2 %s", server->address).text);
    process_await_output(crowd, "crowd-2 stays here");
    party_assert_agrees(party, ann);
    party_assert_agrees(party, crowd);
    assert_int_equal(events_count(process_events(server), "player change=left"), 0);
}

static void a_player_goes_to_a_linked_server_and_on_to_a_local_map(void **state) {
    Party *party = *state;
    Process *far = party_host(party, ARGS("glacier")), *near = party_host(party, ARGS("expanse"));
    Process *ann = party_join(party, "ann", ARGS("--bot"));
    while (field_integer(status_player(process_status(near), "ann"), "score") <= 0)
        process_await_next(ann, "checkpoint");
    process_type(near, "pause on");
    process_type(far, "pause on");
    process_await(ann, "transition screen=paused", 0);
    const int64_t score = field_integer(status_player(process_status(near), "ann"), "score");

    process_type(near, path_format("clienttravel ann %s#foundry", far->address).text);
    process_await(ann, "joined", 1);
    process_await(near, "player name=ann change=left", 0);
    assert_int_equal(field_integer(status_player(process_status(far), "ann"), "score"), score);

    process_type(ann, "open nosuchmap");
    assert_text_contains(field_text(process_await(ann, "failed", 0), "reason"), "no map named");
    process_type(ann, "open foundry?bots=1");
    process_await(ann, "joined", 2);
    process_await(far, "player name=ann change=left", 0);
    process_type(ann, "admin status; admin seamlesstravel nosuchmap");
    process_await_output(ann, "The map stays as it is");
    process_type(ann, "admin seamlesstravel glacier?bots=3");
    process_await(ann, "map map=glacier how=seamless", 0);
    assert_int_equal(json_array_size(json_object_get(process_status(ann), "players")), 4);
}

static void assert_private(const Party *party, const char *name) {
    struct stat status;
    assert_int_equal(stat(scratch_path(&party->scratch, name).text, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void a_password_keeps_others_out_and_keys_are_private(void **state) {
    Party *party = *state;
    const Path right = scratch_write(&party->scratch, "right", "sesame\r\n");
    const Path wrong = scratch_write(&party->scratch, "wrong", "sesamo\n");
    Process *server = party_host(party, ARGS("--password-file", right.text));
    Process *eve = party_dial(party, "eve", ARGS("--password-file", wrong.text));
    assert_int_equal(process_wait(eve), 1);
    assert_text_contains(process_output(eve), "wrong password");
    party_join(party, "ann", ARGS("--password-file", right.text));
    assert_null(strstr(process_output(server), "sesam"));
    assert_private(party, "server-home/.local/share/tickwarp/server.key");
    assert_private(party, "ann/.local/share/tickwarp/identity-1.key");
    party_host(party, ARGS("foundry?password=sesame"));
    assert_int_equal(process_wait(party_dial(party, "eve", NO_ARGS)), 1);
    assert_private(party,
                   path_format("ann/.local/share/tickwarp/known-servers/%s", server->address).text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(each_kind_of_map_change_takes_everyone_along),
        PARTY_TEST(a_player_goes_to_a_linked_server_and_on_to_a_local_map),
        PARTY_TEST(a_password_keeps_others_out_and_keys_are_private),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
