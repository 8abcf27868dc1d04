#include "games/arena/view/particles.h"

#include <math.h>

#include "client/view/ui/theme.h"
#include "games/arena/rules/state.h"
#include "games/arena/view/actors.h"

#define DRAG_SECONDS 0.16f

enum { SIGHT_MARGIN_PX = 96 };

static Particle *emit(Particles *particles, Point at, Sprite sprite, float life_seconds) {
    Particle *particle = &particles->items[particles->next];
    particles->next = (particles->next + 1) % PARTICLES_MAX;
    *particle = (Particle){.sprite = sprite, .at = at, .life_seconds = life_seconds};
    return particle;
}

static void burst(Particles *particles, Point at, int tint, int count, float px_per_second) {
    static const int kept_percent[DETAIL_COUNT] = {100, 25, 0};
    for (int i = 0; i < count * kept_percent[particles->detail] / 100; i++) {
        const float vigour = (float)random_between(&particles->random, 30, 100) / 100;
        const uint16_t angle = (uint16_t)random_below(&particles->random, AIM_STEPS);
        const Sprite spark = {.kind = SPRITE_SPARK, .variant = tint};
        Particle *particle = emit(particles, at, spark, 0.1f + vigour * px_per_second / 900);
        particle->px_per_second = point_along((Point){0}, angle, vigour * px_per_second);
    }
}

static void flash_muzzle(Particles *particles, const Scene *scene, const Event *event) {
    if (event->actor >= scene->world->seat_count) return;
    const Sprite flash = {SPRITE_MUZZLE_FLASH, event->detail, 0,
                          sprite_direction(SPRITE_MUZZLE_FLASH, event->angle)};
    emit(particles,
         point_along(point_of_player(scene, event->actor), event->angle, MUZZLE_REACH_PX), flash,
         0.05f);
}

static void play(Particles *particles, const Scene *scene, const Event *event, Point at) {
    const int victim_tint =
        event->target == NO_SEAT ? TINT_SLIME : tint_of_seat(scene->world, event->target);
    switch (event->kind) {
    case EVENT_SHOT:
        flash_muzzle(particles, scene, event);
        break;
    case EVENT_DASH:
        burst(particles, at, TINT_WHITE, 5, 140);
        break;
    case EVENT_IMPACT:
        burst(particles, at, TINT_FIRE, 3, 160);
        break;
    case EVENT_EXPLOSION:
        emit(particles, at, (Sprite){.kind = SPRITE_BLAST}, 0.5f);
        burst(particles, at, TINT_FIRE, 16, 620);
        break;
    case EVENT_HIT:
        // A hit is confirmed a round trip late, when a predicted player has moved on.
        if (event->target < scene->world->seat_count) at = point_of_player(scene, event->target);
        burst(particles, at, victim_tint, 4, 220);
        break;
    case EVENT_KILL:
        emit(particles, at, (Sprite){.kind = SPRITE_BLAST}, 0.3f);
        burst(particles, at, victim_tint, 30, 560);
        break;
    case EVENT_CREATURE_KILL:
        burst(particles, at, TINT_SLIME, 12, 280);
        break;
    case EVENT_DOOR: // A door has its own animation.
        break;
    case EVENT_PICKUP:
    case EVENT_SPAWN:
        emit(particles, at, (Sprite){.kind = SPRITE_RIPPLE}, 0.4f);
        break;
    }
}

static void leave_smoke(void *particles, const Projectile *shot, Vec place) {
    if (shot->weapon == WEAPON_ROCKET)
        emit(particles, point_of_subpx(place.x, place.y), (Sprite){.kind = SPRITE_SMOKE}, 0.35f);
}

static void leave_trails(Particles *particles, const Canvas *canvas, const Scene *scene) {
    const World *world = scene->world;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        const Point at = point_of_player(scene, seat);
        if (pawn_as_drawn(scene, seat)->health > 0 && pawn_as_drawn(scene, seat)->dash_ticks > 0 &&
            canvas_shows(canvas, at, SIGHT_MARGIN_PX))
            emit(particles, at,
                 (Sprite){.kind = SPRITE_AFTERIMAGE, .variant = tint_of_seat(scene->world, seat)},
                 0.25f);
    }
    shots_visit_on_canvas(canvas, scene, leave_smoke, particles);
}

static bool is_alive(const Particle *particle) {
    return particle->age_seconds < particle->life_seconds;
}

void particles_advance(Particles *particles, const Canvas *canvas, const Scene *scene,
                       float elapsed_seconds) {
    // The exact effect of drag over the interval, so that sparks fly as far at any frame rate.
    const float kept = expf(-elapsed_seconds / DRAG_SECONDS), travel = DRAG_SECONDS * (1 - kept);
    for (Particle *particle = particles->items; particle < particles->items + PARTICLES_MAX;
         particle++) {
        if (!is_alive(particle)) continue;
        const Point speed = particle->px_per_second;
        particle->age_seconds += elapsed_seconds;
        particle->at =
            (Point){particle->at.x + speed.x * travel, particle->at.y + speed.y * travel};
        particle->px_per_second = (Point){speed.x * kept, speed.y * kept};
    }
    particles->detail = scene->detail;
    if (particles->trail_tick != scene->world->tick && !scene->world->paused &&
        scene->detail == DETAIL_FULL)
        leave_trails(particles, canvas, scene);
    particles->trail_tick = scene->world->tick;
    for (uint16_t i = 0; i < scene->events->count; i++) {
        const Event *event = &scene->events->items[i];
        const Point at = point_of_subpx(event->place.x, event->place.y);
        if (canvas_shows(canvas, at, SIGHT_MARGIN_PX)) play(particles, scene, event, at);
    }
}

void particles_draw(const Particles *particles, const Canvas *canvas, ParticleDepth depth) {
    for (uint32_t i = 0; i < PARTICLES_MAX; i++) {
        const Particle *particle = &particles->items[(particles->next + i) % PARTICLES_MAX];
        Sprite sprite = particle->sprite;
        const bool trail = sprite.kind == SPRITE_AFTERIMAGE || sprite.kind == SPRITE_SMOKE;
        if (!is_alive(particle) || trail != (depth == PARTICLES_UNDER)) continue;
        sprite.frame = (int)((float)SHEETS[sprite.kind].frames * particle->age_seconds /
                             particle->life_seconds);
        draw_sprite(canvas, particle->at, sprite);
    }
}
