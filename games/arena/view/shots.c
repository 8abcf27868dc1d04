#include "games/arena/view/shots.h"

#include <math.h>

#include "games/arena/rules/actors.h"

#define CATCH_UP_SPEED 3.0f   // Times the shot's own.
enum { OBSTACLES_MAX = 256 }; // In a greater crowd, a shot may be drawn through the rest.

// The bodies near the view, where they are drawn.
typedef struct {
    uint32_t count;
    struct {
        Vec place;
        Actor actor;
    } items[OBSTACLES_MAX];
} Obstacles;

static void add_obstacle(Obstacles *obstacles, Actor actor, Vec place, Vec centre,
                         int32_t reach_subpx) {
    if (obstacles->count == OBSTACLES_MAX || !vec_within(vec_sub(place, centre), reach_subpx))
        return;
    obstacles->items[obstacles->count].place = place;
    obstacles->items[obstacles->count++].actor = actor;
}

static void find_obstacles(Obstacles *obstacles, const Scene *scene, Vec centre,
                           int32_t reach_subpx) {
    const World *world = scene->world;
    obstacles->count = 0;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (pawn_in_play(world, seat))
            add_obstacle(obstacles, seat, scene_player_place(scene, seat), centre, reach_subpx);
    for (uint16_t i = 0; i < arena_of(world)->creature_count; i++)
        if (arena_of(world)->creatures[i].health > 0)
            add_obstacle(obstacles, (Actor)(FIRST_CREATURE + i),
                         body_place(&arena_of(world)->creatures[i].body), centre, reach_subpx);
}

// Cuts the way from `from` to `to` short at the first wall or body. False if there is none.
static bool clip(const Obstacles *obstacles, const World *world, uint16_t owner, Vec from,
                 Vec *to) {
    bool clipped = walls_clip(&world->walls, from, to);
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Actor actor = obstacles->items[i].actor;
        const Vec way = vec_sub(*to, from), gap = vec_sub(obstacles->items[i].place, from);
        const int64_t along = vec_dot(gap, way), whole = vec_dot(way, way);
        if (along <= 0 || along >= whole || actor == owner || actor_is_ally(world, actor, owner))
            continue;
        const Vec nearest = vec_scale(way, along, whole);
        if (!vec_within(vec_sub(gap, nearest), actor_radius(actor) + PROJECTILE_RADIUS)) continue;
        *to = vec_add(from, nearest);
        clipped = true;
    }
    return clipped;
}

// How many ticks past its confirmed place another player's shot is drawn. False if it is not drawn.
static bool find_lead(const Scene *scene, const Projectile *shot, float *lead_ticks) {
    const float predicted_ticks = (float)(scene->world->tick - scene->confirmed->tick);
    // These two times count from the confirmed tick. The shot will be tested against this player
    // as its owner saw them, so it is dangerous where it will be after the owner's view lag.
    const float owner_ticks = predicted_ticks - scene->others_age_ticks;
    const float danger_ticks = predicted_ticks - 1 + scene->blend +
                               (float)arena_input(scene->confirmed, shot->owner)->view_lag_ticks;
    const float age_ticks =
        owner_ticks + (float)(WEAPONS[shot->weapon].life_ticks - shot->life_ticks);
    *lead_ticks = scene->seat == NO_SEAT
                      ? owner_ticks
                      : fminf(owner_ticks + (CATCH_UP_SPEED - 1) * age_ticks, danger_ticks);
    return age_ticks >= 0 && *lead_ticks < (float)shot->life_ticks;
}

static void visit_others(const Scene *scene, Vec centre, int32_t reach_subpx, ShotVisitor *visit,
                         void *context) {
    const Arena *arena = arena_of(scene->confirmed);
    Obstacles obstacles;
    find_obstacles(&obstacles, scene, centre, reach_subpx);
    for (const Projectile *shot = arena->projectiles;
         shot < arena->projectiles + arena->projectile_count; shot++) {
        float lead_ticks;
        if (shot->owner == scene->seat || !find_lead(scene, shot, &lead_ticks)) continue;
        const Vec from = body_place(&shot->body);
        Vec to = vec_add(from, (Vec){(int32_t)(lead_ticks * (float)shot->body.vx_subpx),
                                     (int32_t)(lead_ticks * (float)shot->body.vy_subpx)});
        if (!vec_within(vec_sub(to, centre), reach_subpx) &&
            !vec_within(vec_sub(from, centre), reach_subpx))
            continue;
        // A rocket stays where it ends until its explosion is confirmed.
        const bool ended = lead_ticks > 0 && clip(&obstacles, scene->world, shot->owner, from, &to);
        if (!ended || shot->weapon == WEAPON_ROCKET) visit(context, shot, to);
    }
}

void shots_visit(const Scene *scene, Vec centre, int32_t reach_subpx, ShotVisitor *visit,
                 void *context) {
    const Arena *arena = arena_of(scene->world);
    for (const Projectile *shot = arena->projectiles;
         shot < arena->projectiles + arena->projectile_count; shot++)
        if (!scene_interpolates(scene, shot->owner) &&
            vec_within(vec_sub(body_place(&shot->body), centre), reach_subpx))
            visit(context, shot, scene_body_place(scene, &shot->body));
    if (scene->interpolating) visit_others(scene, centre, reach_subpx, visit, context);
}
