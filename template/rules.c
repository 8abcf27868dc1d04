// The rules: whoever reaches the coin first scores, and the coin moves. The server and every client
// run this file on the same inputs, so it uses only integers, and keeps nothing outside the State.
#include "template/state.h"

#include "shared/settings/keys.h"
#include "shared/sim/match.h"

enum { RUN_SPEED = PX(4), DASH_SPEED = PX(12), GRIP_PERCENT = 20 };

static const Field INPUT_FIELDS[] = {
    INPUT_HELD(RunnerInput, move, 0, MOVE_DIRECTIONS),
    INPUT_TAP(RunnerInput, dash),
    FIELD_END,
};

static const Field RUNNER_FIELDS[] = {
    FIELD_BODY(Runner, body),
    FIELD_INT(Runner, rest_ticks, 0, DASH_REST_TICKS),
    FIELD_END,
};

static const Field STATE_FIELDS[] = {
    FIELD_PER_SEAT(State, runners, RUNNER_FIELDS),
    FIELD_BODY(State, coin),
    FIELD_END,
};

static void spawn(World *world, uint16_t seat) {
    const Vec place = level_spawn(world->level, seat);
    state_of(world)->runners[seat] = (Runner){.body = body_at(place, (Vec){0, 0})};
}

// The coin appears anywhere within a few cells of a spawn, short of any wall.
static void move_coin(World *world) {
    const Vec near = level_spawn(world->level, random_next(&world->random));
    const Vec offset = vec_from_angle(random_between(&world->random, 0, AIM_STEPS - 1), PX(96));
    const Vec place = walls_slide(&world->walls, near, offset, PX(RUNNER_RADIUS_PX));
    state_of(world)->coin = body_at(place, (Vec){0, 0});
}

static void start(World *world, Events *events) {
    (void)events;
    move_coin(world);
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        spawn(world, seat);
}

static void on_player(World *world, uint16_t seat, PlayerChange change) {
    if (change == PLAYER_JOINED) spawn(world, seat);
}

static void emit(const World *world, Events *events, uint8_t kind, uint16_t seat) {
    const Vec place = body_place(&state_of(world)->runners[seat].body);
    world_emit(world, events, (Event){kind, place, .actor = seat, .target = NO_SEAT});
}

static void run(World *world, uint16_t seat, Events *events) {
    Runner *runner = &state_of(world)->runners[seat];
    const RunnerInput *input = world_input(world, seat);
    const uint16_t heading = angle_of_move(input->move);
    body_steer(&runner->body, vec_from_angle(heading, input->move ? RUN_SPEED : 0), GRIP_PERCENT);
    if (runner->rest_ticks > 0) {
        runner->rest_ticks--;
    } else if (input->dash && input->move) {
        runner->rest_ticks = DASH_REST_TICKS;
        body_push(&runner->body, vec_from_angle(heading, DASH_SPEED));
        emit(world, events, EVENT_DASH, seat);
    }
    const Vec from = body_place(&runner->body);
    const Vec to =
        walls_slide(&world->walls, from, body_velocity(&runner->body), PX(RUNNER_RADIUS_PX));
    runner->body = body_at(to, vec_sub(to, from));
}

static Vec to_coin(const World *world, uint16_t seat) {
    const State *state = state_of(world);
    return vec_sub(body_place(&state->coin), body_place(&state->runners[seat].body));
}

static void take_coin(World *world, uint16_t seat, Events *events) {
    if (!vec_within(to_coin(world, seat), PX(RUNNER_RADIUS_PX + COIN_RADIUS_PX))) return;
    match_add_score(world, seat, 1);
    emit(world, events, EVENT_COIN, seat);
    move_coin(world);
}

static void step(World *world, bool predicted, Events *events) {
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        if (!world->players[seat].present) continue;
        run(world, seat, events);
        // A client's prediction may be wrong, so only a confirmed tick scores.
        if (!predicted && !match_is_over(world)) take_coin(world, seat, events);
    }
}

static const Body *player_body(const World *world, uint16_t seat) {
    return &state_of(world)->runners[seat].body;
}

// A bot runs at the coin, and swerves at random so that it gets round walls.
static void think(void *memory, const World *world, uint16_t seat, void *input) {
    (void)memory;
    // A bot must not advance the world's generator. This one gives new numbers twice a second.
    Random whim = {world->tick / 30 * PLAYERS_MAX + seat};
    const int32_t swerve = random_between(&whim, -QUARTER_TURN, QUARTER_TURN);
    RunnerInput *out = input;
    out->move = move_of_angle(vec_angle(to_coin(world, seat)) + swerve);
    out->dash = random_below(&whim, 6) == 0;
}

static const Action ACTIONS[] = {
    [ACTION_DASH] = {"dash", "Dash", "Space", .pad = PAD_A},
    {.name = NULL},
};

static const EventType EVENTS[] = {
    [EVENT_DASH] = {"dash", .predicted = true},
    [EVENT_COIN] = {.name = "coin"},
    {.name = NULL},
};

const Game starter_game = {
    .name = "starter",
    .maps = "field",
    .input = INPUT_FIELDS,
    .actions = ACTIONS,
    .state = STATE_FIELDS,
    .state_size = sizeof(State),
    .start = start,
    .step = step,
    .on_player = on_player,
    .player_body = player_body,
    .events = EVENTS,
    .bots = {.think = think},
};
