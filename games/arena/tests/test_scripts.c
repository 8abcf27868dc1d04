// The arena's Lua functions and events, on a whole server.
#include "games/arena/tests/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/script_output.h"
#include "tests/support/testing.h"

#include "games/arena/rules/state.h"
#include "tests/support/assert_text.h"

static Rig *host_script(const Scratch *scratch, const char *settings, const char *code) {
    const Path file = scratch_write(scratch, "level.lua", code);
    const Path map = path_of_game_content("arena", "../tests/scripted.tmx");
    return arena_rig_create(
        1, path_format("url=%s server.script=%s %s", map.text, file.text, settings).text, NULL);
}

static void effects_reach_clients_and_events_reach_the_script(void **state) {
    Rig *rig = host_script(
        *state, "",
        "\xEF\xBB\xBFon('start', function(resumed) print('start', resumed) end)\r\n"
        "on('join', function(p) print('join', p.name, p.bot) game.score(p, 40) end)\r\n"
        "on('enter', function(p, region) print('enter', region, #game.players(region)) end)\r\n"
        "on('exit', function(p, region) print('exit', p.name, region) end)\r\n"
        "on('leave', function(p) print('leave', p.name, game.player(p)) end)\r\n"
        "on('kill', function(victim, killer) print('kill', victim.name, killer) end)\r\n"
        "wait_until(function() return #game.players('home') > 0 end)\r\n"
        "print(game.spawn('den', 7), game.creatures(), game.spawn('den'), game.spawn('gift'))\r\n"
        "wait(3) game.announce('Run!\\n', 60) game.open('gate')");
    RigClient *client = rig_join(rig, "client.name=ann");
    const World *world = client->core->game->replica.world;
    rig_run(rig, SECONDS(2));
    assert_int_equal(world->players[0].standing.score, 40);
    assert_true(arena_of(world)->doors[0].shut);
    script_run_until_printed(rig, "kill");
    assert_true(rig_agrees(rig, client));
    assert_false(arena_of(world)->doors[0].shut);
    assert_string_equal(world->match.banner.text, "Run!?");
    assert_text_contains(script_output(rig).text, "7 7 4 1|start false|join ann false|enter home 1|"
                                                  "kill ann nil|exit ann home|");
    rig_quit_client(client);
    script_run_until_printed(rig, "leave ann nil|");
    rig_destroy(rig);
}

static void an_object_of_the_wrong_class_is_named(void **state) {
    Rig *rig = host_script(*state, "", "game.open('den')");
    rig_join(rig, "");
    rig_run(rig, SECONDS(1));
    assert_text_contains(
        field_text(events_last(node_events(&rig->host), "script_failed line=1"), "reason"),
        "scripted has no door named 'den'");
    rig_destroy(rig);
}

static void a_save_keeps_the_table_and_the_effects_that_were_waiting(void **state) {
    Rig *rig =
        host_script(*state, "",
                    "on('start', function(resumed) print(resumed, saved.by and saved.by[7]) end)\n"
                    "on('join', function(p) saved.by, saved.f = {[7] = p.name}, print\n"
                    "  for i = 1, 4000 do game.score(p, 1) end game.open('gate') end)");
    rig_join(rig, "client.name=ann");
    SavedScript saved = scripts_save(rig->server->scripts, rig->server->world);
    assert_text_contains(node_output(&rig->host), "saved.f is a function");
    assert_true(arena_of(rig->server->world)->doors[0].shut);
    const int32_t score = rig->server->world->players[0].standing.score;
    rig_kill_server(rig);
    rig_start_server(rig);
    scripts_restore(rig->server->scripts, &saved);
    saved_script_free(&saved);
    script_run_until_printed(rig, "true ann|");
    rig_run(rig, SECONDS(3));
    assert_int_equal(score + rig->server->world->players[0].standing.score, 4000);
    assert_false(arena_of(rig->server->world)->doors[0].shut);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(effects_reach_clients_and_events_reach_the_script),
        SCRATCH_TEST(an_object_of_the_wrong_class_is_named),
        SCRATCH_TEST(a_save_keeps_the_table_and_the_effects_that_were_waiting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
