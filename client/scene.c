#include "client/scene.h"

#include "client/prediction/interpolation.h"

static Vec moved(Vec place, float x_subpx, float y_subpx, Offset offset) {
    return vec_add(place, (Vec){(int32_t)(x_subpx + offset.x_px * SUBPX_PER_PX),
                                (int32_t)(y_subpx + offset.y_px * SUBPX_PER_PX)});
}

Vec scene_body_place(const Scene *scene, const Body *body) {
    const Offset offset =
        scene->smoothing ? smoothing_offset(scene->smoothing, scene->world, body) : (Offset){0};
    const float ticks = scene->blend - 1;
    return moved(body_place(body), ticks * (float)body->vx_subpx, ticks * (float)body->vy_subpx,
                 offset);
}

Vec scene_player_place(const Scene *scene, uint16_t seat) {
    if (!scene_interpolates(scene, seat))
        return scene_body_place(scene, world_player_body(scene->world, seat));
    return moved(interpolation_place(scene->world, seat, scene->others_age_ticks), 0, 0,
                 smoothing_past_offset(scene->smoothing, seat));
}
