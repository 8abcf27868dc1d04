// Balls on chains. A chain is slack until it is straight, and then takes from its ends whatever
// velocity would stretch it.
#include <string.h>

#include "games/arena/rules/play.h"

static Vec home_of(const Level *level, const Weight *weight) {
    return object_centre(&level->objects[weight->object]);
}

void tethers_reset(World *world) {
    Arena *arena = arena_of(world);
    for (uint8_t i = 0; i < arena->weight_count; i++)
        arena->weights[i].body = body_at(home_of(world->level, &arena->weights[i]), (Vec){0, 0});
}

// The constraint frames are copied too, so that rolling back a prediction does not rebuild them.
void tethers_copy(World *to, const World *from) {
    const Constraints *constraints = &arena_of(from)->cache->constraints;
    memcpy(&arena_of(to)->cache->constraints, constraints,
           offsetof(Constraints, frames) + sizeof(TetherFrame) * constraints->count);
}

// Chain lengths come from the map and not from where the balls have swung to, so a world that is
// loaded from a snapshot gets the same constraint frames as the world that was saved.
void tethers_update_frames(World *world) {
    Arena *arena = arena_of(world);
    Constraints *constraints = &arena->cache->constraints;
    if (!constraints->dirty) return;
    constraints->dirty = false;
    constraints->count = 0;
    arena->cache->constraint_builds++;
    for (uint8_t i = 0; i < arena->weight_count; i++) {
        const Weight *ball = &arena->weights[i];
        if (!weight_is_ball(ball)) continue;
        const Weight *holder = &arena->weights[ball->holder];
        const Vec chain = vec_sub(home_of(world->level, ball), home_of(world->level, holder));
        constraints->frames[constraints->count++] =
            (TetherFrame){.ball = i,
                          .holder = ball->holder,
                          .holder_gives = weight_is_ball(holder),
                          .length_subpx = vec_length(chain)};
    }
}

// Only the ball's own speed counts, so walking into one that lies still throws nobody.
void ball_strike(const Play *play, Actor ball, Actor victim) {
    Body *body = actor_body(play->world, ball), *struck = actor_body(play->world, victim);
    const uint16_t angle = vec_angle(vec_sub(body_place(struck), body_place(body)));
    const Vec towards = vec_from_angle(angle, FIXED_ONE);
    const int64_t speed = vec_dot(body_velocity(body), towards) / FIXED_ONE;
    const int64_t fleeing = vec_dot(body_velocity(struck), towards) / FIXED_ONE;
    if (speed < BALL_STRIKE_SPEED || fleeing >= speed) return;
    body_push(struck, vec_scale(towards, speed * BALL_STRIKE_PERCENT / 100, FIXED_ONE));
    if (!actor_is_pawn(victim)) return;
    body_push(body, vec_scale(towards, -speed * BALL_SLOWING_PERCENT / 100, FIXED_ONE));
    play_report(play, vec_midpoint(body_place(body), body_place(struck)),
                (Event){.kind = EVENT_IMPACT,
                        .actor = victim,
                        .target = NO_SEAT,
                        .angle = angle,
                        .detail = WEAPON_SCATTER});
}

static Vec destination_of(const Body *body) {
    return vec_add(body_place(body), body_velocity(body));
}

static void pull(Weight *weights, const TetherFrame *frame) {
    Body *ball = &weights[frame->ball].body, *holder = &weights[frame->holder].body;
    const Vec span = vec_sub(destination_of(holder), destination_of(ball));
    const int32_t distance = vec_length(span), excess = distance - frame->length_subpx;
    if (distance == 0 || excess <= 0) return;
    const Vec tug = vec_scale(span, frame->holder_gives ? excess / 2 : excess, distance);
    body_push(ball, tug);
    if (frame->holder_gives) body_push(holder, vec_scale(tug, -1, 1));
}

void tethers_swing(const Play *play) {
    const Arena *arena = arena_of(play->world);
    Weight *weights = arena->weights;
    const Constraints *constraints = &arena->cache->constraints;
    for (uint8_t i = 0; i < constraints->count; i++)
        body_steer(&weights[constraints->frames[i].ball].body, (Vec){0, 0}, BALL_GRIP_PERCENT);
    for (int pass = 0; pass < TETHER_PASSES; pass++)
        for (uint8_t i = 0; i < constraints->count; i++)
            pull(weights, &constraints->frames[i]);
}
