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

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_crowd_is_followed_through_every_trigger),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
