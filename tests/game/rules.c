// The rules and the bots of the tests' game.
#include "shared/base/memory.h"
#include "shared/settings/keys.h"
#include "shared/sim/match.h"
#include "tests/game/state.h"

enum { WALK_SPEED = PX(4), DASH_SPEED = PX(12), GRIP_PERCENT = 35, DASH_COOLDOWN_TICKS = 60 };

static const Field INPUT_FIELDS[] = {
    INPUT_ANGLE(TestInput, aim),
    INPUT_HELD(TestInput, move, 0, MOVE_DIRECTIONS),
    INPUT_CHOICE(TestInput, colour, COLOUR_COUNT - 1),
    INPUT_BUTTON(TestInput, fire),
    INPUT_TAP(TestInput, dash),
    FIELD_END,
};

static const Field ROBOT_FIELDS[] = {
    FIELD_BODY(Robot, body),
    FIELD_INT(Robot, health, 0, ROBOT_HEALTH_MAX),
    FIELD_INT(Robot, colour, 0, COLOUR_COUNT - 1),
    FIELD_ANY(Robot, coins),
    FIELD_INT(Robot, reload_ticks, 0, LASER_RELOAD_TICKS),
    FIELD_INT(Robot, dash_cooldown_ticks, 0, DASH_COOLDOWN_TICKS),
    FIELD_INT(Robot, respawn_ticks, 0, ROBOT_RESPAWN_TICKS),
    FIELD_END,
};

static const Field STATE_FIELDS[] = {
    FIELD_PER_SEAT(TestState, robots, ROBOT_FIELDS),
    FIELD_ANY(TestState, counter),
    FIELD_END,
};

// The spawns are counted round and round, so any `number` names one.
static Vec spawn_place(const Level *level, uint32_t number) {
    number %= level->object_count;
    while (level->objects[number].class_index != OBJECT_SPAWN)
        number = (number + 1) % level->object_count;
    return object_centre(&level->objects[number]);
}

static Vec arrival_place(const World *world, uint8_t portal, uint16_t seat) {
    const Level *level = world->level;
    if (portal == NO_PORTAL || portal > level->portal_count) return spawn_place(level, seat);
    const Portal *at = &level->portals[portal - 1];
    return cell_centre((Cell){at->x_cell, at->y_cell});
}

static Robot new_robot(Vec place) {
    return (Robot){.body = body_at(place, (Vec){0, 0}), .health = ROBOT_HEALTH_MAX};
}

static void emit(const World *world, Events *events, TestEventKind kind, uint16_t actor,
                 uint16_t target) {
    const Robot *robot = robot_of(world, target == NO_SEAT ? actor : target);
    world_emit(world, events,
               (Event){.kind = (uint8_t)kind,
                       .place = body_place(&robot->body),
                       .actor = actor,
                       .target = target,
                       .angle = test_input(world, actor)->aim,
                       .detail = robot->colour});
}

static bool is_in_play(const World *world, uint16_t seat) {
    return world_player_is_alive(world, seat) && !world->players[seat].away;
}

static Vec offset_to(const World *world, uint16_t from, uint16_t to) {
    return vec_sub(body_place(&robot_of(world, to)->body),
                   body_place(&robot_of(world, from)->body));
}

static bool is_enemy(const World *world, uint16_t seat, uint16_t other) {
    return other != seat && is_in_play(world, other) &&
           !players_are_allies(&world->players[seat], &world->players[other]);
}

// The first enemy that the laser touches, or NO_SEAT. A laser passes through walls.
static uint16_t find_target(const World *world, uint16_t seat) {
    for (uint16_t other = 0; other < world->seat_count; other++) {
        const Vec offset = offset_to(world, seat, other);
        if (!is_enemy(world, seat, other) || !vec_within(offset, PX(LASER_RANGE_PX))) continue;
        const Vec beam = vec_from_angle(test_input(world, seat)->aim, vec_length(offset));
        if (vec_within(vec_sub(offset, beam), PX(ROBOT_RADIUS_PX))) return other;
    }
    return NO_SEAT;
}

static void hit(World *world, uint16_t seat, uint16_t target, Events *events) {
    Robot *victim = robot_of(world, target);
    victim->health = (uint8_t)MAX(victim->health - LASER_DAMAGE, 0);
    emit(world, events, victim->health > 0 ? TEST_EVENT_HIT : TEST_EVENT_KILL, seat, target);
    if (victim->health > 0) return;
    victim->respawn_ticks = ROBOT_RESPAWN_TICKS;
    body_set_velocity(&victim->body, (Vec){0, 0});
    robot_of(world, seat)->coins++;
    match_add_score(world, seat, 1);
    match_add_tally(world, seat, ROBOT_TALLY_KILLS);
    match_add_tally(world, target, ROBOT_TALLY_DEATHS);
}

static void move(World *world, uint16_t seat, Events *events) {
    Robot *robot = robot_of(world, seat);
    const TestInput *input = test_input(world, seat);
    body_steer(&robot->body,
               vec_from_angle(angle_of_move(input->move), input->move ? WALK_SPEED : 0),
               GRIP_PERCENT);
    if (robot->dash_cooldown_ticks > 0) {
        robot->dash_cooldown_ticks--;
    } else if (input->dash) {
        robot->dash_cooldown_ticks = DASH_COOLDOWN_TICKS;
        body_push(&robot->body, vec_from_angle(input->aim, DASH_SPEED));
        emit(world, events, TEST_EVENT_DASH, seat, NO_SEAT);
    }
    const Vec from = body_place(&robot->body);
    const Vec to =
        walls_slide(&world->walls, from, body_velocity(&robot->body), PX(ROBOT_RADIUS_PX));
    robot->body = body_at(to, vec_sub(to, from));
}

static void shoot(World *world, uint16_t seat, bool harmless, Events *events) {
    Robot *robot = robot_of(world, seat);
    robot->colour = test_input(world, seat)->colour;
    if (robot->reload_ticks > 0) robot->reload_ticks--;
    if (robot->reload_ticks > 0 || !test_input(world, seat)->fire) return;
    robot->reload_ticks = LASER_RELOAD_TICKS;
    emit(world, events, TEST_EVENT_SHOT, seat, NO_SEAT);
    const uint16_t target = harmless ? NO_SEAT : find_target(world, seat);
    if (target != NO_SEAT) hit(world, seat, target, events);
}

static void step(World *world, bool predicted, Events *events) {
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        Robot *robot = robot_of(world, seat);
        if (!world->players[seat].present || world->players[seat].away) continue;
        if (robot->health > 0) {
            move(world, seat, events);
            shoot(world, seat, predicted || match_is_over(world), events);
        } else if (robot->respawn_ticks > 0) {
            robot->respawn_ticks--;
        } else if (!predicted) {
            *robot = new_robot(spawn_place(world->level, random_next(&world->random)));
            emit(world, events, TEST_EVENT_SPAWN, seat, NO_SEAT);
        }
    }
}

static void start(World *world, Events *events) {
    (void)events;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world->players[seat].present)
            *robot_of(world, seat) = new_robot(spawn_place(world->level, seat));
}

static void on_player(World *world, uint16_t seat, PlayerChange change) {
    Robot *robot = robot_of(world, seat);
    if (change == PLAYER_JOINED || change == PLAYER_CHANGED_TEAM)
        *robot = new_robot(spawn_place(world->level, seat));
    if (change == PLAYER_LEFT) *robot = (Robot){0};
    if (change == PLAYER_WENT_AWAY) body_set_velocity(&robot->body, (Vec){0, 0});
}

static const Body *player_body(const World *world, uint16_t seat) {
    return &robot_of(world, seat)->body;
}

static int64_t health(const World *world, uint16_t seat) { return robot_of(world, seat)->health; }
static bool is_alive(const World *world, uint16_t seat) { return health(world, seat) > 0; }

static int64_t counter(const World *world, uint16_t seat) {
    (void)seat;
    return test_state(world)->counter;
}

static void pack_inventory(const World *world, uint16_t seat, Inventory *inventory) {
    const Robot *robot = robot_of(world, seat);
    *inventory = pocket_to_inventory((Pocket){robot->health, robot->coins});
}

static void on_arrival(World *world, uint16_t seat, const Arrival *arrival) {
    const Vec spot = {PX(arrival->spot.x_px), PX(arrival->spot.y_px)};
    const bool has_spot =
        !vec_is_zero(spot) && !walls_solid(&world->walls, cell_at(spot).x, cell_at(spot).y);
    Robot *robot = robot_of(world, seat);
    *robot = new_robot(has_spot ? spot : arrival_place(world, arrival->portal, seat));
    const Pocket pocket = pocket_from_inventory(arrival->inventory);
    if (pocket.health == 0) return;
    robot->health = (uint8_t)MIN(pocket.health, ROBOT_HEALTH_MAX);
    robot->coins = pocket.coins;
}

// A commit continues the match, so the robot keeps its health and coins.
static void on_travel(World *to, const World *from, uint16_t seat, const Swap *swap) {
    const Robot fresh = new_robot(arrival_place(to, swap->portal, seat));
    *robot_of(to, seat) = swap->kind == SWAP_COMMIT ? *robot_of(from, seat) : fresh;
    robot_of(to, seat)->body = fresh.body;
}

static void on_command(World *world, const TickCommand *command, Events *events) {
    (void)events;
    if (command->action == TEST_SET_COUNTER) test_state(world)->counter = command->amount;
}

typedef struct {
    BotStyle style;
    Random random;
} BotMemory;

static void *create_bots(const World *world, BotStyle style, uint64_t seed) {
    (void)world;
    BotMemory *memory = NEW(BotMemory, 1);
    *memory = (BotMemory){style, {seed}};
    return memory;
}

static uint16_t nearest_enemy(const World *world, uint16_t seat) {
    uint16_t nearest = NO_SEAT;
    int64_t least = INT64_MAX;
    for (uint16_t other = 0; other < world->seat_count; other++) {
        const Vec offset = offset_to(world, seat, other);
        if (!is_enemy(world, seat, other) || vec_dot(offset, offset) >= least) continue;
        least = vec_dot(offset, offset);
        nearest = other;
    }
    return nearest;
}

// A fighter walks towards the nearest enemy, and shoots after the match's first second. A load bot,
// and a fighter with no enemy, wanders with a turning aim.
static void think(void *context, const World *world, uint16_t seat, void *bytes) {
    BotMemory *memory = context;
    Random *random = &memory->random;
    TestInput *input = bytes;
    *input = *test_input(world, seat);
    input->aim = angle_wrap(input->aim + random_between(random, 1, 8));
    input->fire = true;
    input->dash = random_below(random, 2 * TICKS_PER_SECOND) == 0;
    if (input->dash) input->colour = (uint8_t)random_below(random, COLOUR_COUNT);
    if (random_below(random, 20) == 0)
        input->move = (uint8_t)random_between(random, 1, MOVE_DIRECTIONS);
    const uint16_t enemy =
        memory->style == BOT_STYLE_FIGHTER ? nearest_enemy(world, seat) : NO_SEAT;
    if (enemy == NO_SEAT) return;
    const Vec offset = offset_to(world, seat, enemy);
    input->aim = angle_wrap(vec_angle(offset) + random_between(random, -32, 32));
    const bool in_range = vec_within(offset, PX(LASER_RANGE_PX));
    input->fire = in_range && world->match.elapsed_ticks > TICKS_PER_SECOND;
    if (!in_range) input->move = move_of_angle(input->aim);
}

static const EventType EVENTS[] = {
    [TEST_EVENT_SHOT] = {"shot", .predicted = true},
    [TEST_EVENT_DASH] = {"dash", .predicted = true},
    [TEST_EVENT_HIT] = {.name = "hit"},
    [TEST_EVENT_KILL] = {"kill", .important = true},
    [TEST_EVENT_SPAWN] = {.name = "spawn"},
    {.name = NULL},
};

static const Action ACTIONS[] = {
    [TEST_ACTION_FIRE] = {"fire", "Fire", "MouseLeft", .pad = PAD_RT},
    [TEST_ACTION_DASH] = {"dash", "Dash", "Space, MouseRight, LeftShift, RightShift",
                          .pad = PAD_LT | PAD_A},
    [TEST_ACTION_COLOUR] = {"colour", "Next colour", "2, WheelDown", .pad = PAD_RB},
    {.name = NULL},
};

const Game test_game = {
    .actions = ACTIONS,
    .name = "test",
    .maps = "lobby,garden,plaza",
    .input = INPUT_FIELDS,
    .state = STATE_FIELDS,
    .state_size = sizeof(TestState),
    .start = start,
    .step = step,
    .on_player = on_player,
    .player_body = player_body,
    .is_alive = is_alive,
    .events = EVENTS,
    .tally_names = {[ROBOT_TALLY_KILLS] = "kills", [ROBOT_TALLY_DEATHS] = "deaths"},
    .bots = {think, create_bots, memory_free},
    .player_gauges = (const Gauge[]){{"health", health}, {NULL, NULL}},
    .world_gauges = (const Gauge[]){{"counter", counter}, {NULL, NULL}},
    .pack_inventory = pack_inventory,
    .on_arrival = on_arrival,
    .on_travel = on_travel,
    .on_command = on_command,
};
