// The view: how keys become input, and how the game looks and sounds. Only the client has this
// file. It may use floats, and must not change the world.
#include "template/state.h"

#include "client/view/game_view.h"

static void sample_input(const PlayerControls *controls, void *input) {
    RunnerInput *out = input;
    out->move = controls->move;
    out->dash = controls->pressed[ACTION_DASH];
}

static void draw(const Canvas *canvas, const Scene *scene) {
    const World *world = scene->world;
    const State *state = state_of(world);
    canvas_disc(canvas, point_of_body(scene, &state->coin), COIN_RADIUS_PX, 0xffffd84a);
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        if (!world->players[seat].present) continue;
        const Point at = point_of_player(scene, seat);
        canvas_disc(canvas, at, RUNNER_RADIUS_PX, colour_of_seat(world, seat));
        if (state->runners[seat].rest_ticks == 0)
            canvas_ring(canvas, at, RUNNER_RADIUS_PX, 2, COLOUR_TEXT);
    }
}

const GameView starter_view = {
    .game = &starter_game,
    .title = "Starter",
    .summary = "Be the first to reach the coin.",
    .sample_input = sample_input,
    .draw = draw,
    .sounds = {[EVENT_DASH] = NOISE(2000, 6000, 150), [EVENT_COIN] = TONE(900, 1800, 150)},
};
