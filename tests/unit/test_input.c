// All that follows from an input's schema, on made-up inputs, and what game_check() refuses.
#include "protocol/input_codec.h"
#include "protocol/tick_codec.h"
#include "tests/game/state.h"
#include "tests/support/bot_match.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

// Every kind of field, with signed and two-byte ones among them.
typedef struct {
    int16_t throttle;
    uint16_t heading, turret, gear;
    int8_t steer;
    bool horn, jump;
} Controls;

static const Field CONTROLS[] = {
    INPUT_HELD(Controls, throttle, INT16_MIN, INT16_MAX),
    INPUT_ANGLE(Controls, heading),
    INPUT_ANGLE(Controls, turret),
    INPUT_CHOICE(Controls, gear, 300),
    INPUT_HELD(Controls, steer, -1, 1),
    INPUT_BUTTON(Controls, horn),
    INPUT_TAP(Controls, jump),
    FIELD_END,
};

static Input input_of(Controls controls) {
    Input input = {0};
    memcpy(&input, &controls, offsetof(Controls, jump) + 1); // Without the padding at its end.
    return input;
}

#define assert_input(input, ...)                                                                   \
    assert_memory_equal((Input[]){input}, (Input[]){input_of((Controls){__VA_ARGS__})},            \
                        sizeof(Input))

static void each_kind_is_released_and_guessed_in_its_own_way(void **state) {
    (void)state;
    const Input all = input_of((Controls){-500, 10, 20, 300, -1, true, true});
    assert_int_equal(input_get(&all, &CONTROLS[0]), -500);
    assert_int_equal(input_get(&all, &CONTROLS[4]), -1);
    assert_input(input_neutral(CONTROLS, all), 0, 10, 20, 300, 0, false, false);
    assert_input(input_guess(CONTROLS, all), -500, 10, 20, 300, -1, true, false);
    assert_input(input_without_presses(CONTROLS, all), -500, 10, 20, 300, -1, false, false);
}

static void clamping_wraps_angles_and_clears_what_the_schema_leaves_out(void **state) {
    (void)state;
    Input wild = input_of((Controls){INT16_MIN, AIM_STEPS + 3, UINT16_MAX, 301, -100, true, false});
    wild.bytes[offsetof(Controls, jump)] = 7;
    wild.bytes[INPUT_SIZE_MAX - 1] = 1;
    assert_input(input_clamped(CONTROLS, wild), INT16_MIN, 3, AIM_STEPS - 1, 300, -1, true, true);
}

static void presses_are_taken_one_a_tick(void **state) {
    (void)state;
    Input presses = {0};
    presses.bytes[offsetof(Controls, horn)] = 1;
    presses.bytes[offsetof(Controls, jump)] = 2;
    const Input held = input_of((Controls){.steer = -1});
    assert_input(input_take_presses(CONTROLS, held, &presses), .steer = -1, .horn = 1, .jump = 1);
    assert_input(input_take_presses(CONTROLS, held, &presses), .steer = -1, .jump = 1);
    assert_input(input_take_presses(CONTROLS, held, &presses), .steer = -1);
}

// Each field stays, or becomes the least, the greatest or any value in its range.
static Input changed_input(Input input, Random *random) {
    const Input any = random_input(CONTROLS, random);
    for (const Field *field = CONTROLS; field->name; field++) {
        const int64_t values[] = {field->range.min, field->range.max, input_get(&any, field)};
        const uint32_t choice = random_below(random, 12);
        if (choice < COUNT_OF(values)) input_set(&input, field, (int32_t)values[choice]);
    }
    return input;
}

static void every_kind_comes_back_from_a_tick_input(void **state) {
    (void)state;
    Random random = {1};
    Input last = {0}, before_last = {0};
    for (int round = 0; round < 5000; round++) {
        Input sent = changed_input(last, &random), read;
        uint8_t bytes[64];
        Wire out = wire_writer(bytes, sizeof bytes);
        wire_input_changes(&out, CONTROLS, &sent, &last, &before_last, 1);
        Wire in = wire_reader(bytes, wire_size(&out));
        wire_input_changes(&in, CONTROLS, &read, &last, &before_last, 1);
        assert_true(wire_done(&in));
        assert_memory_equal(&read, &sent, sizeof read);
        assert_int_equal(out.position_bits == 1, input_equal(CONTROLS, &sent, &last));
        before_last = last;
        last = sent;
    }
}

static void every_kind_comes_back_from_a_clients_samples(void **state) {
    (void)state;
    Random random = {2};
    InputSample newer = {0};
    for (int round = 0; round < 5000; round++) {
        InputSample sent = newer, read;
        sent.held = input_guess(CONTROLS, changed_input(newer.held, &random));
        sent.press_counts.bytes[round % 2 ? offsetof(Controls, horn) : offsetof(Controls, jump)] =
            (uint8_t)random_below(&random, PRESS_COUNT_SPAN);
        const InputSample *base = round % 8 == 0 ? NULL : &newer;
        uint8_t bytes[64];
        Wire out = wire_writer(bytes, sizeof bytes);
        wire_input_sample(&out, CONTROLS, &sent, base);
        Wire in = wire_reader(bytes, wire_size(&out));
        wire_input_sample(&in, CONTROLS, &read, base);
        assert_true(wire_done(&in));
        assert_memory_equal(&read, &sent, sizeof read);
        newer = sent;
    }
}

static TickInput *with_the_largest_commands(TickInput *tick_input, TickCommandKind kind) {
    tick_input->swap = (Swap){SWAP_COMMIT, INT32_MAX, {{0}}, UINT32_MAX, 255, MODE_COOP};
    tick_input->command_count = TICK_COMMANDS_MAX;
    for (TickCommand *command = tick_input->commands;
         command < tick_input->commands + TICK_COMMANDS_MAX; command++) {
        *command = (TickCommand){.kind = kind, .arrival.standing = {1, 1, {1, 1, 1, 1}}};
        memset(&command->arrival.inventory, UINT8_MAX, sizeof(Inventory));
        memset(command->name, 'x', NAME_SIZE - 1);
        memset(command->text, 'x', BANNER_SIZE - 1);
    }
    return tick_input;
}

// An angle has the longest code of any field, and half a turn is the longest code of an angle.
static void the_largest_tick_input_of_any_game_fits(void **state) {
    (void)state;
    enum { ANGLES = INPUT_SIZE_MAX / 2 };
    Field schema[ANGLES + 1] = {{0}};
    TickInput *tick_input = NEW(TickInput, 1);
    tick_input->input_count = PLAYERS_MAX;
    for (size_t i = 0; i < ANGLES; i++) {
        schema[i] = CONTROLS[1];
        schema[i].offset = 2 * i;
        for (size_t seat = 0; seat < PLAYERS_MAX; seat++)
            input_set(&tick_input->inputs[seat], &schema[i], HALF_TURN);
    }
    Game game = test_game;
    game.input = schema;
    assert_true(game_check(&game, &(Error){""}));

    Input *zeros = NEW(Input, PLAYERS_MAX);
    const World world = {
        .game = &game, .players_max = PLAYERS_MAX, .inputs = zeros, .earlier_inputs = zeros};
    const TickCommandKind kinds[] = {TICK_JOIN, TICK_ANNOUNCE};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        static uint8_t bytes[TICK_INPUT_SIZE_MAX];
        Wire out = wire_writer(bytes, sizeof bytes);
        assert_true(tick_input_wire(&out, &world, with_the_largest_commands(tick_input, kinds[i]),
                                    &(uint32_t){0}));
        assert_in_range(wire_size(&out), PLAYERS_MAX * INPUT_SIZE_MAX, TICK_INPUT_SIZE_MAX);
    }
    memory_free(zeros);
    memory_free(tick_input);
}

static void assert_refused(const Game *game, const char *reason) {
    Error error;
    assert_false(game_check(game, &error));
    assert_text_contains(error.text, reason);
}

static void a_game_that_lacks_a_required_member_is_refused_by_name(void **state) {
    (void)state;
#define ASSERT_REQUIRED(member)                                                                    \
    do {                                                                                           \
        Game game = test_game;                                                                     \
        game.member = 0;                                                                           \
        assert_refused(&game, "the game test has no ." #member);                                   \
    } while (0)
    ASSERT_REQUIRED(maps);
    ASSERT_REQUIRED(input);
    ASSERT_REQUIRED(state);
    ASSERT_REQUIRED(state_size);
    ASSERT_REQUIRED(start);
    ASSERT_REQUIRED(step);
    ASSERT_REQUIRED(on_player);
    ASSERT_REQUIRED(player_body);
}

typedef struct {
    int32_t wide;
    uint8_t pair[2], small;
    uint16_t word;
    uint8_t filler[INPUT_SIZE_MAX], far;
} BadInput;

static void an_input_that_the_codec_cannot_carry_is_refused_by_name(void **state) {
    (void)state;
    const struct {
        Field field;
        const char *reason;
    } cases[] = {
        {INPUT_HELD(BadInput, wide, 0, 1), "wide must be an integer of one or two bytes"},
        {FIELD_ARRAY(BadInput, pair, 0, 1), "pair must be an integer of one or two bytes"},
        {FIELD_DERIVED(BadInput, filler), "filler must be an integer of one or two bytes"},
        {INPUT_HELD(BadInput, far, 0, 1), "far lies past the 16 bytes"},
        {INPUT_HELD(BadInput, small, 1, 2), "small must have 0 in its range"},
        {INPUT_HELD(BadInput, small, -1, 1), "small has a range that its type cannot hold"},
        {INPUT_CHOICE(BadInput, small, 256), "small has a range that its type cannot hold"},
        {INPUT_ANGLE(BadInput, small), "small must be a uint16_t"},
        {INPUT_TAP(BadInput, word), "word must be a bool"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Game game = test_game;
        game.input = (const Field[]){cases[i].field, {.name = NULL}};
        assert_refused(&game, cases[i].reason);
    }
}

static void a_range_that_a_member_of_the_state_cannot_hold_is_refused(void **state) {
    (void)state;
    typedef struct {
        uint8_t byte;
        int16_t word;
    } Row;
    const struct {
        Field field;
        bool fits;
    } cases[] = {
        {FIELD_INT(Row, byte, 0, 255), true},
        {FIELD_INT(Row, byte, 0, 256), false},
        {FIELD_INT(Row, byte, -1, 1), false},
        {FIELD_ANY(Row, byte), true},
        {FIELD_INT(Row, word, INT16_MIN, INT16_MAX), true},
        {FIELD_INT(Row, word, 0, INT16_MAX + 1), false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Field direct[] = {cases[i].field, FIELD_END};
        const Field in_rows[] = {{"rows", TYPE_ROWS, .row_fields = direct}, FIELD_END};
        for (int nested = 0; nested < 2; nested++) {
            Game game = test_game;
            game.input = (const Field[]){FIELD_END};
            game.state = nested ? in_rows : direct;
            if (cases[i].fits)
                assert_true(game_check(&game, &(Error){""}));
            else
                assert_refused(&game, "has a range that its type cannot hold");
        }
    }
}

static void rows_within_rows_and_too_many_events_are_refused(void **state) {
    (void)state;
    const Field inner[] = {{.name = "inner", .type = TYPE_ROWS}, {.name = NULL}};
    Game game = test_game;
    game.state = (const Field[]){{"outer", TYPE_ROWS, .row_fields = inner}, {.name = NULL}};
    assert_refused(&game, "outer has rows of its own (inner)");

    EventType events[EVENT_KINDS_MAX + 2] = {{0}};
    for (size_t i = 0; i < EVENT_KINDS_MAX; i++)
        events[i].name = "event";
    game = test_game;
    game.events = events;
    assert_true(game_check(&game, &(Error){""}));
    events[EVENT_KINDS_MAX].name = "extra";
    assert_refused(&game, "over 32 kinds of event");
}

static void a_game_is_found_by_name_and_a_wrong_name_lists_the_right_ones(void **state) {
    (void)state;
    Error error;
    assert_ptr_equal(game_find("TEST", &error), &test_game);
    assert_null(game_find("chess", &error));
    assert_text_contains(error.text, "no game 'chess'");
    assert_text_contains(error.text, "test)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_is_released_and_guessed_in_its_own_way),
        cmocka_unit_test(clamping_wraps_angles_and_clears_what_the_schema_leaves_out),
        cmocka_unit_test(presses_are_taken_one_a_tick),
        cmocka_unit_test(every_kind_comes_back_from_a_tick_input),
        cmocka_unit_test(every_kind_comes_back_from_a_clients_samples),
        cmocka_unit_test(the_largest_tick_input_of_any_game_fits),
        cmocka_unit_test(a_game_that_lacks_a_required_member_is_refused_by_name),
        cmocka_unit_test(an_input_that_the_codec_cannot_carry_is_refused_by_name),
        cmocka_unit_test(a_range_that_a_member_of_the_state_cannot_hold_is_refused),
        cmocka_unit_test(rows_within_rows_and_too_many_events_are_refused),
        cmocka_unit_test(a_game_is_found_by_name_and_a_wrong_name_lists_the_right_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
