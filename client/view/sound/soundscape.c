#include "client/view/sound/soundscape.h"

#include <math.h>

#define EARSHOT_PX 1000.0f
#define LOOP_EARSHOT_PX 420.0f
#define FULL_PAN_PX 500.0f
#define FAR_EAR_LOSS 0.8f // A sound wholly in one ear is tiring in headphones.
#define STALE_US (250 * MILLISECOND_US)

void listener_hear(Listener *listener, int sound, Point at) {
    const float earshot_px = sound_loops(listener->sounds, sound) ? LOOP_EARSHOT_PX : EARSHOT_PX;
    const float right_px = at.x - listener->at.x;
    const float nearness = 1 - hypotf(right_px, at.y - listener->at.y) / earshot_px;
    Loudness *loudest = &listener->heard.sounds[sound];
    const float gain = nearness * nearness, pan = CLAMP(right_px / FULL_PAN_PX, -1, 1);
    if (nearness <= 0 || gain <= MAX(loudest->left, loudest->right)) return;
    *loudest = (Loudness){gain * (1 - FAR_EAR_LOSS * MAX(pan, 0)),
                          gain * (1 + FAR_EAR_LOSS * MIN(pan, 0))};
}

static void hear_events(Listener *listener, const Scene *scene) {
    for (uint16_t i = 0; i < listener->event_count; i++) {
        const Event *event = &scene->events->items[i];
        listener_hear(listener, event->kind, point_of_subpx(event->place.x, event->place.y));
    }
}

static void hear_portals(Listener *listener, const Level *level) {
    for (uint8_t i = 0; i < level->portal_count; i++) {
        const Portal *portal = &level->portals[i];
        if (portal->url[0] != '\0')
            listener_hear(listener, SOUND_PORTAL, point_of_cell(portal->x_cell, portal->y_cell));
    }
}

Soundscape soundscape_of(const Scene *scene, const Point *listeners, const Sound *sounds,
                         void (*hear)(Listener *listener, const Scene *scene)) {
    Listener listener = {.event_count = scene->elapsed_us < STALE_US ? scene->events->count : 0,
                         .sounds = sounds};
    for (int viewport = 0; viewport < (scene->split ? VIEWPORTS_MAX : 1); viewport++) {
        listener.at = listeners[viewport];
        listener.seat = viewport == 0 ? scene->seat : scene->second_seat;
        hear_portals(&listener, scene->world->level);
        (hear ? hear : hear_events)(&listener, scene);
    }
    return listener.heard;
}
