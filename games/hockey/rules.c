// The rules of hockey. The engine supplies the teams, the scores and the clock.
#include <stdio.h>

#include "games/hockey/bots.h"
#include "games/hockey/hockey.h"
#include "shared/settings/keys.h"
#include "shared/sim/match.h"

// Speeds are in subpixels a tick. A puck that is faster than CATCH_SPEED bounces off a skater.
enum { SKATE_SPEED = PX(5), CARRY_SPEED = PX(9) / 2, SPRINT_SPEED = PX(5), CHECK_SPEED = PX(5) };
enum { PASS_SPEED = PX(9), CATCH_SPEED = PX(10), SHOT_SPEED = PX(10), WIND_UP_SPEED = PX(6) };
enum { REACH_PX = 18, NO_CATCH_TICKS = 45, SAFE_TICKS = 30 };
enum { TURN_PER_TICK = AIM_STEPS / 36, AIM_HELP = AIM_STEPS / 20 };

static const Field INPUT_FIELDS[] = {
    INPUT_HELD(HockeyInput, move, 0, MOVE_DIRECTIONS),
    INPUT_BUTTON(HockeyInput, shoot),
    INPUT_TAP(HockeyInput, pass),
    FIELD_END,
};

static const Field SKATER_FIELDS[] = {
    FIELD_BODY(Skater, body),
    FIELD_INT(Skater, facing, 0, AIM_STEPS - 1),
    FIELD_INT(Skater, wind_up_ticks, 0, WIND_UP_TICKS),
    FIELD_INT(Skater, rest_ticks, 0, SPRINT_REST_TICKS),
    FIELD_INT(Skater, no_catch_ticks, 0, NO_CATCH_TICKS),
    FIELD_END,
};

static const Field STATE_FIELDS[] = {
    FIELD_PER_SEAT(Hockey, skaters, SKATER_FIELDS),
    FIELD_BODY(Hockey, puck),
    FIELD_BOOL(Hockey, carried),
    FIELD_ANY(Hockey, holder),
    FIELD_ANY(Hockey, former_holder),
    FIELD_INT(Hockey, safe_ticks, 0, SAFE_TICKS),
    FIELD_INT(Hockey, stoppage_ticks, 0, CHEER_TICKS + FACE_OFF_TICKS),
    FIELD_END,
};

static void emit(const World *world, Events *events, uint8_t kind, uint16_t seat) {
    const Vec at = seat == NO_SEAT ? body_place(&hockey_of(world)->puck) : place_of(world, seat);
    world_emit(world, events, (Event){kind, at, .actor = seat, .target = NO_SEAT});
}

// Where a body's velocity takes it, within the map's walls and the rink's round corners.
static Vec next_place(const World *world, const Body *body, int32_t radius_px) {
    const Area rink = rink_of(world);
    const Vec centre = area_centre(rink), from = body_place(body);
    const Vec straight = {rink.width_cells * CELL_SUBPX / 2 - PX(CORNER_RADIUS_PX),
                          rink.height_cells * CELL_SUBPX / 2 - PX(CORNER_RADIUS_PX)};
    Vec to = vec_add(from, body_velocity(body));
    const Vec pivot = {CLAMP(to.x, centre.x - straight.x, centre.x + straight.x),
                       CLAMP(to.y, centre.y - straight.y, centre.y + straight.y)};
    if (to.x != pivot.x && to.y != pivot.y)
        to = vec_add(pivot, vec_limited(vec_sub(to, pivot), PX(CORNER_RADIUS_PX - radius_px)));
    return walls_slide(&world->walls, from, vec_sub(to, from), PX(radius_px));
}

// Moves a body by one tick. Returns whether it hit the boards.
static bool glide(const World *world, Body *body, int32_t radius_px, int32_t bounce_percent) {
    const Vec from = body_place(body), unhindered = vec_add(from, body_velocity(body));
    const bool bounced =
        body_bounce(body, vec_sub(next_place(world, body, radius_px), unhindered), bounce_percent);
    const Vec to = next_place(world, body, radius_px);
    *body = body_at(to, vec_limited(vec_sub(to, from), BODY_SPEED_MAX));
    return bounced;
}

// The spawns of a map alternate between blue and red.
static void line_up(World *world, uint16_t seat) {
    const Team team = world->players[seat].team;
    const Vec own = area_centre(goal_of(world, team)),
              other = area_centre(goal_of(world, opponent_of(team)));
    uint32_t rank = 0;
    for (uint16_t mate = 0; mate < seat; mate++)
        rank += world->players[mate].team == team;
    const Vec place = level_spawn(world->level, 2 * rank + (team == TEAM_RED));
    *skater_of(world, seat) =
        (Skater){.body = body_at(place, (Vec){0, 0}), .facing = vec_angle(vec_sub(other, own))};
}

static void face_off(World *world, Events *events) {
    (void)events;
    Hockey *hockey = hockey_of(world);
    // The puck lands a little to one side, so that no two face-offs are alike.
    const Vec offset = {0, random_between(&world->random, -PX(12), PX(12))};
    hockey->puck = body_at(vec_add(area_centre(rink_of(world)), offset), (Vec){0, 0});
    hockey->holder = hockey->former_holder = NO_SEAT;
    hockey->stoppage_ticks = FACE_OFF_TICKS;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world->players[seat].present) line_up(world, seat);
}

static void on_player(World *world, uint16_t seat, PlayerChange change) {
    Hockey *hockey = hockey_of(world);
    if (hockey->holder == seat) hockey->holder = NO_SEAT;
    if (hockey->former_holder == seat) hockey->former_holder = NO_SEAT;
    if (change == PLAYER_JOINED || change == PLAYER_CHANGED_TEAM) line_up(world, seat);
    body_set_velocity(&skater_of(world, seat)->body, (Vec){0, 0});
}

// A pass leads the team mate whom the skater most nearly faces. With no mate, it goes ahead.
static uint16_t pass_angle(const World *world, uint16_t seat) {
    const uint16_t facing = skater_of(world, seat)->facing;
    uint16_t best = facing;
    int32_t least_turn = AIM_STEPS;
    for (uint16_t mate = 0; mate < world->seat_count; mate++) {
        if (!is_playing(world, mate) ||
            !players_are_allies(&world->players[seat], &world->players[mate]))
            continue;
        const Vec offset = vec_sub(place_of(world, mate), body_place(&hockey_of(world)->puck));
        const Vec lead =
            vec_scale(body_velocity(&skater_of(world, mate)->body), vec_length(offset), PASS_SPEED);
        const uint16_t angle = vec_angle(vec_add(offset, lead));
        if (abs(angle_between(facing, angle)) >= least_turn) continue;
        least_turn = abs(angle_between(facing, angle));
        best = angle;
    }
    return best;
}

// Keys give only eight directions, so a shot that would miss is turned a little towards the goal.
static uint16_t shot_angle(const World *world, uint16_t seat) {
    const Area goal = goal_of(world, opponent_of(world->players[seat].team));
    const Vec offset = vec_sub(area_centre(goal), body_place(&hockey_of(world)->puck));
    const int32_t post = goal.height_cells * CELL_SUBPX / 2 - PX(3 * PUCK_RADIUS_PX);
    const int32_t spread = abs(angle_between(0, vec_angle((Vec){vec_length(offset), post})));
    const uint16_t facing = skater_of(world, seat)->facing;
    return angle_turned_towards(facing, angle_turned_towards(vec_angle(offset), facing, spread),
                                AIM_HELP);
}

static void release_puck(World *world, uint16_t angle, int32_t speed) {
    Hockey *hockey = hockey_of(world);
    hockey->carried = false;
    hockey->safe_ticks = 5; // It is lifted over the nearest sticks.
    skater_of(world, hockey->holder)->no_catch_ticks = NO_CATCH_TICKS;
    body_set_velocity(&hockey->puck, vec_from_angle(angle, speed));
}

static void obey_input(World *world, uint16_t seat, Events *events) {
    Skater *skater = skater_of(world, seat);
    const HockeyInput *input = world_input(world, seat);
    const bool carrying = has_puck(world, seat);
    if (skater->rest_ticks > 0) skater->rest_ticks--;
    if (skater->no_catch_ticks > 0) skater->no_catch_ticks--;

    // Ice has little grip, so a skater takes time to speed up, and longer to coast to a stop.
    const uint16_t heading = input->move ? angle_of_move(input->move) : skater->facing;
    const int32_t speed = !input->move ? 0 : carrying ? CARRY_SPEED : SKATE_SPEED;
    body_steer(&skater->body, vec_from_angle(heading, speed), input->move ? 5 : 2);
    skater->facing = angle_turned_towards(skater->facing, heading, TURN_PER_TICK);

    if (carrying && input->pass) {
        release_puck(world, pass_angle(world, seat), PASS_SPEED);
        emit(world, events, EVENT_PASS, seat);
    } else if (carrying && !input->shoot && skater->wind_up_ticks > 0) {
        release_puck(world, shot_angle(world, seat),
                     SHOT_SPEED + WIND_UP_SPEED * skater->wind_up_ticks / WIND_UP_TICKS);
        emit(world, events, EVENT_SHOT, seat);
    } else if (input->pass && skater->rest_ticks == 0) {
        skater->rest_ticks = SPRINT_REST_TICKS;
        body_push(&skater->body, vec_from_angle(heading, SPRINT_SPEED));
        emit(world, events, EVENT_SPRINT, seat);
    }
    skater->wind_up_ticks =
        input->shoot ? (uint8_t)MIN(skater->wind_up_ticks + 1, WIND_UP_TICKS) : 0;
}

// Skaters that overlap push each other apart.
static void jostle(World *world, uint16_t seat) {
    for (uint16_t other = seat + 1; other < world->seat_count; other++) {
        const Vec gap = vec_sub(place_of(world, other), place_of(world, seat));
        if (!vec_within(gap, PX(2 * SKATER_RADIUS_PX)) || !is_playing(world, other)) continue;
        const int32_t force = (PX(2 * SKATER_RADIUS_PX) - vec_length(gap)) / 4;
        body_push(&skater_of(world, other)->body, vec_from_angle(vec_angle(gap), force));
        body_push(&skater_of(world, seat)->body, vec_from_angle(vec_angle(gap), -force));
    }
}

// From the puck to the blade of a skater's stick.
static Vec to_blade(const World *world, uint16_t seat) {
    const Vec stick = vec_from_angle(skater_of(world, seat)->facing, PX(STICK_PX));
    return vec_sub(vec_add(place_of(world, seat), stick), body_place(&hockey_of(world)->puck));
}

// A skater who touches the puck blocks it if it is fast, and otherwise catches or steals it.
static void touch_puck(World *world, uint16_t seat, Events *events) {
    Hockey *hockey = hockey_of(world);
    if (hockey->safe_ticks > 0 || skater_of(world, seat)->no_catch_ticks > 0) return;
    const Vec from_body = vec_sub(body_place(&hockey->puck), place_of(world, seat));
    const bool at_body = vec_within(from_body, PX(SKATER_RADIUS_PX + PUCK_RADIUS_PX + 2));
    if (!at_body && !vec_within(to_blade(world, seat), PX(REACH_PX))) return;
    if (has_puck(world, hockey->holder)) {
        if (world->players[seat].team == world->players[hockey->holder].team) return;
        // The loser is knocked aside, so that two skaters never lock together.
        const int32_t aside = skater_of(world, seat)->facing + QUARTER_TURN;
        body_push(&skater_of(world, hockey->holder)->body, vec_from_angle(aside, CHECK_SPEED));
        release_puck(world, 0, 0);
    } else if (!vec_within(body_velocity(&hockey->puck), CATCH_SPEED)) {
        if (at_body && body_bounce(&hockey->puck, from_body, 30))
            emit(world, events, EVENT_BOUNCE, NO_SEAT);
        return;
    }
    if (hockey->holder != seat) hockey->former_holder = hockey->holder;
    hockey->holder = seat;
    hockey->carried = true;
    hockey->safe_ticks = SAFE_TICKS;
    emit(world, events, EVENT_CATCH, seat);
}

static void move_puck(World *world, Events *events) {
    Hockey *hockey = hockey_of(world);
    const bool carried = has_puck(world, hockey->holder);
    if (hockey->safe_ticks > 0) hockey->safe_ticks--;
    if (carried)
        body_set_velocity(&hockey->puck, to_blade(world, hockey->holder));
    else
        body_steer(&hockey->puck, (Vec){0, 0}, hockey->stoppage_ticks > 0 ? 30 : 1);
    if (glide(world, &hockey->puck, PUCK_RADIUS_PX, carried ? 0 : 75) && !carried)
        emit(world, events, EVENT_BOUNCE, NO_SEAT);
}

// A goal and an assist each earn the player a point, as in a league's table of scorers.
static bool credit(World *world, uint16_t seat, Team team, uint8_t tally) {
    if (!is_playing(world, seat) || world->players[seat].team != team) return false;
    match_add_own_score(world, seat, 1);
    match_add_tally(world, seat, tally);
    return true;
}

static void check_goal(World *world, Team team, Events *events) {
    Hockey *hockey = hockey_of(world);
    if (!body_is_in(&hockey->puck, goal_of(world, opponent_of(team)))) return;
    match_add_team_score(world, team, 1);
    char text[BANNER_SIZE] = "Own goal!";
    if (credit(world, hockey->holder, team, TALLY_GOALS)) {
        credit(world, hockey->former_holder, team, TALLY_ASSISTS);
        snprintf(text, sizeof text, "%s scores!", world->players[hockey->holder].name);
    }
    match_announce(world, hockey->holder == NO_SEAT ? "Goal!" : text, CHEER_TICKS);
    hockey->carried = false;
    hockey->stoppage_ticks = CHEER_TICKS + FACE_OFF_TICKS;
    emit(world, events, EVENT_GOAL, NO_SEAT);
}

static void step(World *world, bool predicted, Events *events) {
    Hockey *hockey = hockey_of(world);
    if (hockey->stoppage_ticks == FACE_OFF_TICKS + 1) face_off(world, events);
    if (hockey->stoppage_ticks > 0 && --hockey->stoppage_ticks == 0)
        emit(world, events, EVENT_WHISTLE, NO_SEAT);
    if (is_face_off(world)) return;

    const bool in_play = hockey->stoppage_ticks == 0 && !match_is_over(world);
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        if (!is_playing(world, seat)) continue;
        obey_input(world, seat, events);
        jostle(world, seat);
        glide(world, &skater_of(world, seat)->body, SKATER_RADIUS_PX, 30);
    }
    // The first seat to reach for the puck changes with each tick, so that ties favour neither
    // team.
    for (uint32_t turn = 0; in_play && turn < world->seat_count; turn++) {
        const uint16_t seat = (uint16_t)((world->tick + turn) % world->seat_count);
        if (is_playing(world, seat)) touch_puck(world, seat, events);
    }
    move_puck(world, events);
    // A client's prediction may be wrong, so only a confirmed tick scores.
    for (Team team = TEAM_BLUE; team <= TEAM_RED && in_play && !predicted; team++)
        check_goal(world, team, events);
}

static const Body *player_body(const World *world, uint16_t seat) {
    return &skater_of(world, seat)->body;
}

static const Action ACTIONS[] = {
    [ACTION_SHOOT] = {"shoot", "Shoot (hold to wind up)", "Space, MouseLeft",
                      .pad = PAD_RT | PAD_X},
    [ACTION_PASS] = {"pass", "Pass, or sprint", "LeftShift, RightShift, MouseRight",
                     .pad = PAD_LT | PAD_A},
    {.name = NULL},
};

static const EventType EVENTS[] = {
    [EVENT_SHOT] = {"shot", .predicted = true},
    [EVENT_PASS] = {"pass", .predicted = true},
    [EVENT_SPRINT] = {"sprint", .predicted = true},
    [EVENT_CATCH] = {"catch", .predicted = true},
    [EVENT_BOUNCE] = {.name = "bounce"},
    [EVENT_WHISTLE] = {.name = "whistle"},
    [EVENT_GOAL] = {"goal", .important = true},
    {.name = NULL},
};

static const ObjectClass CLASSES[] = {
    [CLASS_RINK] = {"rink", OBJECT_AREA, .required = true},
    [CLASS_BLUE_GOAL] = {"blue_goal", OBJECT_AREA, .required = true},
    [CLASS_RED_GOAL] = {"red_goal", OBJECT_AREA, .required = true},
    {.name = NULL},
};

const Game hockey_game = {
    .name = "hockey",
    .maps = "rink,pond",
    .input = INPUT_FIELDS,
    .actions = ACTIONS,
    .state = STATE_FIELDS,
    .state_size = sizeof(Hockey),
    .start = face_off,
    .step = step,
    .on_player = on_player,
    .player_body = player_body,
    .events = EVENTS,
    .object_classes = CLASSES,
    .tally_names = {[TALLY_GOALS] = "goals", [TALLY_ASSISTS] = "assists"},
    .has_mode = true,
    .mode = MODE_TEAMS,
    .bots = {.think = hockey_think},
};
