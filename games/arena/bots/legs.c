// How a bot gets about: choosing where to go, and never staying stuck.
#include "games/arena/bots/mind.h"
#include "shared/geometry/walls.h"

enum {
    ROUTE_CHOICES = 12,
    ROUTE_TICKS_MIN = 8 * TICKS_PER_SECOND, // After which it thinks again, arrived or not.
    ROUTE_TICKS_MAX = 16 * TICKS_PER_SECOND,
    ARRIVAL_DISTANCE = PX(16),
    NEARBY_DISTANCE = PX(512), // A destination this far off is half as tempting.
    STUCK_TICKS = 40,
    STUCK_DISTANCE = PX(16),
    DETOUR_TICKS = 24,
};

static int32_t need_for(const World *world, const Pawn *pawn, Destination destination) {
    if (destination.pickup == NO_PICKUP ||
        arena_of(world)->pickups[destination.pickup].respawn_ticks > 0)
        return 0;
    if (destination.marker->class_index == CLASS_HEALTH)
        return 3 * (PAWN_HEALTH_MAX - pawn->health);
    const Weapon weapon = pickup_weapon(destination.marker);
    return 100 - 100 * pawn->ammo[weapon] / WEAPONS[weapon].ammo_max;
}

// Whim counts too, so bots in one place part ways, and one that needs nothing still goes far.
static uint16_t choose_route(const Routes *routes, Mind *mind, const World *world,
                             const Pawn *pawn) {
    uint16_t best = NO_ROUTE;
    int32_t best_appeal = -1;
    const uint32_t count = routes_count(routes), choices = MIN(count, ROUTE_CHOICES);
    const uint32_t first = random_below(&mind->random, count);
    for (uint32_t i = 0; i < choices; i++) {
        const uint16_t route = (uint16_t)((first + i * count / choices) % count);
        const Destination destination = routes_destination(routes, route);
        const int32_t distance =
            vec_length(vec_sub(object_centre(destination.marker), body_place(&pawn->body)));
        const int32_t appeal =
            random_between(&mind->random, 0, 20) +
            need_for(world, pawn, destination) * NEARBY_DISTANCE / (NEARBY_DISTANCE + distance);
        if (distance <= ARRIVAL_DISTANCE || appeal <= best_appeal) continue;
        best = route;
        best_appeal = appeal;
    }
    return best;
}

static void start_detour(Mind *mind) {
    mind->detour_angle = (uint16_t)random_below(&mind->random, AIM_STEPS);
    mind->detour_ticks = DETOUR_TICKS;
}

uint16_t legs_roam(ArenaBots *bots, Mind *mind, const World *world, const Pawn *pawn) {
    if (mind->detour_ticks > 0) return mind->detour_angle;
    if (mind->route == NO_ROUTE) mind->route_ticks = 0;
    if (mind_timer(mind, &mind->route_ticks, ROUTE_TICKS_MIN, ROUTE_TICKS_MAX))
        mind->route = choose_route(bots->routes, mind, world, pawn);

    const Vec place = body_place(&pawn->body);
    Vec waypoint = place;
    if (mind->route == NO_ROUTE || !routes_prepare(bots->routes, mind->route, world) ||
        !routes_follow(bots->routes, mind->route, &world->walls, place, &waypoint)) {
        mind->route = NO_ROUTE;
        start_detour(mind);
        return mind->detour_angle;
    }
    const Vec end = object_centre(routes_destination(bots->routes, mind->route).marker);
    if (vec_within(vec_sub(end, place), ARRIVAL_DISTANCE)) mind->route = NO_ROUTE;
    return vec_angle(vec_sub(waypoint, place));
}

uint8_t legs_move(Mind *mind, const Pawn *pawn, uint16_t angle) {
    if (mind_timer(mind, &mind->checkpoint_ticks, STUCK_TICKS, STUCK_TICKS)) {
        const Vec place = body_place(&pawn->body);
        if (vec_within(vec_sub(place, mind->checkpoint), STUCK_DISTANCE)) start_detour(mind);
        mind->checkpoint = place;
    }
    if (mind->detour_ticks == 0) return move_of_angle(angle);
    mind->detour_ticks--;
    return move_of_angle(mind->detour_angle);
}
