// Level scripts on a whole server, with clients that must stay in agreement.
#include <stdlib.h>

#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/script_output.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static Rig *host_script(const Scratch *scratch, const char *settings, const char *code) {
    const Path file = scratch_write(scratch, "level.lua", code);
    const Path map = path_of_content("../tests/scenario/scripted.tmx");
    return rig_create(
        1, path_format("url=%s server.script=%s %s", map.text, file.text, settings).text);
}

static void type_and_wait(Rig *rig, const char *line) {
    node_type(&rig->host, line);
    rig_run(rig, SECONDS(1));
}

static size_t count_events(Rig *rig, const char *pattern) {
    return events_count(node_events(&rig->host), pattern);
}

static void effects_reach_clients_and_events_reach_the_script(void **state) {
    Rig *rig = host_script(
        *state, "",
        "\xEF\xBB\xBFon('start', function(resumed) print('start', resumed) end)\r\n"
        "on('join', function(p) print('join', p.name, p.bot) game.score(p, 40) end)\r\n"
        "on('enter', function(p, region) print('enter', region, #game.players(region)) end)\r\n"
        "on('exit', function(p, region) print('exit', p.name, region) end)\r\n"
        "on('leave', function(p) print('leave', p.name, game.player(p)) end)\r\n"
        "on('kill', function(killer, victim) if not victim.bot then print('kill', victim.name) end "
        "end)\r\n"
        "wait_until(function() return #game.players('home') > 0 end)\r\n"
        "wait(3) game.announce('Run!\\n', 60)");
    RigClient *client = rig_join(rig, "client.name=ann");
    const World *world = client->core->game->replica.world;
    rig_run(rig, SECONDS(2));
    assert_int_equal(world->players[0].standing.score, 40);
    rig_run(rig, SECONDS(2));
    node_type(&rig->host, "bots 1");
    script_run_until_printed(rig, "kill");
    assert_true(rig_agrees(rig, client));
    assert_string_equal(world->match.banner.text, "Run!?");
    assert_text_contains(script_output(rig).text, "start false|join ann false|enter home 1|");
    assert_text_contains(script_output(rig).text, "kill ann|exit ann home|");
    rig_quit_client(client);
    script_run_until_printed(rig, "leave ann nil|");
    rig_destroy(rig);
}

static void timers_count_ticks_and_hold_in_a_pause(void **state) {
    Rig *rig =
        host_script(*state, "",
                    "local began = game.clock()\n"
                    "local function say(what)\n"
                    "  print(what, math.floor((game.clock() - began) * 60 + 0.5)) end\n"
                    "local beat = every(2, function() say('beat') wait(1.5) say('off') end)\n"
                    "after(5, function() cancel(beat) say('cancel') end)\n"
                    "say(wait_until(function() return false end, 8))");
    rig_join(rig, "");
    type_and_wait(rig, "pause on");
    rig_run(rig, SECONDS(20));
    assert_string_equal(script_output(rig).text, "");
    type_and_wait(rig, "pause off");
    script_run_until_printed(rig, "false");
    assert_string_equal(script_output(rig).text, "beat 120|off 210|beat 240|cancel 300|false 480|");
    rig_destroy(rig);
}

static void effects_past_a_tick_queue_and_a_flood_stops_only_the_script(void **state) {
    Rig *rig = host_script(*state, "",
                           "on('join', function(p)\n"
                           "  for i = 1, 500 do print('flood') end\n"
                           "  for i = 1, 5000 do game.score(p, 1) end\n"
                           "end)\n"
                           "every(1, function() game.announce('still here') end)");
    RigClient *client = rig_join(rig, "");
    rig_run(rig, SECONDS(4));
    assert_true(rig_agrees(rig, client));
    assert_int_equal(rig->server->world->players[0].standing.score, 4096);
    assert_int_equal(rig->server->world->match.banner.ticks, 0);
    assert_int_equal(count_events(rig, "script_failed script=level.lua line=3"), 1);
    assert_text_contains(node_output(&rig->host), "level.lua:3: over 4096 effects");
    assert_int_equal(strlen(script_output(rig).text), 100 * strlen("flood|"));
    rig_destroy(rig);
}

static void mistakes_are_named(void **state) {
    static const char *const CASES[][2] = {
        {"game.score(3, 1)", "player expected, got number"},
        {"on('strat', print)", "invalid option 'strat'"},
        {"wait(0 / 0)", "seconds from 0"},
        {"coroutine.wrap(wait)(1)", "a coroutine cannot wait"},
        {"while true do after(9, print) end", "over 4096 timers"},
        {"game.travel('/tmp/other.tmx')", "by its name"},
        {"game.prepare('second?bots=many')", "?bots in the URL"},
        {"while true do for i = 1, 300000 do end wait() end", "a long loop needs a wait()"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Rig *rig = host_script(*state, "", CASES[i][0]);
        rig_join(rig, "");
        rig_run(rig, SECONDS(1));
        assert_text_contains(
            field_text(events_last(node_events(&rig->host), "script_failed line=1"), "reason"),
            CASES[i][1]);
        rig_destroy(rig);
    }
}

static void a_script_lasts_through_a_commit_and_ends_with_its_match(void **state) {
    Rig *rig = host_script(*state, "",
                           "on('map', function(name) print('map', name) end)\n"
                           "on('finish', function(outcome) print(outcome) end)\n"
                           "print('on', game.map(), saved.old) saved.old = true\n"
                           "if game.map() ~= 'scripted' then return end\n"
                           "print(game.commit(), game.prepare('third'), game.cancel())\n"
                           "wait(1) game.prepare('second') game.commit() wait_visible()\n"
                           "print('visible', game.map()) game.finish('won')\n"
                           "wait(1) game.seamless_travel('third')");
    RigClient *client = rig_join(rig, "");
    script_run_until_printed(rig, "on third");
    assert_string_equal(script_output(rig).text, "on scripted nil|false true true|map second|"
                                                 "visible second|won|on third nil|");
    assert_int_equal(count_events(rig, "visible missing=0"), 1);
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void the_map_event_comes_before_any_timer_runs_on_the_new_map(void **state) {
    Rig *rig = host_script(*state, "",
                           "local watch = every(0, function()\n"
                           "    if game.map() ~= 'scripted' then print('too late') end end)\n"
                           "on('map', function() cancel(watch) local began = game.clock()\n"
                           "    wait() print('waited', game.clock() > began) end)");
    rig_join(rig, "");
    type_and_wait(rig, "preparemapchange second; commitmapchange");
    script_run_until_printed(rig, "waited");
    assert_string_equal(script_output(rig).text, "waited true|");
    rig_destroy(rig);
}

static void the_hosts_change_of_map_comes_first(void **state) {
    Rig *rig = host_script(*state, "",
                           "wait(3) print(game.prepare('third'), game.commit(), game.cancel())");
    rig_join(rig, "");
    type_and_wait(rig, "preparemapchange second");
    script_run_until_printed(rig, "false false false");
    assert_string_equal(rig->server->travel.next.level->name, "second");
    rig_destroy(rig);
}

static void a_running_server_takes_names_and_no_new_files(void **state) {
    const Scratch *scratch = *state;
    const Path secret = scratch_write(scratch, "private/config.lua", "password hunter2 hunter2");
    scratch_write(scratch, "content/scripts/other.lua", "");
    Rig *rig = host_script(
        scratch, path_format("server.content=%s", scratch_path(scratch, "content").text).text, "");
    rig_join(rig, "");
    type_and_wait(rig,
                  path_format("set server.script %s; seamlesstravel second", secret.text).text);
    assert_text_contains(node_output(&rig->host), "can only be given at start-up");
    assert_null(strstr(node_output(&rig->host), "hunter2"));
    type_and_wait(rig, "seamlesstravel third?script=other");
    assert_int_equal(count_events(rig, "script script=other.lua"), 1);
    rig_destroy(rig);
}

static void a_restart_does_not_make_a_file_trusted(void **state) {
    const Scratch *scratch = *state;
    const Path secret = scratch_write(scratch, "config.lua", "password hunter2 hunter2");
    Rig *rig = rig_create_storing(1, "", scratch->folder.text);
    rig_join(rig, "");
    type_and_wait(rig, path_format("set server.script %s; save trap", secret.text).text);
    rig_kill_server(rig);
    rig->host.settings.server.script = (Path){0};
    node_set(&rig->host, "server.resume=on");
    rig_start_server(rig);
    rig_run(rig, SECONDS(10));
    assert_text_contains(node_output(&rig->host), "can only be given at start-up");
    assert_null(strstr(node_output(&rig->host), "hunter2"));
    rig_destroy(rig);
}

static void a_save_keeps_the_table_and_the_effects_that_were_waiting(void **state) {
    Rig *rig =
        host_script(*state, "",
                    "on('start', function(resumed) print(resumed, saved.by and saved.by[7]) end)\n"
                    "on('join', function(p) saved.by, saved.f = {[7] = p.name}, print\n"
                    "  for i = 1, 4000 do game.score(p, 1) end end)");
    rig_join(rig, "client.name=ann");
    SavedScript saved = scripts_save(rig->server->scripts, rig->server->world);
    assert_text_contains(node_output(&rig->host), "saved.f is a function");
    const int32_t score = rig->server->world->players[0].standing.score;
    rig_kill_server(rig);
    rig_start_server(rig);
    scripts_restore(rig->server->scripts, &saved);
    saved_script_free(&saved);
    script_run_until_printed(rig, "true ann|");
    rig_run(rig, SECONDS(3));
    assert_int_equal(score + rig->server->world->players[0].standing.score, 4000);
    rig_destroy(rig);
}

static void random_numbers_follow_the_servers_seed(void **state) {
    const Path file = scratch_write(*state, "level.lua", "print(math.random(1 << 40))");
    Path draws[3];
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        Rig *rig = rig_create(1 + i / 2, path_format("server.script=%s", file.text).text);
        rig_join(rig, "");
        draws[i] = script_output(rig);
        rig_destroy(rig);
    }
    assert_string_equal(draws[0].text, draws[1].text);
    assert_string_not_equal(draws[0].text, draws[2].text);
}

static void the_profile_covers_start_to_stop(void **state) {
    const Scratch *scratch = *state;
    setenv("XDG_STATE_HOME", scratch->folder.text, true);
    Rig *rig =
        host_script(scratch, "", "local function step() end\nwhile true do step() wait(0.5) end");
    rig_join(rig, "");
    type_and_wait(rig, "profilescript stop");
    assert_text_contains(node_output(&rig->host), "there is no profile");
    type_and_wait(rig, "scriptprofiler start");
    type_and_wait(rig, "profilescript reset; wait 5s; profilescript stop");
    rig_run(rig, SECONDS(5));
    assert_text_contains(node_output(&rig->host),
                         "10        0.000        0.000  step (level.lua:1)\n");
    assert_true(file_exists(scratch_path(scratch, "tickwarp/script.folded").text));
    const Path file = scratch_path(scratch, "my stacks");
    type_and_wait(rig, path_format("profilescript STOP \"%s\"", file.text).text);
    assert_true(file_exists(file.text));
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(effects_reach_clients_and_events_reach_the_script),
        SCRATCH_TEST(timers_count_ticks_and_hold_in_a_pause),
        SCRATCH_TEST(effects_past_a_tick_queue_and_a_flood_stops_only_the_script),
        SCRATCH_TEST(mistakes_are_named),
        SCRATCH_TEST(a_script_lasts_through_a_commit_and_ends_with_its_match),
        SCRATCH_TEST(the_map_event_comes_before_any_timer_runs_on_the_new_map),
        SCRATCH_TEST(the_hosts_change_of_map_comes_first),
        SCRATCH_TEST(a_running_server_takes_names_and_no_new_files),
        SCRATCH_TEST(a_restart_does_not_make_a_file_trusted),
        SCRATCH_TEST(a_save_keeps_the_table_and_the_effects_that_were_waiting),
        SCRATCH_TEST(random_numbers_follow_the_servers_seed),
        SCRATCH_TEST(the_profile_covers_start_to_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
