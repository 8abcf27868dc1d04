// Maps at the limits, on a whole server.
#include "tests/support/large_maps.h"
#include "tests/support/rig.h"
#include "tests/support/testing.h"

// The triggers tile the map, so each living player is in just one, which their place gives.
static void a_crowd_is_followed_through_every_trigger(void **state) {
    const Path map = map_of_triggers(*state, LEVEL_TRIGGERS_MAX);
    const Path script = scratch_write(
        *state, "level.lua",
        "local at, entered = {}, 0\n"
        "on('enter', function(p, t) assert(not at[p.seat]) at[p.seat] = t\n"
        "    entered = entered + 1 end)\n"
        "on('exit', function(p, t) assert(at[p.seat] == t) at[p.seat] = nil end)\n"
        "while entered < 1000 do\n"
        "    for _, p in ipairs(game.players('t0')) do assert(p.x < 128 and p.y < 128) end\n"
        "    wait()\n"
        "end\n"
        "local players = game.players()\n"
        "wait() -- Handlers hear of a tick after timers do.\n"
        "for _, p in ipairs(players) do\n"
        "    local t = p.health > 0 and 't' .. p.y // 128 * 32 + p.x // 128 or nil\n"
        "    assert(at[p.seat] == t)\n"
        "end\n"
        "game.finish()");
    Rig *rig =
        rig_create(1, path_format("url=%s server.script=%s server.max_players=512 server.bots=500",
                                  map.text, script.text)
                          .text);
    rig_join(rig, "");
    for (int i = 0; i < 100 && rig->server->world->match.intermission_ticks == 0; i++)
        rig_run(rig, MS(100));
    if (events_count(node_events(&rig->host), "script_failed") > 0)
        fail_msg("%s", field_text(events_last(node_events(&rig->host), "script_failed"), "reason"));
    assert_true(rig->server->world->match.intermission_ticks > 0);
    rig_destroy(rig);
}

static int64_t time_to_rejoin_us(const Scratch *scratch, unsigned tileset_count) {
    Rig *rig =
        rig_create(1, path_format("url=%s", map_of_tilesets(scratch, tileset_count).text).text);
    RigClient *client = rig_add_client(rig, "client.net_sim=delay=50ms");
    int64_t took_us = NEVER_US;
    for (int attempt = 0; attempt < 2; attempt++) {
        rig_quit_client(client);
        client->cache_folder = scratch_path(scratch, "cache");
        rig_start_client(rig, client);
        took_us = rig_run_until_playing(rig, client, SECONDS(20));
    }
    assert_true(rig_agrees(rig, client));
    assert_int_equal(client->core->game->maps.level->art.texture_count, tileset_count);
    rig_destroy(rig);
    return took_us;
}

static void a_long_list_of_packages_costs_a_few_round_trips(void **state) {
    const int64_t short_us = time_to_rejoin_us(*state, USES_PER_LOGIN - 1);
    assert_in_range(time_to_rejoin_us(*state, USES_PER_LOGIN), short_us, short_us + MS(200));
    assert_in_range(time_to_rejoin_us(*state, ART_TEXTURES_MAX), short_us, short_us + MS(400));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_crowd_is_followed_through_every_trigger),
        SCRATCH_TEST(a_long_list_of_packages_costs_a_few_round_trips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
