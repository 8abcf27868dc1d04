#include "client/view/world/prediction_outlines.h"

#include <stdio.h>

enum { RADIUS_PX = 21, LEGEND_RISE_PX = 64, LINE_PX = 18 };

static void outline_players(const Canvas *canvas, const World *world, float radius, Colour colour) {
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        const Body *body = world_player_body(world, seat);
        const Point at = point_of_subpx(body->x_subpx, body->y_subpx);
        if (world_player_is_alive(world, seat) && canvas_shows(canvas, at, CELL_PX))
            canvas_ring(canvas, at, radius, 2, colour);
    }
}

static void draw_legend(const Canvas *canvas, const Scene *scene) {
    const uint32_t ahead_ticks = scene->world->tick - scene->confirmed->tick;
    char predicted[48], others[48] = "Others are drawn as predicted";
    snprintf(predicted, sizeof predicted, "Predicted: %u ms ahead",
             ahead_ticks * 1000 / TICKS_PER_SECOND);
    if (scene->interpolating)
        snprintf(others, sizeof others, "Others are drawn %.0f ms behind you",
                 (double)(scene->others_age_ticks + scene->blend - 1) * 1000 / TICKS_PER_SECOND);
    const Point top = {(float)canvas->area.x + (float)canvas->area.w / 2,
                       (float)(canvas->area.y + canvas->area.h - LEGEND_RISE_PX)};
    canvas_rect(canvas, (Box){top.x - 135, top.y - 13, 270, 2 * LINE_PX + 26}, COLOUR_PANEL);
    canvas_text(canvas, top, 13, COLOUR_GOOD, "Confirmed by the server");
    canvas_text(canvas, (Point){top.x, top.y + LINE_PX}, 13, COLOUR_BAD, predicted);
    canvas_text(canvas, (Point){top.x, top.y + 2 * LINE_PX}, 13, COLOUR_TEXT, others);
}

void prediction_outlines_draw(const Canvas *canvas, const Scene *scene) {
    outline_players(canvas, scene->confirmed, RADIUS_PX, COLOUR_GOOD);
    outline_players(canvas, scene->world, RADIUS_PX + 3, COLOUR_BAD);
    draw_legend(canvas, scene);
}
