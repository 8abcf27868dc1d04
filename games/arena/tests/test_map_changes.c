// What becomes of the arena when a whole server changes its map.
#include "games/arena/tests/rig.h"
#include "tests/support/testing.h"

static void a_commit_keeps_weapons_and_builds_the_constraint_frames_once(void **state) {
    (void)state;
    Rig *rig = arena_rig_create(2, "url=hub server.travel_wait=0", NULL);
    RigClient *client = rig_add_client(rig, "client.net_sim=delay=100ms");
    const Arrival arrival = {.inventory = kit_to_inventory((Kit){37, WEAPON_PULSE, {0, 0, 9}})};
    seats_claim(&rig->server->seats, &client->node.identity.public_key, "ann", NULL, &arrival);
    rig_run(rig, SECONDS(3));
    node_type(&rig->host, "preparemapchange second; commitmapchange");
    assert_true(rig_run_until_event(rig, &rig->host, "map how=commit", SECONDS(5)) != NEVER_US);
    const Pawn *pawn = &arena_of(rig->server->world)->pawns[0];
    assert_int_equal(pawn->health, 37);
    assert_int_equal(pawn->ammo[WEAPON_ROCKET], 9);

    rig_run(rig, SECONDS(3));
    assert_string_equal(client->picture.map, "second");
    node_type(&client->node, "status");
    rig_run_until_event(rig, &client->node, "status", SECONDS(1));
    assert_int_equal(field_integer(events_last(client->node.events, "status"), "constraint_builds"),
                     1);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_commit_keeps_weapons_and_builds_the_constraint_frames_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
