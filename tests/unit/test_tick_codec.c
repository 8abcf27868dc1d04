#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "protocol/tick_codec.h"
#include "shared/base/memory.h"
#include "shared/sim/step.h"
#include "tests/game/state.h"
#include "tests/support/bot_match.h"
#include "tests/support/levels.h"

enum { CHECK = 0x12345678 };

// Coding reads only these fields of a world.
static World bare_world(uint16_t players_max, uint32_t tick) {
    Input *inputs = NEW(Input, 2 * (size_t)players_max);
    return (World){.game = &test_game,
                   .tick = tick,
                   .players_max = players_max,
                   .inputs = inputs,
                   .earlier_inputs = inputs + players_max};
}

static void set_aim(World *world, unsigned seat, unsigned aim, unsigned turn) {
    as_test_input(&world->inputs[seat])->aim = (uint16_t)aim;
    as_test_input(&world->earlier_inputs[seat])->aim = (aim - turn) % AIM_STEPS;
}

static void assert_commands_equal(const TickCommand *a, const TickCommand *b) {
    assert_true(a->kind == b->kind && a->seat == b->seat);
    if (a->kind == TICK_JOIN || a->kind == TICK_RENAME) assert_string_equal(a->name, b->name);
    assert_true((a->kind != TICK_GAME || (a->action == b->action && a->object == b->object)) &&
                a->amount == b->amount && a->outcome == b->outcome);
    if (a->kind == TICK_ANNOUNCE) assert_string_equal(a->text, b->text);
    if (a->kind == TICK_TEAM_SCORE) assert_int_equal(a->team, b->team);
    if (a->kind != TICK_JOIN) return;
    assert_memory_equal(&a->arrival, &b->arrival, sizeof a->arrival);
    assert_true(a->serial == b->serial && a->bot == b->bot);
}

// Returns the tick input's size in bits.
static size_t round_trip(const World *world, const TickInput *tick_input) {
    uint8_t bytes[TICK_INPUT_SIZE_MAX];
    TickInput sent = *tick_input, read = {0};
    uint32_t check = CHECK;
    Wire out = wire_writer(bytes, sizeof bytes);
    assert_true(tick_input_wire(&out, world, &sent, &check));
    Wire in = wire_reader(bytes, wire_size(&out));
    check = 0;
    assert_true(tick_input_wire(&in, world, &read, &check));
    assert_int_equal(check, tick_is_checked(world->tick) ? CHECK : 0);
    assert_int_equal(read.command_count, tick_input->command_count);
    for (size_t i = 0; i < read.command_count; i++)
        assert_commands_equal(&read.commands[i], &tick_input->commands[i]);
    assert_int_equal(read.input_count, tick_input->input_count);
    assert_memory_equal(read.inputs, tick_input->inputs, read.input_count * sizeof(Input));

    Wire cut = wire_reader(bytes, wire_size(&out) - 1);
    assert_false(tick_input_wire(&cut, world, &read, &check));
    return out.position_bits;
}

static void test_the_tick_inputs_of_a_match_come_back(void **state) {
    (void)state;
    Level *level = level_of_square(32, 8);
    BotMatch *match = bot_match_create(level, &(WorldDesc){.game = &test_game, .players_max = 8},
                                       BOT_STYLE_FIGHTER);
    Random random = {1};
    for (int tick = 0; tick < 1200; tick++) {
        bot_match_plan(match);
        bot_match_disturb(match, &random);
        round_trip(match->world, &match->tick_input);
        world_step(match->world, &match->tick_input, NULL);
    }
    bot_match_destroy(match);
    level_free(level);
}

static void test_every_aim_comes_back_whatever_was_expected(void **state) {
    (void)state;
    World world = bare_world(AIM_STEPS, 1);
    TickInput tick_input = {.input_count = AIM_STEPS};
    for (unsigned last = 0; last < AIM_STEPS; last += 31) {
        for (unsigned seat = 0; seat < AIM_STEPS; seat++) {
            set_aim(&world, seat, last, last * 7);
            as_test_input(&tick_input.inputs[seat])->aim = (uint16_t)seat;
        }
        round_trip(&world, &tick_input);
    }
    memory_free(world.inputs);
}

static void test_an_idle_seat_costs_one_bit_and_a_steady_turn_three(void **state) {
    (void)state;
    World world = bare_world(2, 1);
    const size_t empty_bits = round_trip(&world, &(TickInput){0});
    set_aim(&world, 1, AIM_STEPS - 1, 5);
    assert_int_equal(round_trip(&world, &(TickInput){.input_count = 1}), empty_bits + 1);
    assert_int_equal(
        round_trip(&world, &(TickInput){.input_count = 2,
                                        .inputs[1] = test_to_input((TestInput){.aim = 4})}),
        empty_bits + 1 + 3);
    memory_free(world.inputs);
}

static void test_the_largest_tick_input_fits(void **state) {
    (void)state;
    World world = bare_world(PLAYERS_MAX, CHECK_INTERVAL_TICKS);
    TickInput tick_input = {.command_count = TICK_COMMANDS_MAX, .input_count = PLAYERS_MAX};
    for (unsigned i = 0; i < TICK_COMMANDS_MAX; i++) {
        tick_input.commands[i] =
            (TickCommand){.kind = TICK_JOIN,
                          .seat = (uint16_t)i,
                          .serial = UINT16_MAX,
                          .bot = true,
                          .arrival = {.spot = {1, UINT16_MAX},
                                      .team = TEAM_RED,
                                      .standing = {.score = -SCORE_MAX, .tallies = {1, UINT16_MAX}},
                                      .inventory.bytes[INVENTORY_SIZE - 1] = 1}};
        memset(tick_input.commands[i].name, 'x', NAME_SIZE - 1);
    }
    // Half a turn from what was expected has the longest code.
    for (size_t seat = 0; seat < PLAYERS_MAX; seat++)
        tick_input.inputs[seat] = test_to_input(
            (TestInput){AIM_STEPS / 2, MOVE_DIRECTIONS, COLOUR_COUNT - 1, true, true});
    assert_in_range(round_trip(&world, &tick_input) / 8, 4 * PLAYERS_MAX, TICK_INPUT_SIZE_MAX);
    for (unsigned i = 0; i < TICK_COMMANDS_MAX; i++) {
        tick_input.commands[i] = (TickCommand){.kind = TICK_ANNOUNCE, .object = UINT16_MAX};
        memset(tick_input.commands[i].text, 'x', BANNER_SIZE - 1);
    }
    assert_in_range(round_trip(&world, &tick_input) / 8, 4 * PLAYERS_MAX, TICK_INPUT_SIZE_MAX);
    memory_free(world.inputs);
}

static void test_noise_yields_nothing_out_of_range(void **state) {
    (void)state;
    World world = bare_world(5, 1);
    Random random = {1};
    TickInput tick_input = {0};
    unsigned accepted = 0;
    for (int round = 0; round < 20000; round++) {
        const uint32_t noise[] = {random_next(&random), random_next(&random)};
        Wire wire = wire_reader((const uint8_t *)noise, 1 + random_below(&random, sizeof noise));
        uint32_t check = 0;
        if (!tick_input_wire(&wire, &world, &tick_input, &check)) continue;
        round_trip(&world, &tick_input);
        accepted++;
    }
    assert_true(accepted > 100);
    memory_free(world.inputs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_tick_inputs_of_a_match_come_back),
        cmocka_unit_test(test_every_aim_comes_back_whatever_was_expected),
        cmocka_unit_test(test_an_idle_seat_costs_one_bit_and_a_steady_turn_three),
        cmocka_unit_test(test_the_largest_tick_input_fits),
        cmocka_unit_test(test_noise_yields_nothing_out_of_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
