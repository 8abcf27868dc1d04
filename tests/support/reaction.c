#include "tests/support/reaction.h"

#include "shared/geometry/fixed.h"
#include "tests/support/testing.h"

#define REST_US SECOND_US
#define STEP_US (MILLISECOND_US / 2)

enum { PRESS_COUNT = 40, FRAMES_MAX = 100 };

static double drawn_x_subpx(const Picture *picture, uint8_t viewport) {
    const Body *body = viewport == 0 ? &picture->own_body : &picture->second_body;
    return body->x_subpx - (picture->tick + 1 - picture->time_ticks) * body->vx_subpx;
}

static const Field *move_field(const Game *game) {
    const Field *field = game->input;
    while (field->name && strcmp(field->name, "move") != 0)
        field++;
    assert_non_null(field->name);
    return field;
}

uint32_t reaction_worst_frames(Rig *rig, RigClient *client, uint8_t viewport) {
    const Picture *picture = &client->picture;
    Input *held = viewport == 0 ? &client->window.first.held : &client->window.second.held;
    const Field *move = move_field(rig->game);
    uint32_t worst_frames = 0;
    for (int press = 0; press < PRESS_COUNT; press++) {
        rig_run(rig, REST_US + random_next(&rig->random) % TICK_US);
        const double rest_x_subpx = drawn_x_subpx(picture, viewport);
        const uint32_t before = picture->frame_count;
        input_set(held, move, move_of_angle(press * HALF_TURN));
        while (drawn_x_subpx(picture, viewport) == rest_x_subpx &&
               picture->frame_count - before < FRAMES_MAX)
            rig_run(rig, STEP_US);
        worst_frames = MAX(worst_frames, picture->frame_count - before);
        rig_run(rig, 3 * TICK_US);
        input_set(held, move, 0);
    }
    return worst_frames;
}
