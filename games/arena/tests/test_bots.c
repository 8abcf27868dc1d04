// Bots, judged by how they play.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "games/arena/rules/actors.h"
#include "games/arena/rules/state.h"
#include "games/arena/tests/levels.h"
#include "games/arena/tests/sandbox.h"
#include "shared/base/memory.h"
#include "shared/geometry/walls.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"

enum { SECOND = TICKS_PER_SECOND, MINUTE = 60 * SECOND };

// clang-format off
static const char MAZE[] = "S..#.......#....\n"
                           "##.#.#####.#.##.\n"
                           "...#.#...#...#..\n"
                           ".###.#.#.#####.#\n"
                           ".....#H#.......S\n";
// clang-format on

// Plays seat 0, and leaves the others to the test.
static int32_t turn_of(const World *world, size_t seat) {
    return angle_between(as_arena_input(&world->earlier_inputs[seat])->aim,
                         as_arena_input(&world->inputs[seat])->aim);
}

static void let_play(Sandbox *box, Bots *bots, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        box->tick_input.inputs[0] = bots_think(bots, box->world, 0);
        sandbox_run(box, 1);
    }
}

static void test_a_fighter_finds_a_player_across_a_maze_and_wins(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(MAZE, 2);
    Bots *bots = bots_create(box->world, BOT_STYLE_FIGHTER, 1);
    let_play(box, bots, 40 * SECOND);
    assert_true(box->world->players[0].standing.tallies[TALLY_KILLS] >= 1);
    assert_int_equal(box->world->players[0].standing.tallies[TALLY_DEATHS], 0);
    bots_destroy(bots);
    sandbox_destroy(box);
}

static void test_a_hurt_fighter_goes_for_health_and_holds_its_fire(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(MAZE, 1);
    Bots *bots = bots_create(box->world, BOT_STYLE_FIGHTER, 1);
    sandbox_put(box, 0, 0, 0)->health = 20;
    let_play(box, bots, 15 * SECOND);
    assert_true(arena_of(box->world)->pawns[0].health > 20);
    assert_int_equal(sandbox_count(box, EVENT_SHOT), 0);
    bots_destroy(bots);
    sandbox_destroy(box);
}

static void test_a_fighter_ignores_a_player_who_is_away(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("S.....S\n.......\n", 2);
    Bots *bots = bots_create(box->world, BOT_STYLE_FIGHTER, 1);
    sandbox_command(box, TICK_AWAY, 1);
    let_play(box, bots, 5 * SECOND);
    assert_int_equal(sandbox_count(box, EVENT_SHOT), 0);
    bots_destroy(bots);
    sandbox_destroy(box);
}

static void test_fighters_use_the_whole_game_turn_like_hands_and_never_stay_stuck(void **state) {
    (void)state;
    enum { PLAYERS = 8, STUCK_TICKS = 3 * SECOND };
    Level *level = arena_generate(&(ArenaDesc){48, 8, 12, 2, 6, 1});
    BotMatch *match = bot_match_create(
        level, &(WorldDesc){&arena_game, PLAYERS, 0, 1, MODE_FREE_FOR_ALL}, BOT_STYLE_FIGHTER);
    const World *world = match->world;
    Events *events = NEW(Events, 1);
    uint32_t counts[EVENT_SPAWN + 1] = {0}, shots[WEAPON_COUNT] = {0}, suicides = 0;
    Vec anchors[PLAYERS] = {0};
    uint32_t anchored_ticks[PLAYERS] = {0};
    bot_match_run(match, 2);
    for (int32_t tick = 0; tick < 2 * MINUTE; tick++) {
        bot_match_plan(match);
        events->count = 0;
        world_step(match->world, &match->tick_input, events);
        for (const Event *event = events->items; event < events->items + events->count; event++) {
            counts[event->kind]++;
            if (event->kind == EVENT_SHOT) shots[event->detail]++;
            suicides += event->kind == EVENT_KILL && event->actor == event->target;
        }
        for (size_t seat = 0; seat < PLAYERS; seat++) {
            assert_true(abs(turn_of(world, seat)) <= AIM_STEPS / 32);
            const Vec place = body_place(&arena_of(world)->pawns[seat].body);
            if (arena_of(world)->pawns[seat].health == 0 ||
                !vec_within(vec_sub(place, anchors[seat]), CELL_SUBPX)) {
                anchors[seat] = place;
                anchored_ticks[seat] = 0;
            }
            assert_true(++anchored_ticks[seat] < STUCK_TICKS);
        }
    }
    for (size_t seat = 0; seat < PLAYERS; seat++)
        assert_true(world->players[seat].standing.tallies[TALLY_KILLS] > 0);
    for (size_t weapon = 0; weapon < WEAPON_COUNT; weapon++)
        assert_true(shots[weapon] >= 20);
    assert_true(counts[EVENT_PICKUP] >= 20 && counts[EVENT_DASH] >= 20);
    assert_true(suicides <= counts[EVENT_KILL] / 10);
    assert_in_range(100 * counts[EVENT_HIT] / counts[EVENT_SHOT], 15, 80);
    memory_free(events);
    bot_match_destroy(match);
    arena_destroy(level);
}

static void test_load_bots_are_always_busy_and_cover_the_map(void **state) {
    (void)state;
    enum { TICKS = 15 * SECOND, ZONES = 4, ZONE_CELLS = REFERENCE_SIDE_CELLS / ZONES };
    Level *level = arena_reference(1);
    BotMatch *match = bot_match_create(
        level, &(WorldDesc){&arena_game, REFERENCE_PLAYERS, 0, 1, MODE_FREE_FOR_ALL},
        BOT_STYLE_LOAD);
    const World *world = match->world;
    uint32_t visits[ZONES * ZONES] = {0}, projectiles = 0;
    bot_match_run(match, 10 * SECOND);
    for (int32_t tick = 0; tick < TICKS; tick++) {
        bot_match_run(match, 1);
        projectiles += arena_of(world)->projectile_count;
        for (size_t seat = 0; seat < REFERENCE_PLAYERS; seat++) {
            const Player *player = &world->players[seat];
            assert_true(
                as_arena_input(&match->world->inputs[player - match->world->players])->fire &&
                as_arena_input(&match->world->inputs[player - match->world->players])->move != 0);
            assert_in_range(abs(turn_of(match->world, (size_t)(player - match->world->players))), 3,
                            17);
            const Cell cell = cell_at(body_place(&arena_of(world)->pawns[seat].body));
            visits[cell.y / ZONE_CELLS * ZONES + cell.x / ZONE_CELLS]++;
        }
    }
    for (size_t zone = 0; zone < COUNT_OF(visits); zone++)
        assert_in_range(visits[zone], 1, TICKS * REFERENCE_PLAYERS / 4);
    assert_in_range(projectiles / TICKS, REFERENCE_PROJECTILES * 9 / 10,
                    REFERENCE_PROJECTILES * 12 / 10);
    bot_match_destroy(match);
    arena_destroy(level);
}

// A client's bot sees rollbacks and snapshots, and is asked before it has a pawn.
static void test_bots_leave_the_world_alone_and_bear_its_jumps(void **state) {
    (void)state;
    enum { PLAYERS = 4 };
    Level *level = arena_generate(&(ArenaDesc){20, 2, 3, 1, 4, 1});
    BotMatch *match = bot_match_create(
        level, &(WorldDesc){&arena_game, PLAYERS, 0, 1, MODE_FREE_FOR_ALL}, BOT_STYLE_FIGHTER);
    World *empty = world_clone(match->world);
    bot_match_run(match, SECOND);
    World *past = world_clone(match->world);
    for (BotStyle style = BOT_STYLE_FIGHTER; style <= BOT_STYLE_LOAD; style++) {
        Bots *bots = bots_create(match->world, style, 2);
        for (uint16_t i = 0; i < 2000; i++) {
            const World *worlds[] = {empty, past, match->world}, *world = worlds[i / 50 % 3];
            const uint64_t hash = world_hash(world);
            const ArenaInput input =
                *as_arena_input((Input[]){bots_think(bots, world, i % PLAYERS)});
            assert_true(input.aim < AIM_STEPS && input.move <= MOVE_DIRECTIONS &&
                        input.weapon < WEAPON_COUNT);
            assert_int_equal(world_hash(world), hash);
            bot_match_run(match, 1);
        }
        bots_destroy(bots);
    }
    world_destroy(empty);
    world_destroy(past);
    bot_match_destroy(match);
    arena_destroy(level);
}

static void an_easier_bot_loses_to_a_harder_one(void **state) {
    (void)state;
    Level *level = arena_generate(&(ArenaDesc){24, 8, 3, 0, 0, 1});
    BotMatch *match = bot_match_create(
        level, &(WorldDesc){.game = &arena_game, .players_max = 2 * BOT_SKILL_COUNT, .seed = 1},
        BOT_STYLE_FIGHTER);
    World *world = match->world;
    for (uint32_t tick = 0; tick < 300 * TICKS_PER_SECOND; tick++) {
        bot_match_plan(match);
        Input *inputs = match->tick_input.inputs;
        for (uint16_t seat = 0; seat < world->seat_count; seat++)
            inputs[seat] = bots_handicap(world, seat, seat % BOT_SKILL_COUNT, inputs[seat]);
        world_step(world, &match->tick_input, NULL);
    }
    int kills[BOT_SKILL_COUNT] = {0};
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        kills[seat % BOT_SKILL_COUNT] += world->players[seat].standing.tallies[TALLY_KILLS];
    assert_in_range(kills[BOT_SKILL_EASY], 1, kills[BOT_SKILL_HARD] / 2);
    assert_in_range(kills[BOT_SKILL_MEDIUM], kills[BOT_SKILL_EASY] + 1, kills[BOT_SKILL_HARD] - 1);
    bot_match_destroy(match);
    arena_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_easier_bot_loses_to_a_harder_one),
        cmocka_unit_test(test_a_fighter_finds_a_player_across_a_maze_and_wins),
        cmocka_unit_test(test_a_hurt_fighter_goes_for_health_and_holds_its_fire),
        cmocka_unit_test(test_a_fighter_ignores_a_player_who_is_away),
        cmocka_unit_test(test_fighters_use_the_whole_game_turn_like_hands_and_never_stay_stuck),
        cmocka_unit_test(test_load_bots_are_always_busy_and_cover_the_map),
        cmocka_unit_test(test_bots_leave_the_world_alone_and_bear_its_jumps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
