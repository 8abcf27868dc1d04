#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "games/arena/rules/actors.h"
#include "games/arena/rules/state.h"
#include "games/arena/tests/levels.h"
#include "games/arena/tests/sandbox.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"

// The dormant nest is behind the door.
static const char KEEP[] = "#########\n"
                           "#...n...#\n"
                           "#.......#\n"
                           "###DDD###\n"
                           "#.......#\n"
                           "#h..S..H#\n"
                           "#########\n";
enum { NEST, DOOR, SUPPLY, SPAWN, HEALTH }; // Its objects.
enum { DOOR_ROW = 3, NORTH = 3 * AIM_STEPS / 4, SECOND = TICKS_PER_SECOND };

static TickCommand *order(Sandbox *box, TickCommandKind kind, uint16_t object, int32_t amount) {
    TickCommand *command = sandbox_command(box, kind, 0);
    command->object = object;
    command->amount = amount;
    return command;
}

static void act(Sandbox *box, ArenaAction action, uint16_t object, int32_t amount) {
    order(box, TICK_GAME, object, amount)->action = (uint8_t)action;
}

static int32_t row_of(const Body *body) { return cell_at(body_place(body)).y; }

static uint32_t living(const World *world) {
    uint32_t count = 0;
    for (uint16_t i = 0; i < arena_of(world)->creature_count; i++)
        count += arena_of(world)->creatures[i].health > 0;
    return count;
}

static void test_a_door_stops_pawns_only_while_it_is_shut(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(KEEP, 1);
    const Pawn *pawn = sandbox_put(box, 0, 4, 5);
    as_arena_input(&box->tick_input.inputs[0])->move = move_of_angle(NORTH);
    sandbox_run(box, SECOND);
    assert_int_equal(row_of(&pawn->body), DOOR_ROW + 1);
    act(box, ARENA_OPEN_DOOR, DOOR, 0);
    act(box, ARENA_OPEN_DOOR, DOOR, 0);
    sandbox_run(box, SECOND);
    assert_int_equal(row_of(&pawn->body), 1);
    assert_int_equal(sandbox_count(box, EVENT_DOOR), 1);
    assert_false(level_solid(box->level, 4, DOOR_ROW));
    sandbox_destroy(box);
}

static void test_a_shut_door_stops_shots_and_creatures(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(KEEP, 1);
    const Pawn *pawn = sandbox_put(box, 0, 4, 4);
    act(box, ARENA_SPAWN, NEST, 8);
    box->tick_input.inputs[0] = arena_to_input((ArenaInput){.aim = NORTH, .fire = true});
    sandbox_run(box, 3 * SECOND);
    assert_int_equal(sandbox_count(box, EVENT_HIT), 0);
    for (uint16_t i = 0; i < arena_of(box->world)->creature_count; i++)
        assert_false(arena_of(box->world)->creatures[i].hunting);
    as_arena_input(&box->tick_input.inputs[0])->fire = false;
    act(box, ARENA_OPEN_DOOR, DOOR, 0);
    sandbox_run(box, 2 * SECOND);
    assert_true(pawn->health < PAWN_HEALTH_MAX);
    sandbox_destroy(box);
}

static void test_a_door_that_shuts_on_the_muzzle_stops_the_shot(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(KEEP, 2);
    act(box, ARENA_OPEN_DOOR, DOOR, 0);
    sandbox_run(box, 1);
    sandbox_put(box, 0, 4, DOOR_ROW + 1)->body.y_subpx = (DOOR_ROW + 1) * CELL_SUBPX + PX(1);
    const Pawn *beyond = sandbox_put(box, 1, 4, DOOR_ROW - 1);
    act(box, ARENA_SHUT_DOOR, DOOR, 0);
    sandbox_shoot(box, 0, WEAPON_PULSE, NORTH);
    sandbox_run(box, SECOND);
    assert_int_equal(sandbox_count(box, EVENT_IMPACT), 1);
    assert_int_equal(beyond->health, PAWN_HEALTH_MAX);
    sandbox_destroy(box);
}

static void test_a_door_that_shuts_sets_each_aside_on_their_nearer_side(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(KEEP, 2);
    act(box, ARENA_OPEN_DOOR, DOOR, 0);
    sandbox_run(box, 1);
    Pawn *upper = sandbox_put(box, 0, 3, DOOR_ROW), *lower = sandbox_put(box, 1, 5, DOOR_ROW);
    upper->body.y_subpx -= PX(2);
    lower->body.y_subpx += PX(2);
    sandbox_command(box, TICK_AWAY, 1);
    act(box, ARENA_SHUT_DOOR, DOOR, 0);
    sandbox_run(box, 1);
    assert_int_equal(row_of(&upper->body), DOOR_ROW - 1);
    assert_int_equal(row_of(&lower->body), DOOR_ROW + 1);
    assert_int_equal(upper->health, PAWN_HEALTH_MAX);
    sandbox_destroy(box);
}

static void test_a_dormant_nest_yields_only_what_is_asked_and_kills_name_it(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("#######\n#H.S.n#\n#######\n", 1);
    enum { THE_NEST = 2 };
    sandbox_run(box, SECOND);
    assert_int_equal(living(box->world), 0);
    act(box, ARENA_SPAWN, THE_NEST, 2);
    act(box, ARENA_SPAWN, THE_NEST, 1);
    sandbox_run(box, 1);
    assert_int_equal(nest_count(box->world, THE_NEST), 3);
    as_arena_input(&box->tick_input.inputs[0])->fire = true;
    sandbox_run(box, 2 * CREATURE_RESPAWN_TICKS);
    assert_int_equal(sandbox_count(box, EVENT_CREATURE_KILL), 3);
    for (const Event *event = box->events.items; event < box->events.items + box->events.count;
         event++)
        if (event->kind == EVENT_CREATURE_KILL)
            assert_true(event->actor == 0 && event->object == THE_NEST);
    assert_int_equal(nest_count(box->world, THE_NEST), 0);
    act(box, ARENA_SPAWN, THE_NEST, 1000);
    sandbox_run(box, 1);
    assert_int_equal(nest_count(box->world, THE_NEST), 8);
    sandbox_destroy(box);
}

static void test_kills_are_reported_when_other_events_no_longer_fit(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("#######\n#S...1#\n#######\n", 1);
    box->events.count = EVENTS_MAX;
    as_arena_input(&box->tick_input.inputs[0])->fire = true;
    sandbox_run(box, 2 * SECOND);
    assert_int_equal(box->events.count, EVENTS_MAX + 1);
    assert_int_equal(box->events.items[EVENTS_MAX].kind, EVENT_CREATURE_KILL);
    sandbox_destroy(box);
}

static void test_a_dormant_pickup_comes_once_for_each_spawn(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(KEEP, 1);
    Pawn *pawn = sandbox_put(box, 0, 1, 5);
    pawn->health = 1;
    sandbox_run(box, SECOND);
    assert_int_equal(pawn->health, 1);
    act(box, ARENA_SPAWN, SUPPLY, 1);
    sandbox_run(box, 2 * PICKUP_RESPAWN_TICKS);
    assert_int_equal(pawn->health, 1 + HEALTH_PICKUP_AMOUNT);
    sandbox_destroy(box);
}

static void test_a_match_ends_with_its_outcome_and_the_next_starts_afresh(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(KEEP, 1);
    const Match *match = &box->world->match;
    act(box, ARENA_OPEN_DOOR, DOOR, 0);
    act(box, ARENA_SPAWN, NEST, 4);
    act(box, ARENA_SPAWN, SUPPLY, 1);
    order(box, TICK_END_MATCH, 0, 0)->outcome = OUTCOME_LOST;
    order(box, TICK_END_MATCH, 0, 0)->outcome = OUTCOME_WON;
    sandbox_run(box, 1);
    assert_true(match->outcome == OUTCOME_LOST && match->intermission_ticks > 0);
    sandbox_run(box, INTERMISSION_TICKS + SECOND);
    assert_true(match->number == 2 && match->outcome == OUTCOME_NONE);
    assert_true(walls_solid(&box->world->walls, 4, DOOR_ROW));
    assert_int_equal(living(box->world), 0);
    assert_int_equal(arena_of(box->world)->pickups[0].respawn_ticks, WAIT_FOREVER);
    sandbox_destroy(box);
}

static void test_a_late_joiner_gets_what_is_left_of_a_banner(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(KEEP, 1);
    memcpy(order(box, TICK_ANNOUNCE, 0, 3 * SECOND)->text, "Wave 1", sizeof "Wave 1");
    sandbox_run(box, SECOND);
    Bytes snapshot = snapshot_save(box->world);
    Error error;
    World *joined = snapshot_load(&arena_game, box->level, snapshot, &error);
    assert_string_equal(joined->match.banner.text, "Wave 1");
    assert_int_equal(joined->match.banner.ticks, 2 * SECOND);
    world_destroy(joined);
    bytes_free(&snapshot);
    sandbox_destroy(box);
}

static void test_a_saved_match_is_restored_while_paused(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(KEEP, 0);
    World *world = box->world;
    world->match.mode = MODE_TEAMS;
    sandbox_command(box, TICK_PAUSE, 0);
    order(box, TICK_SET_CLOCK, 0, 5000);
    act(box, ARENA_SET_NEST, NEST, 5);
    act(box, ARENA_SET_PICKUP, HEALTH, 90);
    order(box, TICK_TEAM_SCORE, 0, -70)->team = TEAM_RED;
    TickCommand *join = sandbox_command(box, TICK_JOIN, 0);
    join->team = TEAM_RED;
    join->arrival.spot = (Spot){70, 50};
    order(box, TICK_SCORE, 0, 30);
    sandbox_command(box, TICK_JOIN, 1)->arrival.spot = (Spot){4 * CELL_PX, DOOR_ROW * CELL_PX};
    sandbox_run(box, 1);
    assert_int_equal(world->match.elapsed_ticks, 5000);
    assert_int_equal(nest_count(world, NEST), 5);
    assert_int_equal(arena_of(world)->pickups[1].respawn_ticks, 90);
    assert_int_equal(world->players[0].standing.score, 30);
    assert_int_equal(world->match.team_scores[TEAM_RED], -40);
    assert_true(arena_of(world)->pawns[0].body.x_subpx == PX(70) &&
                arena_of(world)->pawns[0].body.y_subpx == PX(50));
    sandbox_command(box, TICK_RESUME, 0);
    sandbox_run(box, CREATURE_THINK_TICKS);
    assert_int_equal(living(world), 5);
    assert_int_equal(row_of(&arena_of(world)->pawns[1].body),
                     5); // At the spawn, and not in the door.
    sandbox_destroy(box);
}

static void test_a_newcomer_is_safe_until_they_act_or_the_grace_is_over(void **state) {
    (void)state;
    for (int acts = 0; acts <= 1; acts++) {
        Sandbox *box = sandbox_create("######\n#S..4#\n######\n", 0);
        const Pawn *pawn = &arena_of(box->world)->pawns[0];
        box->tick_input.input_count = 1;
        sandbox_command(box, TICK_JOIN, 0);
        sandbox_run(box, acts ? 5 * SECOND : GRACE_TICKS);
        assert_int_equal(pawn->health, PAWN_HEALTH_MAX);
        as_arena_input(&box->tick_input.inputs[0])->move = (uint8_t)acts;
        sandbox_run(box, 1);
        as_arena_input(&box->tick_input.inputs[0])->move = 0;
        sandbox_run(box, SHIELD_TICKS + SECOND);
        assert_true(pawn->health < PAWN_HEALTH_MAX);
        sandbox_destroy(box);
    }
}

static void test_on_a_co_op_map_bots_fight_creatures_and_not_each_other(void **state) {
    (void)state;
    Level *level = arena_generate(&(ArenaDesc){32, 4, 3, 2, 6, 1});
    level->has_mode = true;
    level->mode = MODE_COOP;
    BotMatch *match = bot_match_create(level, &(WorldDesc){.game = &arena_game, .players_max = 4},
                                       BOT_STYLE_FIGHTER);
    bot_match_run(match, 20 * SECOND);
    int32_t kills = 0;
    for (const Player *player = match->world->players; player < match->world->players + 4;
         player++) {
        assert_int_equal(player->standing.score,
                         SCORE_CREATURE * player->standing.tallies[TALLY_KILLS]);
        kills += player->standing.tallies[TALLY_KILLS];
    }
    assert_true(kills >= 12);
    assert_int_equal(match->world->match.team_scores[TEAM_BLUE], SCORE_CREATURE * kills);
    bot_match_destroy(match);
    arena_destroy(level);
}

static void test_bots_find_their_way_through_a_door_once_it_opens(void **state) {
    (void)state;
    Level *level =
        arena_from_text("###########\n#G........#\n#########D#\n#S.......S#\n###########\n");
    BotMatch *match = bot_match_create(level, &(WorldDesc){.game = &arena_game, .players_max = 1},
                                       BOT_STYLE_FIGHTER);
    const Pawn *pawn = &arena_of(match->world)->pawns[0];
    bot_match_run(match, 10 * SECOND);
    assert_int_equal(row_of(&pawn->body), 3);
    match->tick_input.commands[0] =
        (TickCommand){.kind = TICK_GAME,
                      .action = ARENA_OPEN_DOOR,
                      .object = arena_of(match->world)->doors[0].object};
    match->tick_input.command_count = 1;
    world_step(match->world, &match->tick_input, NULL);
    bot_match_run(match, 10 * SECOND);
    assert_true(pawn->ammo[WEAPON_SCATTER] > WEAPONS[WEAPON_SCATTER].ammo_at_spawn);
    bot_match_destroy(match);
    arena_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_door_stops_pawns_only_while_it_is_shut),
        cmocka_unit_test(test_a_shut_door_stops_shots_and_creatures),
        cmocka_unit_test(test_a_door_that_shuts_on_the_muzzle_stops_the_shot),
        cmocka_unit_test(test_a_door_that_shuts_sets_each_aside_on_their_nearer_side),
        cmocka_unit_test(test_a_dormant_nest_yields_only_what_is_asked_and_kills_name_it),
        cmocka_unit_test(test_kills_are_reported_when_other_events_no_longer_fit),
        cmocka_unit_test(test_a_dormant_pickup_comes_once_for_each_spawn),
        cmocka_unit_test(test_a_match_ends_with_its_outcome_and_the_next_starts_afresh),
        cmocka_unit_test(test_a_late_joiner_gets_what_is_left_of_a_banner),
        cmocka_unit_test(test_a_saved_match_is_restored_while_paused),
        cmocka_unit_test(test_a_newcomer_is_safe_until_they_act_or_the_grace_is_over),
        cmocka_unit_test(test_on_a_co_op_map_bots_fight_creatures_and_not_each_other),
        cmocka_unit_test(test_bots_find_their_way_through_a_door_once_it_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
