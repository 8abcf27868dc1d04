#include "server/fleet/life_cycle.h"
#include "server/fleet/player_list.h"
#include "server/fleet/reservations.h"
#include "shared/base/memory.h"
#include "tests/support/testing.h"

static LifeCycle announced(int64_t idle_limit_us) {
    return (LifeCycle){.idle_limit_us = idle_limit_us, .asked = true, .announced = true};
}

static FleetMove move(LifeCycle *life, const char *state, uint64_t allocation, bool has_people,
                      int64_t now_s) {
    const Situation now = {fleet_state_named(state), allocation, has_people, false};
    return life_cycle_move(life, now, SECONDS(now_s));
}

static void ready_comes_first_and_allocation_waits_for_it(void **state) {
    (void)state;
    LifeCycle life = {0};
    assert_int_equal(move(&life, "Scheduled", 0, true, 0), MOVE_READY);
    life.announced = true;
    assert_int_equal(move(&life, "RequestReady", 0, true, 1), MOVE_NONE);
    assert_int_equal(move(&life, "Ready", 0, true, 2), MOVE_ALLOCATE);
    assert_int_equal(move(&life, "Unhealthy", 0, true, 3), MOVE_NONE);
    // A sidecar that restarts forgets a Ready that it had only queued.
    assert_int_equal(move(&life, "Scheduled", 0, false, 4), MOVE_READY);
}

static void a_retried_ready_does_not_undo_an_allocation(void **state) {
    (void)state;
    LifeCycle life = {.idle_limit_us = SECONDS(60)};
    assert_int_equal(move(&life, "Scheduled", 0, false, 0), MOVE_READY);
    assert_int_equal(move(&life, "Allocated", 1, false, 3), MOVE_NONE);
}

static void an_empty_server_is_released_a_while_after_it_was_last_needed(void **state) {
    (void)state;
    LifeCycle life = announced(SECONDS(60));
    assert_int_equal(move(&life, "Ready", 0, false, 500), MOVE_NONE);
    assert_int_equal(move(&life, "Allocated", 1, false, 501), MOVE_NONE);
    assert_int_equal(move(&life, "Allocated", 1, true, 900), MOVE_NONE);
    assert_int_equal(move(&life, "Allocated", 1, false, 959), MOVE_NONE);
    assert_int_equal(move(&life, "Allocated", 2, false, 960), MOVE_NONE); // Picked again.
    assert_int_equal(move(&life, "Allocated", 2, false, 1019), MOVE_NONE);
    assert_int_equal(move(&life, "Allocated", 2, false, 1020), MOVE_READY);

    life = announced(0);
    assert_int_equal(move(&life, "Allocated", 0, false, 1000000), MOVE_NONE);
}

static void the_player_list_has_each_person_once_and_no_bots(void **state) {
    (void)state;
    Player players[] = {{.present = true, .name = "ann"},
                        {.present = true, .bot = true, .name = "bot"},
                        {.name = "gone"},
                        {.present = true, .name = "ann (2)"},
                        {.present = true, .away = true, .name = "ann (3)"}};
    const World world = {.players_max = 8, .seat_count = COUNT_OF(players), .players = players};
    PlayerList *people = NEW(PlayerList, 1);
    assert_true(player_list_update(people, &world));
    assert_false(player_list_update(people, &world));
    json_t *names = player_list_name_set(people);
    assert_int_equal(
        json_unpack_ex(names, NULL, JSON_VALIDATE_ONLY, "{sbsbsb!}", "ann", "ann (2)", "ann (3)"),
        0);
    players[4].present = false;
    assert_true(player_list_update(people, &world));
    assert_int_equal(people->arrival_count, 3);
    players[0].serial++; // Another ann, in the same seat.
    player_list_update(people, &world);
    assert_int_equal(people->arrival_count, 4);
    json_decref(names);
    memory_free(people);
}

static uint16_t reserved(Reservations *reservations, int64_t counter_count, uint32_t arrival_count,
                         int64_t now_s) {
    reservations_update(reservations, counter_count, arrival_count, SECONDS(now_s));
    return reservations->count;
}

static void a_reservation_lasts_until_it_is_used_or_expires(void **state) {
    (void)state;
    Reservations reservations = {0};
    assert_int_equal(reserved(&reservations, 2, 0, 0), 2);
    assert_int_equal(reserved(&reservations, 5, 0, 30), 5);
    assert_int_equal(reserved(&reservations, 5, 1, 59), 4);
    assert_int_equal(reserved(&reservations, 5, 1, 60), 3);
    assert_int_equal(reserved(&reservations, 0, 1, 89), 3); // A count that falls ends none.
    assert_int_equal(reserved(&reservations, 0, 1, 90), 0);
    // One arrival is too quick for its reservation to be seen first, and another has none.
    assert_int_equal(reserved(&reservations, 1, 3, 91), 0);
    assert_int_equal(reserved(&reservations, 2, 3, 92), 1);
    assert_int_equal(reserved(&reservations, INT64_MAX, 3, 93), PLAYERS_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ready_comes_first_and_allocation_waits_for_it),
        cmocka_unit_test(a_retried_ready_does_not_undo_an_allocation),
        cmocka_unit_test(an_empty_server_is_released_a_while_after_it_was_last_needed),
        cmocka_unit_test(a_reservation_lasts_until_it_is_used_or_expires),
        cmocka_unit_test(the_player_list_has_each_person_once_and_no_bots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
