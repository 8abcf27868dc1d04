// What the arena's step promises the network code, and arenas of every size.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "games/arena/rules/actors.h"
#include "games/arena/rules/state.h"
#include "games/arena/tests/levels.h"
#include "games/arena/tests/sandbox.h"
#include "shared/base/memory.h"
#include "shared/geometry/walls.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"

static const char ROOM[] = "S.H..3..\n..#G#...\n.R.....S\n";

static void test_a_join_seats_a_player_and_spawns_a_pawn(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(ROOM, 0);
    *sandbox_command(box, TICK_JOIN, 2) = (TickCommand){.kind = TICK_JOIN,
                                                        .seat = 2,
                                                        .serial = 7,
                                                        .bot = true,
                                                        .arrival.standing = {-40, 0, {3, 4}},
                                                        .name = "Ada\0junk"};
    sandbox_run(box, 1);
    const Player *player = &box->world->players[2];
    assert_int_equal(box->world->seat_count, 3);
    assert_true(player->present && player->bot);
    assert_int_equal(player->serial, 7);
    assert_int_equal(player->standing.score, -40);
    assert_memory_equal(player->name, (char[NAME_SIZE]){"Ada"}, NAME_SIZE);
    assert_int_equal(arena_of(box->world)->pawns[2].health, PAWN_HEALTH_MAX);
    assert_int_equal(sandbox_count(box, EVENT_SPAWN), 1);
    sandbox_destroy(box);
}

static void test_one_seat_may_see_many_arrivals_in_a_frame(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(ROOM, 1);
    for (int i = 0; i < TICK_COMMANDS_MAX / 2; i++) {
        sandbox_command(box, TICK_LEAVE, 0);
        sandbox_command(box, TICK_JOIN, 0)->arrival.inventory =
            kit_to_inventory((Kit){200, WEAPON_ROCKET, {0, 3, 200}});
    }
    sandbox_run(box, 1);
    const Kit kit = kit_from_inventory(world_inventory(box->world, 0));
    assert_int_equal(kit.health, PAWN_HEALTH_MAX);
    assert_int_equal(kit.ammo[WEAPON_SCATTER], 3);
    assert_in_range(kit.ammo[WEAPON_ROCKET], 3, 50);
    sandbox_destroy(box);
}

static void test_a_pause_freezes_all_but_the_tick(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(ROOM, 2);
    box->tick_input.inputs[0] = arena_to_input((ArenaInput){.move = 1, .fire = true});
    sandbox_run(box, 10);
    sandbox_command(box, TICK_PAUSE, NO_SEAT);
    sandbox_run(box, HISTORY_TICKS); // The players' histories fill with where they stand.
    World *frozen = world_clone(box->world);
    sandbox_run(box, 100);
    frozen->tick += 100;
    assert_int_equal(world_hash(box->world), world_hash(frozen));
    sandbox_command(box, TICK_RESUME, NO_SEAT);
    sandbox_run(box, 1);
    assert_int_equal(box->world->match.elapsed_ticks, frozen->match.elapsed_ticks + 1);
    world_destroy(frozen);
    sandbox_destroy(box);
}

static void test_a_copy_forgets_seats_that_only_it_had_used(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(ROOM, 1);
    World *copy = world_clone(box->world);
    TickInput guess = {.command_count = 1, .commands = {{.kind = TICK_JOIN, .seat = 2}}};
    for (int32_t i = 0; i < SCENT_PERIOD_TICKS; i++)
        world_step(copy, &guess, NULL);
    world_copy(copy, box->world);
    sandbox_command(box, TICK_JOIN, 3);
    world_step(copy, &box->tick_input, NULL);
    sandbox_run(box, 1);
    assert_int_equal(world_hash(copy), world_hash(box->world));
    world_destroy(copy);
    sandbox_destroy(box);
}

// As a client does: copy, run ahead on guesses, and copy again.
static void test_a_copy_that_has_run_ahead_steps_like_its_original(void **state) {
    (void)state;
    Level *level = arena_generate(&(ArenaDesc){64, 8, 6, 4, 8, 1});
    arena_add_set_pieces(level);
    BotMatch *match = bot_match_create(
        level, &(WorldDesc){&arena_game, 8, 300, 1, MODE_FREE_FOR_ALL}, BOT_STYLE_LOAD);
    World *copy = world_clone(match->world);
    Events *events = NEW(Events, 1); // Never emptied, so it overflows too.
    Random random = {1};
    for (int32_t tick = 0; tick < 1000; tick++) {
        bot_match_plan(match);
        bot_match_disturb(match, &random);
        world_copy(copy, match->world);
        world_step(copy, &match->tick_input, events);
        world_step(match->world, &match->tick_input, NULL);
        assert_int_equal(world_hash(copy), world_hash(match->world));
        for (int32_t ahead = 0; ahead < 5; ahead++)
            world_step(copy, &match->tick_input, events);
    }
    assert_in_range(events->count, EVENTS_MAX, COUNT_OF(events->items));
    memory_free(events);
    world_destroy(copy);
    bot_match_destroy(match);
    arena_destroy(level);
}

static void check_bodies(const World *world, const World *before) {
    const Actor end = (Actor)(FIRST_CREATURE + arena_of(world)->creature_count);
    for (Actor actor = 0; actor < end; actor++) {
        if (actor_is_pawn(actor) && actor >= before->seat_count) continue;
        if (!actor_in_play(world, actor) || !actor_in_play(before, actor)) continue;
        const Body *body = actor_body(world, actor);
        const Cell cell = cell_at(body_place(body));
        assert_false(level_solid(world->level, cell.x, cell.y));
        const Vec moved = vec_sub(body_place(body), body_place(actor_body(before, actor)));
        assert_true(vec_is_zero(vec_sub(moved, body_velocity(body))));
    }
}

static void play_checked(const ArenaDesc *arena, uint16_t players, uint32_t ticks) {
    Level *level = arena_generate(arena);
    BotMatch *match = bot_match_create(
        level, &(WorldDesc){&arena_game, players, 0, 1, MODE_FREE_FOR_ALL}, BOT_STYLE_LOAD);
    World *before = world_clone(match->world);
    for (uint32_t tick = 0; tick < ticks; tick++) {
        world_copy(before, match->world);
        bot_match_run(match, 1);
        check_bodies(match->world, before);
    }
    assert_int_equal(match->world->seat_count, players);
    world_destroy(before);
    bot_match_destroy(match);
    arena_destroy(level);
}

static void test_bodies_stay_in_the_open_and_move_by_their_velocity_at_every_size(void **state) {
    (void)state;
    play_checked(&(ArenaDesc){3, 1, 1, 1, 1, 1}, 1, 600);
    play_checked(&(ArenaDesc){48, 8, 9, 4, 16, 1}, 16, 900);
    play_checked(&(ArenaDesc){10, 2, 3, 1, NEST_CREATURES_MAX, 1}, PLAYERS_MAX, 200);
    play_checked(&(ArenaDesc){LEVEL_SIDE_MAX_CELLS, 2, 0, 40, NEST_CREATURES_MAX, 1}, 2, 20);
}

// The slow way: against every body, with no index. Bodies move after shots, so each counts where it
// was before the step.
static void check_that_no_shot_has_passed_through_anything(const World *before,
                                                           const World *after) {
    for (const Projectile *shot = arena_of(after)->projectiles;
         shot < arena_of(after)->projectiles + arena_of(after)->projectile_count; shot++) {
        const Vec from = body_last_place(&shot->body), to = body_place(&shot->body);
        assert_false(walls_between(&after->walls, from, to));
        for (uint16_t i = 0; i < after->seat_count + arena_of(after)->creature_count; i++) {
            const Actor actor =
                i < after->seat_count ? i : (Actor)(FIRST_CREATURE + i - after->seat_count);
            if (actor == shot->owner || actor_is_ally(after, actor, shot->owner) ||
                !actor_in_play(before, actor) || !actor_in_play(after, actor))
                continue;
            const Vec place = body_place(actor_body(before, actor));
            assert_false(
                vec_within(vec_sub(place, to), actor_radius(actor) + PROJECTILE_RADIUS - PX(1)));
        }
    }
}

static void test_no_shot_passes_through_a_wall_or_a_foe_in_any_mode(void **state) {
    (void)state;
    Level *level = arena_generate(&(ArenaDesc){40, 8, 9, 6, 12, 1});
    arena_add_set_pieces(level);
    for (GameMode mode = 0; mode < MODE_COUNT; mode++) {
        BotMatch *match =
            bot_match_create(level, &(WorldDesc){&arena_game, 24, 0, 1, mode}, BOT_STYLE_LOAD);
        World *before = world_clone(match->world);
        for (int tick = 0; tick < 400; tick++) {
            world_copy(before, match->world);
            bot_match_run(match, 1);
            check_that_no_shot_has_passed_through_anything(before, match->world);
        }
        assert_true(arena_of(match->world)->projectile_count > 50);
        world_destroy(before);
        bot_match_destroy(match);
    }
    arena_destroy(level);
}

// No bots, whose tuning may change without changing the rules. If you meant to change the rules,
// pin the new hash; if not, you have broken agreement between builds.
static void test_a_scripted_match_ends_with_a_pinned_hash(void **state) {
    (void)state;
    enum { PLAYERS = 8 };
    Level *level = arena_generate(&(ArenaDesc){24, 4, 9, 2, 6, 1});
    World *world =
        world_create(level, &(WorldDesc){&arena_game, PLAYERS, 1200, 1, MODE_FREE_FOR_ALL});
    TickInput tick_input = {.input_count = PLAYERS};
    Random script = {2};
    for (uint16_t tick = 0; tick < 2800; tick++) {
        tick_input.command_count = tick < PLAYERS;
        tick_input.commands[0] = (TickCommand){.kind = TICK_JOIN, .seat = tick, .name = "Pin"};
        ArenaInput *input = as_arena_input(&tick_input.inputs[tick / 2 % PLAYERS]);
        input->aim = (uint16_t)random_below(&script, AIM_STEPS);
        input->move = (uint8_t)random_below(&script, MOVE_DIRECTIONS + 1);
        input->weapon = (uint8_t)random_below(&script, WEAPON_COUNT);
        input->fire = random_below(&script, 4) != 0;
        input->dash = random_below(&script, 8) == 0;
        input->view_lag_ticks = (uint8_t)random_below(&script, VIEW_LAG_MAX_TICKS + 1);
        input->silent = random_below(&script, 8) == 0;
        world_step(world, &tick_input, NULL);
    }
    assert_int_equal(world->match.number, 2);
    assert_int_equal(world_hash(world), UINT64_C(0x13c38ccd511a7958));
    world_destroy(world);
    arena_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_join_seats_a_player_and_spawns_a_pawn),
        cmocka_unit_test(test_one_seat_may_see_many_arrivals_in_a_frame),
        cmocka_unit_test(test_a_pause_freezes_all_but_the_tick),
        cmocka_unit_test(test_a_copy_forgets_seats_that_only_it_had_used),
        cmocka_unit_test(test_a_copy_that_has_run_ahead_steps_like_its_original),
        cmocka_unit_test(test_bodies_stay_in_the_open_and_move_by_their_velocity_at_every_size),
        cmocka_unit_test(test_no_shot_passes_through_a_wall_or_a_foe_in_any_mode),
        cmocka_unit_test(test_a_scripted_match_ends_with_a_pinned_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
