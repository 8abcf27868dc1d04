// What the engine gives hockey with no code of hockey's own, tried with the real programs.
#include "games/hockey/hockey.h"
#include "tests/support/assert_text.h"
#include "tests/support/party.h"
#include "tests/support/testing.h"

// For a client whose log also holds the checkpoints of another server.
static void assert_next_checkpoint_agrees(Process *server, Process *client) {
    const json_t *own = process_await_next(client, "checkpoint");
    const Path same_tick = path_format("checkpoint tick=%d", (int)field_integer(own, "tick"));
    assert_string_equal(field_text(own, "hash"),
                        field_text(process_await(server, same_tick.text, 0), "hash"));
}

static void it_is_joined_caught_up_split_watched_and_taken_to_other_maps(void **state) {
    Party *party = *state;
    Process *server =
        party_host(party, ARGS("--game", "hockey", "--bots", "3", "--set", "server.countdown=0"));
    process_await(server, "checkpoint", 0);
    Process *ann = party_join(party, "ann", ARGS("--bot", "--stall", "200ms:1s"));
    Process *fan = party_dial(party, "fan", ARGS("--spectate"));
    process_await(ann, "catch_up", 0);
    process_type(ann, "addplayer; say nice save");
    process_await(server, "player name=ann-2 change=joined", 0);
    process_await_output(fan, "nice save");
    const char *const changes[][2] = {
        {"seamlesstravel", "map map=pond how=seamless"},
        {"preparemapchange rink; commitmapchange", "map map=rink how=commit"},
        {"servertravel pond", "map map=pond how=travel"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        process_type(server, changes[i][0]);
        process_await(ann, changes[i][1], 0);
        process_await(fan, changes[i][1], 0);
    }
    party_assert_agrees(party, ann);
    party_assert_agrees(party, fan);
}

static void a_match_is_resumed_after_a_restart(void **state) {
    Party *party = *state;
    const Path script =
        scratch_write(&party->scratch, "gift.lua", "on('join', function(p) game.score(p, 7) end)");
    Process *first = party_host(party, ARGS("--game", "hockey", "--bots", "0",
                                            path_format("pond?script=%s", script.text).text));
    Process *ann = party_join(party, "ann", NO_ARGS);
    party_assert_agrees(party, ann);
    scratch_write(&party->scratch, "gift.lua", "");
    assert_int_equal(process_stop(first), 0);
    Process *second =
        party_host(party, ARGS("--game", "hockey", "--port", strchr(first->address, ':') + 1));
    process_await(ann, "joined", 1);
    const json_t *status = process_status(second);
    assert_string_equal(field_text(status, "map"), "pond");
    assert_int_equal(field_integer(status_player(status, "ann"), "score"), 7);
    assert_next_checkpoint_agrees(second, ann);
}

static void a_client_travels_to_it_from_another_game_and_back(void **state) {
    if (GAMES[0] == &hockey_game) skip();
    Party *party = *state;
    Process *rink = party_host(party, ARGS("--game", "hockey"));
    Process *other = party_host(party, ARGS("--game", GAMES[0]->name));
    Process *ann = party_join(party, "ann", ARGS("--bot"));
    Process *const route[] = {other, rink, other};
    for (size_t leg = 1; leg < COUNT_OF(route); leg++) {
        process_type(route[leg - 1], path_format("clienttravel ann %s", route[leg]->address).text);
        process_await(ann, "joined", leg);
        assert_next_checkpoint_agrees(route[leg], ann);
    }
}

static void a_client_without_it_refuses_it_by_name(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("--game", "hockey"));
    Process *ann = party_start(party, "../tests/bin/tickwarp", ARGS(server->address, "--headless"));
    assert_int_equal(process_wait(ann), 1);
    assert_text_contains(process_output(ann), "hockey");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(it_is_joined_caught_up_split_watched_and_taken_to_other_maps),
        PARTY_TEST(a_match_is_resumed_after_a_restart),
        PARTY_TEST(a_client_travels_to_it_from_another_game_and_back),
        PARTY_TEST(a_client_without_it_refuses_it_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
