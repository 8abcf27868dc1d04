// A real server that is killed, and started again.
#include <signal.h>
#include <unistd.h>

#include "tests/support/party.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

#define ROOM                                                                                       \
    "<map orientation='orthogonal' width='9' height='9' tilewidth='32' tileheight='32'>"           \
    "<objectgroup><object id='1' class='splayer' x='48' y='48'/></objectgroup></map>"

static Path same_port(const Party *party) {
    return path_format("--port=%s", strchr(party->server->address, ':') + 1);
}

static Process *resume_on_same_port(Party *party) {
    return party_host(party, ARGS("--resume", same_port(party).text));
}

static void players_come_back_after_a_kill_and_after_a_stop(void **state) {
    Party *party = *state;
    // A map and a script by relative paths, which the later runs could not follow.
    scratch_write(&party->scratch, "gift.lua",
                  "if not saved.given then\n"
                  "  wait_until(function() return #game.players() == 3 end)\n"
                  "  for _, one in ipairs(game.players()) do game.score(one, 500) end\n"
                  "  saved.given = true wait(0.1) print('given')\n"
                  "end\n");
    scratch_write(&party->scratch, "room.tmx", ROOM);
    assert_int_equal(chdir(party->scratch.folder.text), 0);
    Process *server = party_host(party, ARGS("room.tmx?script=gift.lua?mode=coop", "--resume",
                                             "--set=server.autosave=100ms"));
    assert_int_equal(chdir("/"), 0);
    process_await_output(server, "no save to resume");
    Process *ann = party_join(party, "ann", NO_ARGS);
    Process *pair = party_join(party, "pair", ARGS("--count=2"));
    process_await_output(server, "given");
    process_await_next(server, "saved");
    process_await_next(server, "saved");

    const int signals[] = {SIGKILL, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        process_signal(server, signals[i]);
        assert_int_equal(process_wait(server), signals[i] == SIGTERM ? 0 : 128 + SIGKILL);
        server = party_host(party, ARGS(same_port(party).text));
        process_await_output(server, "interrupted with seats still held");
        assert_int_equal(field_integer(process_await(ann, "joined resumed=true", i), "player"),
                         party_seat(ann));
        process_await(pair, "joined resumed=true", 2 * i + 1);
        const json_t *status = process_status(ann);
        assert_string_equal(field_text(status, "map"), "room");
        assert_int_equal(field_integer(status_player(status, "ann"), "score"), 500);
        assert_int_equal(field_integer(status_player(status, "pair-2"), "score"), 500);
    }
    assert_int_equal(process_stop(ann), 0);
    assert_int_equal(process_stop(pair), 0);
}

static void a_damaged_save_stops_it_from_starting(void **state) {
    Party *party = *state;
    scratch_write(&party->scratch, "home/.local/share/tickwarp/saves/cut.json", "{\"format\":");
    Process *server =
        party_start(party, "tickwarp-server", ARGS("--bind=127.0.0.1", "--port=0", "--resume"));
    assert_int_equal(process_wait(server), 1);
    assert_text_contains(process_output(server), "cut.json is damaged at line 1");
    assert_int_equal(events_count(process_events(server), "listening"), 0);
}

static void a_save_whose_name_is_not_utf8_is_resumed(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("--exec=save a", "--set=server.autosave=0"));
    const char *file = field_text(process_await(server, "saved", 0), "file");
    assert_int_equal(rename(file, path_beside(file, "caf\xe9.json").text), 0);
    process_signal(server, SIGKILL);
    process_wait(server);
    server = resume_on_same_port(party);
    assert_string_equal(field_text(process_await(server, "loaded", 0), "name"), "caf?");
    assert_int_equal(process_stop(server), 0);
}

#define ODD_FOLDER "a\t\xe9" // A control character, and a byte that is not UTF-8.

static void a_map_and_its_script_are_followed_to_their_new_path(void **state) {
    Party *party = *state;
    scratch_write(&party->scratch, ODD_FOLDER "/old/room.tmx", ROOM);
    scratch_write(&party->scratch, ODD_FOLDER "/old/count.lua",
                  "saved.runs = (saved.runs or 0) + 1 print('run ' .. saved.runs)");
    assert_int_equal(chdir(scratch_path(&party->scratch, ODD_FOLDER).text), 0);
    Process *server = party_host(party, ARGS("old/room.tmx?script=old/count.lua"));
    Process *ann = party_join(party, "ann", NO_ARGS);
    process_await_output(server, "run 1");
    assert_int_equal(process_stop(server), 0);
    assert_int_equal(rename("old", "new"), 0);

    server = process_start(&party->scratch, (ProcessDesc){.home = "server-home"}, "tickwarp-server",
                           ARGS("--bind=127.0.0.1", same_port(party).text));
    assert_int_equal(process_wait(server), 1);
    assert_text_contains(process_output(server), "give its map's new path");
    process_destroy(server);

    server = party_host(party, ARGS("new/room.tmx?script=new/count.lua", same_port(party).text));
    process_await(ann, "joined resumed=true", 0);
    process_await_output(server, "run 2");
    assert_int_equal(process_stop(server), 0);

    assert_int_equal(rename("new/room.tmx", "hall.tmx"), 0);
    server = party_host(party, ARGS("hall.tmx", "--resume", same_port(party).text));
    assert_int_equal(chdir("/"), 0);
    process_await(ann, "joined resumed=true", 1);
    process_await_output(server, "run 3");
    assert_string_equal(field_text(process_status(ann), "map"), "hall");
    assert_int_equal(process_stop(ann), 0);
}

static void fresh_with_resume_is_refused(void **state) {
    Process *server = party_start(*state, "tickwarp-server",
                                  ARGS("--bind=127.0.0.1", "--port=0", "--resume", "--fresh"));
    assert_int_equal(process_wait(server), 2);
    assert_text_contains(process_output(server), "cannot both be on");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(players_come_back_after_a_kill_and_after_a_stop),
        PARTY_TEST(a_damaged_save_stops_it_from_starting),
        PARTY_TEST(a_save_whose_name_is_not_utf8_is_resumed),
        PARTY_TEST(a_map_and_its_script_are_followed_to_their_new_path),
        PARTY_TEST(fresh_with_resume_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
