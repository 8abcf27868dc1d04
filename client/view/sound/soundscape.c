#include "client/view/sound/soundscape.h"

#include <math.h>

#include "games/arena/rules/state.h"

#define EARSHOT_PX 1000.0f
#define LOOP_EARSHOT_PX 420.0f
#define FULL_PAN_PX 500.0f
#define FAR_EAR_LOSS 0.8f // A sound wholly in one ear is tiring in headphones.
#define STALE_US (250 * MILLISECOND_US)

typedef struct {
    Soundscape heard;
    Point listener;
} Ears;

static void hear(Ears *ears, Sound sound, Point at) {
    const float earshot_px = (int)sound >= SOUND_FIRST_LOOP ? LOOP_EARSHOT_PX : EARSHOT_PX;
    const float right_px = at.x - ears->listener.x;
    const float nearness = 1 - hypotf(right_px, at.y - ears->listener.y) / earshot_px;
    Loudness *loudest = &ears->heard.sounds[sound];
    const float gain = nearness * nearness, pan = CLAMP(right_px / FULL_PAN_PX, -1, 1);
    if (nearness <= 0 || gain <= MAX(loudest->left, loudest->right)) return;
    *loudest = (Loudness){gain * (1 - FAR_EAR_LOSS * MAX(pan, 0)),
                          gain * (1 + FAR_EAR_LOSS * MIN(pan, 0))};
}

// What the player does to others is told to them however far away it happens.
static void hear_event(Ears *ears, const Event *event, uint16_t seat) {
    static const Sound plain[] = {
        [EVENT_DASH] = SOUND_DASH,           [EVENT_IMPACT] = SOUND_IMPACT,
        [EVENT_EXPLOSION] = SOUND_EXPLOSION, [EVENT_HIT] = SOUND_IMPACT,
        [EVENT_KILL] = SOUND_DEATH,          [EVENT_CREATURE_KILL] = SOUND_SPLAT,
        [EVENT_PICKUP] = SOUND_PICKUP,       [EVENT_SPAWN] = SOUND_SPAWN};
    const Point at = point_of_subpx(event->place.x, event->place.y);
    const bool taken = seat != NO_SEAT && event->target == seat;
    const bool given = seat != NO_SEAT && event->actor == seat && !taken;
    if (event->kind == EVENT_SHOT)
        hear(ears, (Sound)(SOUND_SHOT + event->detail % WEAPON_COUNT), at);
    else if (event->kind == EVENT_HIT && (taken || given))
        hear(ears, taken ? SOUND_HURT : SOUND_HIT, ears->listener);
    else if (event->kind == EVENT_DOOR)
        hear(ears, event->detail ? SOUND_DOOR_SHUT : SOUND_DOOR_OPEN, at);
    else if (event->kind < COUNT_OF(plain))
        hear(ears, plain[event->kind], at);
    if (event->kind == EVENT_KILL && given) hear(ears, SOUND_FRAG, ears->listener);
}

static void hear_loops(Ears *ears, const Scene *scene) {
    const World *world = scene->world;
    for (uint32_t i = 0; i < arena_of(world)->projectile_count; i++)
        if (arena_of(world)->projectiles[i].weapon == WEAPON_ROCKET)
            hear(ears, SOUND_ROCKET, point_of_body(scene, &arena_of(world)->projectiles[i].body));
    for (uint8_t i = 0; i < world->level->portal_count; i++) {
        const Portal *portal = &world->level->portals[i];
        if (portal->url[0] != '\0')
            hear(ears, SOUND_PORTAL, point_of_cell(portal->x_cell, portal->y_cell));
    }
}

Soundscape soundscape_of(const Scene *scene, const Point *listeners) {
    const uint16_t seats[VIEWPORTS_MAX] = {scene->seat, scene->second_seat};
    Ears ears = {0};
    for (int viewport = 0; viewport < (scene->split ? VIEWPORTS_MAX : 1); viewport++) {
        ears.listener = listeners[viewport];
        hear_loops(&ears, scene);
        for (uint16_t i = 0; scene->elapsed_us < STALE_US && i < scene->events->count; i++)
            hear_event(&ears, &scene->events->items[i], seats[viewport]);
    }
    return ears.heard;
}
