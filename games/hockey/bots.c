// Hockey's bots. A bot remembers nothing: on every tick it takes a role from where everyone is.
#include "games/hockey/bots.h"

#include "games/hockey/hockey.h"

enum { SHOOTING_RANGE_PX = 330, PRESSURE_PX = 110, CREASE_PX = 70, WING_PX = 110 };

// The player of a team who is nearest to a place, leaving out one seat. NO_SEAT if there is none.
static uint16_t nearest(const World *world, Team team, Vec place, uint16_t except) {
    uint16_t best = NO_SEAT;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (seat != except && is_playing(world, seat) && world->players[seat].team == team &&
            (best == NO_SEAT || distance_squared(place_of(world, seat), place) <
                                    distance_squared(place_of(world, best), place)))
            best = seat;
    return best;
}

// Allows for momentum, so that the skater stops at the place and does not circle it.
static uint8_t move_to(const Skater *skater, Vec place) {
    const Vec drift = vec_scale(body_velocity(&skater->body), 10, 1);
    const Vec way = vec_sub(place, vec_add(body_place(&skater->body), drift));
    return vec_within(way, PX(8)) ? 0 : move_of_angle(vec_angle(way));
}

void hockey_think(void *memory, const World *world, uint16_t seat, void *input) {
    (void)memory;
    HockeyInput *out = input;
    const Skater *skater = skater_of(world, seat);
    const Team team = world->players[seat].team;
    const Body *puck = &hockey_of(world)->puck;
    const Vec here = place_of(world, seat), own_goal = area_centre(goal_of(world, team)),
              target = area_centre(goal_of(world, opponent_of(team)));
    const Vec puck_soon = vec_add(body_place(puck), vec_scale(body_velocity(puck), 8, 1));
    const uint16_t chaser = nearest(world, team, body_place(puck), NO_SEAT);
    // A bot must not advance the world's generator. This one gives new numbers twice a second.
    Random whim = {world->random.state + world->tick / 30 * PLAYERS_MAX + seat};
    const int32_t sway = random_between(&whim, -PX(60), PX(60));
    const bool eager = random_below(&whim, 3) == 0;

    if (has_puck(world, seat)) {
        const Vec to_goal = vec_sub((Vec){target.x, target.y + sway}, here);
        const uint16_t rival = nearest(world, opponent_of(team), here, NO_SEAT);
        const Vec to_rival = rival == NO_SEAT ? to_goal : vec_sub(place_of(world, rival), here);
        const int32_t bearing = angle_between(vec_angle(to_goal), vec_angle(to_rival));
        const bool blocked = vec_within(to_rival, PX(PRESSURE_PX)) && abs(bearing) < AIM_STEPS / 6;
        const bool near = vec_within(to_goal, PX(SHOOTING_RANGE_PX));
        const bool lined_up = abs(angle_between(skater->facing, vec_angle(to_goal))) < 50;
        const int32_t dodge = !blocked || near ? 0 : bearing > 0 ? -AIM_STEPS / 6 : AIM_STEPS / 6;
        out->move = move_of_angle(vec_angle(to_goal) + dodge);
        out->shoot = near && !(lined_up && skater->wind_up_ticks >= WIND_UP_TICKS / 2);
        out->pass = !near && (blocked || eager) && hockey_of(world)->safe_ticks < 10 &&
                    nearest(world, team, target, NO_SEAT) != seat;
    } else if (seat == chaser) {
        out->move = move_to(skater, puck_soon);
        out->pass = eager && skater->rest_ticks == 0 &&
                    !vec_within(vec_sub(puck_soon, here), PX(PRESSURE_PX));
    } else if (seat == nearest(world, team, own_goal, chaser) &&
               nearest(world, team, target, chaser) != seat) {
        const Vec crease = vec_limited(vec_sub(puck_soon, own_goal), PX(CREASE_PX));
        out->move = move_to(skater, vec_add(own_goal, crease));
    } else { // Gets open on a wing when the team attacks, and falls back when it defends.
        const uint16_t holder = hockey_of(world)->holder;
        const bool attacking = is_playing(world, holder) && world->players[holder].team == team;
        const Vec lane = vec_midpoint(puck_soon, attacking ? target : own_goal);
        const int32_t wing = here.y < target.y ? -PX(WING_PX) : PX(WING_PX);
        out->move = move_to(skater, (Vec){lane.x + sway, target.y + wing + sway});
    }
}
