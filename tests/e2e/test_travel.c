// Travel, passwords and keys, with the real programs and the maps that ship.
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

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
    } changes[] = {{"seamlesstravel", "map map=garden how=seamless"},
                   {"preparemapchange plaza; commitmapchange", "map map=plaza how=commit"},
                   {"servertravel lobby#garden", "map map=lobby how=travel"}};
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

static void with_no_map_named_a_server_starts_on_the_rotations_first_entry(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("--set=server.rotation=garden?bots=2,plaza"));
    process_await(server, "map map=garden how=start", 0);
    party_join(party, "ann", NO_ARGS);
    assert_int_equal(json_array_size(json_object_get(process_status(server), "players")), 3);

    process_type(server, "seamlesstravel");
    process_await(server, "map map=plaza how=seamless", 0);
    process_await(server, "player change=left", 1);
    assert_int_equal(json_array_size(json_object_get(process_status(server), "players")), 1);
}

static void a_player_goes_to_a_linked_server_and_on_to_a_local_map(void **state) {
    Party *party = *state;
    const Path script =
        scratch_write(&party->scratch, "gift.lua", "on('join', function(p) game.score(p, 40) end)");
    Process *far = party_host(party, ARGS("garden"));
    Process *near = party_host(party, ARGS(path_format("plaza?script=%s", script.text).text));
    Process *ann = party_join(party, "ann", ARGS("--bot"));
    process_await_next(ann, "checkpoint");
    process_type(near, "pause on");
    process_type(far, "pause on");
    process_await(ann, "transition screen=paused", 0);
    assert_int_equal(field_integer(status_player(process_status(near), "ann"), "score"), 40);

    process_type(near, path_format("clienttravel ann %s#lobby", far->address).text);
    process_await(ann, "joined", 1);
    process_await(near, "player name=ann change=left", 0);
    assert_int_equal(field_integer(status_player(process_status(far), "ann"), "score"), 40);

    process_type(ann, "open nosuchmap");
    assert_text_contains(field_text(process_await(ann, "failed", 0), "reason"), "no map named");
    process_type(ann, "open lobby?bots=1");
    process_await(ann, "joined", 2);
    process_await(far, "player name=ann change=left", 0);
    process_type(ann, "admin status; admin seamlesstravel nosuchmap");
    process_await_output(ann, "The map stays as it is");
    process_type(ann, "admin seamlesstravel garden?bots=3");
    process_await(ann, "map map=garden how=seamless", 0);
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
    party_host(party, ARGS("lobby?password=sesame"));
    assert_int_equal(process_wait(party_dial(party, "eve", NO_ARGS)), 1);
    assert_private(party,
                   path_format("ann/.local/share/tickwarp/known-servers/%s", server->address).text);
}

#define MAP(body) "<map width='4' height='4' tilewidth='32' tileheight='32'>" body "</map>"
#define SCRIPT(name) "<properties><property name='script' value='" name "'/></properties>"

static void a_fifo_in_place_of_any_file_of_a_map_fails_the_travel(void **state) {
    Party *party = *state;
    const struct {
        const char *fifo, *tmx;
    } cases[] = {{"0.tmx", NULL},
                 {"fifo.tsx", MAP("<tileset firstgid='1' source='fifo.tsx'/>")},
                 {"fifo.png", MAP("<imagelayer><image source='fifo.png'/></imagelayer>")},
                 {"fifo.tx", MAP("<objectgroup><object template='fifo.tx'/></objectgroup>")},
                 {"fifo.lua", MAP(SCRIPT("fifo.lua"))},
                 {"named.lua", MAP(SCRIPT("named"))}};
    Process *server = party_host(party, ARGS("--content", party->scratch.folder.text));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(mkfifo(scratch_path(&party->scratch, cases[i].fifo).text, 0600), 0);
        if (cases[i].tmx)
            scratch_write(&party->scratch, path_format("%zu.tmx", i).text, cases[i].tmx);
        process_type(server, path_format("seamlesstravel %zu", i).text);
        assert_text_contains(field_text(process_await(server, "travel_failed", i), "reason"),
                             path_format("%s: it is not a regular file", cases[i].fifo).text);
    }
    process_type(server, "seamlesstravel garden");
    process_await(server, "map map=garden", 0);
}

static void a_maps_script_and_warnings_reach_the_server(void **state) {
    Party *party = *state;
    scratch_write(&party->scratch, "own.lua", "print('hello')");
    const Path map = scratch_write(
        &party->scratch, "own.tmx",
        MAP(SCRIPT("own.lua") "<objectgroup><object type='spawn' x='-99'/></objectgroup>"));
    Process *server = party_host(party, NO_ARGS);
    party_join(party, "ann", NO_ARGS);
    process_type(server, path_format("seamlesstravel %s", map.text).text);
    process_await(server, "script script=own.lua", 0);
    process_await_output(server, "own.tmx:1: this spawn is in a wall or off the map");
}

// The largest grid there is, under many walls: it takes seconds and over 50 MB to cook.
static Path write_costly_map(const Party *party) {
    Path walls = {""};
    for (int i = 0; i < 40; i++)
        walls = path_format("%s<object x='64' width='65536' height='65536'/>", walls.text);
    return scratch_write(
        &party->scratch, "costly.tmx",
        path_format("<map width='2048' height='2048' tilewidth='32' tileheight='32'>"
                    "<objectgroup name='collision'>%s</objectgroup></map>",
                    walls.text)
            .text);
}

// The first number in the file, after `label`; or 0.
static long number_in(const char *path, const char *label) {
    char text[4096] = "";
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *found = strstr(text, label);
    return found ? strtol(found + strlen(label), NULL, 10) : 0;
}

// Returns the child that cooks, once it is the first that the kernel would kill for memory.
static pid_t start_costly_cook(const Party *party, const Process *server) {
    process_type(server, path_format("seamlesstravel %s", write_costly_map(party).text).text);
    for (int tries = 0; tries < 20000; tries++, usleep(1000)) {
        glob_t threads;
        assert_int_equal(glob(path_format("/proc/%d/task/*", server->id).text, 0, NULL, &threads),
                         0);
        pid_t child = 0;
        for (size_t i = 0; i < threads.gl_pathc && child == 0; i++)
            child = (pid_t)number_in(path_format("%s/children", threads.gl_pathv[i]).text, "");
        globfree(&threads);
        if (number_in(path_format("/proc/%d/oom_score_adj", child).text, "") == 1000) return child;
    }
    fail_msg("the server started no cook");
    return server->id;
}

static void a_cook_that_is_killed_or_stuck_holds_nothing_up(void **state) {
    Party *party = *state;
    Process *server = party_host(party, NO_ARGS);
    kill(start_costly_cook(party, server), SIGKILL);
    assert_text_contains(field_text(process_await(server, "travel_failed", 0), "reason"),
                         "out of memory");

    kill(start_costly_cook(party, server), SIGSTOP);
    process_type(server, "seamlesstravel garden");
    process_await(server, "map map=garden", 0);

    const pid_t stuck = start_costly_cook(party, server);
    kill(stuck, SIGSTOP);
    process_type(server, "quit");
    assert_int_equal(process_wait(server), 0);
    assert_false(file_exists(path_format("/proc/%d", stuck).text));
}

static void a_map_that_runs_out_of_memory_fails_the_travel(void **state) {
    Party *party = *state;
    Process *server = party_host(party, NO_ARGS), *ann = party_join(party, "ann", NO_ARGS);
    process_type(server, "seamlesstravel garden");
    process_await(ann, "map map=garden", 0);
    const long used_kib = number_in(path_format("/proc/%d/status", server->id).text, "VmData:");
    if (used_kib > 1 << 20) skip(); // A sanitizer's shadow memory leaves no useful limit to set.
    const rlim_t limit = (rlim_t)(used_kib + (24 << 10)) << 10;
    assert_int_equal(prlimit(server->id, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL), 0);
    assert_int_equal(prlimit(server->id, RLIMIT_DATA, &(struct rlimit){limit, limit}, NULL), 0);
    process_type(server, path_format("seamlesstravel %s", write_costly_map(party).text).text);
    assert_text_contains(field_text(process_await(server, "travel_failed", 0), "reason"),
                         "out of memory");
    process_type(server, "seamlesstravel plaza");
    process_await(ann, "map map=plaza", 0);
    party_assert_agrees(party, ann);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(each_kind_of_map_change_takes_everyone_along),
        PARTY_TEST(with_no_map_named_a_server_starts_on_the_rotations_first_entry),
        PARTY_TEST(a_player_goes_to_a_linked_server_and_on_to_a_local_map),
        PARTY_TEST(a_password_keeps_others_out_and_keys_are_private),
        PARTY_TEST(a_fifo_in_place_of_any_file_of_a_map_fails_the_travel),
        PARTY_TEST(a_maps_script_and_warnings_reach_the_server),
        PARTY_TEST(a_cook_that_is_killed_or_stuck_holds_nothing_up),
        PARTY_TEST(a_map_that_runs_out_of_memory_fails_the_travel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
