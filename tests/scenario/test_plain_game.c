// What saves and level scripts give to a game that has no GameServer, as the tests' game has none.
#include "tests/game/state.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static Rig *host(const Scratch *scratch, const char *settings) {
    assert_null(game_server_of(&test_game)->game);
    return rig_create_from(&(RigDesc){&test_game, NULL, 1, settings, scratch->folder.text});
}

static void order(Rig *rig, const char *command, const char *event) {
    node_type(&rig->host, command);
    if (rig_run_until_event(rig, &rig->host, event, SECONDS(10)) == NEVER_US)
        fail_msg("no %s:\n%s", event, node_output(&rig->host));
}

static void a_match_is_resumed_with_tallies_and_inventories(void **state) {
    Rig *rig = host(*state, "url=hub");
    RigClient *ann = rig_add_client(rig, "");
    const Arrival given = {.standing = {.score = 40, .tallies = {3, 5}},
                           .spot = {100, 120},
                           .inventory = pocket_to_inventory((Pocket){2, 9})};
    seats_claim(&rig->server->seats, &ann->node.identity.public_key, "ann", NULL, &given);
    rig_run(rig, SECONDS(3));
    rig_kill_server(rig);
    rig_start_server(rig);
    assert_true(rig_run_until_playing(rig, ann, SECONDS(10)) != NEVER_US);
    assert_true(rig_agrees(rig, ann));
    const Arrival now = seats_belongings(&rig->server->seats, 0);
    assert_memory_equal(&now.standing, &given.standing, sizeof now.standing);
    assert_memory_equal(&now.inventory, &given.inventory, sizeof now.inventory);
    assert_int_equal(world_player_body(rig->server->world, 0)->x_subpx, PX(100));
    rig_destroy(rig);
}

static void a_script_gets_the_games_events_tallies_and_gauges(void **state) {
    const Path script = scratch_write(
        *state, "events.lua",
        "assert(not game.spawn and not pcall(on, 'goal', print))\n"
        "on('spawn', function(who, target, detail) print('spawn', who.bot, target, detail) end)\n"
        "on('kill', function(killer, victim)\n"
        "  print('kill', killer.kills > 0, victim.deaths > 0, victim.health)\n"
        "  game.finish('won')\n"
        "end)\n");
    Rig *rig =
        host(*state, path_format("url=hub server.bots=8 server.script=%s", script.text).text);
    rig_join(rig, "");
    for (int second = 0; second < 60 && rig->server->world->match.outcome != OUTCOME_WON; second++)
        rig_run(rig, SECONDS(1));
    assert_int_equal(rig->server->world->match.outcome, OUTCOME_WON);
    rig_run(rig, SECONDS(5));
    assert_text_contains(node_output(&rig->host), "kill true true 0");
    assert_text_contains(node_output(&rig->host), "spawn true nil 0");
    rig_destroy(rig);
}

static void put_chess_save(const Scratch *scratch) {
    scratch_write(
        scratch, "saves/other.json",
        "{\"format\": \"tickwarp save\", \"version\": 1, \"game\": \"chess\","
        " \"map\": {\"name\": \"board\"}, \"options\": {}, \"match\": {},"
        " \"players\": [], \"bench\": [], \"objects\": [{\"id\": 1, \"kind\": \"rook\"}]}");
}

static void a_command_after_a_read_waits_for_it(void **state) {
    put_chess_save(*state);
    Rig *rig = host(*state, "url=hub");
    order(rig, "save one; saves; load other; status", "status");
    const char *output = node_output(&rig->host);
    assert_text_contains(output, "  one\n");
    assert_text_contains(output, "other (another game)");
    assert_text_contains(output, "'other' is a save of the game chess, and this server plays test");
    assert_int_equal(events_count(rig->host.events, "prepared"), 0);
    rig_destroy(rig);
}

static void an_admin_gets_the_result_of_a_read(void **state) {
    const Scratch *scratch = *state;
    put_chess_save(scratch);
    Rig *rig = host(scratch, "url=hub");
    rig_set_secrets(rig, "", "hush");
    RigClient *ann = rig_join(
        rig,
        path_format("run.admin_file=%s", scratch_write(scratch, "secret", "hush\n").text).text);
    node_type(&ann->node, "admin saves");
    rig_run(rig, SECONDS(2));
    assert_text_contains(node_output(&ann->node), "other (another game)");
    node_type(&ann->node, "admin load other");
    rig_run(rig, SECONDS(2));
    assert_text_contains(node_output(&ann->node), "is a save of the game chess");
    const char *logged = strstr(node_output(&rig->host), ": load other");
    assert_true(logged && !strstr(logged + 1, ": load other"));
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_match_is_resumed_with_tallies_and_inventories),
        SCRATCH_TEST(a_script_gets_the_games_events_tallies_and_gauges),
        SCRATCH_TEST(a_command_after_a_read_waits_for_it),
        SCRATCH_TEST(an_admin_gets_the_result_of_a_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
