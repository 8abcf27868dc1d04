// How hockey looks and sounds. The map has the surroundings, and this file draws the rest.
#include "client/view/game_view.h"
#include "games/hockey/hockey.h"

static const Colour ICE = 0xffe4f1f8, BOARDS = 0xff2b3a55, INK = 0xff141a26, SHADOW = 0x30102040,
                    WOOD = 0xff9a6630, WHITE = 0xffffffff;

static void sample_input(const PlayerControls *controls, void *input) {
    *(HockeyInput *)input = (HockeyInput){.move = controls->move,
                                          .shoot = controls->held[ACTION_SHOOT],
                                          .pass = controls->pressed[ACTION_PASS]};
}

static void draw_rink(const Canvas *canvas, Box ice) {
    const Colour red = colour_faded(colour_of_team(TEAM_RED), 0.55f),
                 blue = colour_faded(colour_of_team(TEAM_BLUE), 0.55f);
    const Point centre = {ice.x + ice.width / 2, ice.y + ice.height / 2};
    canvas_round_rect(canvas, ice, CORNER_RADIUS_PX, ICE);
    canvas_rect(canvas, (Box){centre.x - 2, ice.y, 4, ice.height}, red);
    canvas_disc(canvas, centre, 64, ICE);
    canvas_ring(canvas, centre, 64, 3, blue);
    canvas_disc(canvas, centre, 10, blue);
    for (int side = -1; side <= 1; side += 2) {
        const float reach = (float)side * ice.width;
        canvas_rect(canvas, (Box){centre.x + reach / 7 - 4, ice.y, 8, ice.height}, blue);
        for (int wing = -1; wing <= 1; wing += 2) {
            const Point spot = {centre.x + reach * 0.33f, centre.y + (float)wing * ice.height / 4};
            canvas_ring(canvas, spot, 54, 2, red);
            canvas_disc(canvas, spot, 6, red);
        }
    }
    canvas_outline(canvas, box_grown(ice, 6), CORNER_RADIUS_PX + 6, 12, BOARDS);
    canvas_outline(canvas, box_grown(ice, 1), CORNER_RADIUS_PX + 1, 3, 0xfff2c744);
}

static void draw_goal(const Canvas *canvas, const Scene *scene, Team team) {
    const Area goal = goal_of(scene->world, team);
    const Box net = box_of_area(goal);
    const Hockey *confirmed = hockey_of(scene->confirmed);
    const bool flashing = confirmed->stoppage_ticks / 10 % 2 && body_is_in(&confirmed->puck, goal);
    const Colour colour = colour_of_team(team);
    if (flashing)
        canvas_round_rect(canvas, box_grown(net, 28), 40, colour_faded(COLOUR_WARP, 0.6f));
    const float mouth = net.x < box_of_area(rink_of(scene->world)).x ? net.x + net.width : net.x;
    canvas_round_rect(canvas, box_grown(net, 5), 8, colour);
    canvas_rect(canvas, net, ICE);
    canvas_rect(canvas, (Box){mouth - 5, net.y, 10, net.height}, ICE);
    canvas_rect(canvas, (Box){mouth - 1, net.y, 2, net.height}, colour);
    for (int x = 4; x < (int)net.width; x += 8)
        canvas_rect(canvas, (Box){net.x + (float)x, net.y, 1, net.height}, 0x60405070);
    for (int y = 4; y < (int)net.height; y += 8)
        canvas_rect(canvas, (Box){net.x, net.y + (float)y, net.width, 1}, 0x60405070);
}

// A streak behind a body, which is longer the faster it goes.
static void draw_streak(const Canvas *canvas, Point at, const Body *body, float width,
                        Colour tint) {
    const Point step = point_of_subpx(body->vx_subpx, body->vy_subpx);
    for (int ticks = 2; ticks <= 6; ticks += 2)
        canvas_line(canvas, at, (Point){at.x - step.x * (float)ticks, at.y - step.y * (float)ticks},
                    width, colour_faded(tint, 0.12f));
}

static void draw_skater(const Canvas *canvas, const Scene *scene, uint16_t seat) {
    const Skater *skater = skater_of(scene->world, seat);
    const Point at = point_of_player(scene, seat);
    const float opacity = is_playing(scene->world, seat) ? 1 : 0.3f;
    const Colour shirt = colour_faded(colour_of_seat(scene->world, seat), opacity),
                 ink = colour_faded(INK, opacity);
    // The stick and the shoulders swing back as a shot winds up.
    const uint16_t swing = angle_wrap(skater->facing + 4 * skater->wind_up_ticks);
    const Point left = point_along(at, angle_wrap(swing - QUARTER_TURN), 8),
                right = point_along(at, angle_wrap(swing + QUARTER_TURN), 8),
                heel = point_along(at, angle_wrap(swing + 70), STICK_PX + 2);
    if (skater->rest_ticks > SPRINT_REST_TICKS - 25)
        draw_streak(canvas, at, &skater->body, 22, shirt);
    canvas_disc(canvas, (Point){at.x + 2, at.y + 4}, SKATER_RADIUS_PX + 1, SHADOW);
    if (seat == scene->seat) canvas_ring(canvas, at, SKATER_RADIUS_PX + 7, 3, COLOUR_WARP);
    canvas_line(canvas, right, heel, 3, colour_faded(WOOD, opacity));
    canvas_line(canvas, heel, point_along(at, swing, STICK_PX + 9), 4, ink);
    canvas_line(canvas, left, right, 18, ink);
    canvas_line(canvas, left, right, 15, shirt);
    canvas_disc(canvas, point_along(at, skater->facing, 4), 7, ink);
    canvas_disc(canvas, point_along(at, skater->facing, 2), 6, colour_faded(WHITE, opacity));
}

static void draw(const Canvas *canvas, const Scene *scene) {
    const World *world = scene->world;
    const Body *puck = &hockey_of(world)->puck;
    const Point at = point_of_body(scene, puck);
    draw_rink(canvas, box_of_area(rink_of(world)));
    draw_goal(canvas, scene, TEAM_BLUE);
    draw_goal(canvas, scene, TEAM_RED);
    if (is_face_off(world))
        canvas_ring(canvas, at, 8 + (float)hockey_of(world)->stoppage_ticks, 3, BOARDS);
    else
        draw_streak(canvas, at, puck, 2 * PUCK_RADIUS_PX - 2, BOARDS);
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world->players[seat].present) draw_skater(canvas, scene, seat);
    canvas_disc(canvas, at, PUCK_RADIUS_PX + 1, INK);
    canvas_ring(canvas, at, PUCK_RADIUS_PX - 2, 1, COLOUR_FAINT);
}

static void mark_minimap(const MinimapArea *minimap, const Scene *scene) {
    minimap_mark(minimap, point_of_body(scene, &hockey_of(scene->world)->puck), 5, WHITE);
}

const GameView hockey_view = {
    .game = &hockey_game,
    .title = "Hockey",
    .summary = "Two teams, one puck and very little grip.",
    .sample_input = sample_input,
    .draw = draw,
    .mark_minimap = mark_minimap,
    .sounds = {[EVENT_SHOT] = NOISE(7000, 900, 140),
               [EVENT_PASS] = NOISE(3000, 1200, 60),
               [EVENT_SPRINT] = NOISE(2500, 8000, 220),
               [EVENT_CATCH] = TONE(520, 300, 40),
               [EVENT_BOUNCE] = TONE(190, 70, 110),
               [EVENT_WHISTLE] = TONE(2500, 2700, 300),
               [EVENT_GOAL] = {.notes = {{WAVE_SAW, 233, 233, 25, 1500, 0},
                                         {WAVE_SAW, 294, 294, 20, 1500, 0},
                                         {WAVE_NOISE, 1500, 2500, 25, 1900, 100}}}},
};
