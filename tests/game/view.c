// The test game's view. It has only the required parts, and a tone for each shot.
#include "tests/game/view.h"

static void sample_input(const PlayerControls *controls, void *input) {
    TestInput *own = input;
    own->aim = controls->aim;
    own->move = controls->move;
    own->fire = controls->held[TEST_ACTION_FIRE];
    own->dash = controls->pressed[TEST_ACTION_DASH];
    if (controls->pressed[TEST_ACTION_COLOUR])
        own->colour = (uint8_t)((own->colour + 1) % COLOUR_COUNT);
}

static void draw(const Canvas *canvas, const Scene *scene) {
    const World *world = scene->world;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        if (!world_player_is_alive(world, seat)) continue;
        const Point at = point_of_player(scene, seat);
        const uint16_t aim = seat == scene->seat ? canvas->own_aim : test_input(world, seat)->aim;
        canvas_line(canvas, at, point_along(at, aim, 2 * ROBOT_RADIUS_PX), 5, COLOUR_MUTED);
        canvas_disc(
            canvas, at, ROBOT_RADIUS_PX,
            colour_faded(colour_of_seat(world, seat), world->players[seat].away ? 0.3f : 1));
    }
}

const GameView test_view = {
    .game = &test_game,
    .title = "Laser tag",
    .summary = "The game that the engine's tests play.",
    .sample_input = sample_input,
    .draw = draw,
    .sounds = {[TEST_EVENT_SHOT] = TONE(1500, 260, 130), [TEST_EVENT_KILL] = NOISE(1400, 120, 900)},
};
