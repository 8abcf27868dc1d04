#include "client/view/world/labels.h"

enum { LABEL_RISE_PX = 22 };

static void draw_name(const Ui *ui, const Scene *scene, uint16_t seat, float x, float y) {
    const Player *player = &scene->world->players[seat];
    TextStyle style = BOLD(11, COLOUR_TEXT, .align = ALIGN_CENTRE, .width_max = 110);
    // A dark plate keeps the name readable on any floor.
    const float width = ui_text_width(ui, style, player->name) + 6;
    ui_fill(ui, (Box){x - width / 2, y - 6, width, 13}, COLOUR_PANEL);
    if (seat != scene->seat) style.colour = colour_of_seat(scene->world, seat);
    if (player->away) style.colour = COLOUR_MUTED;
    ui_text(ui, x, y, style, player->name);
}

void labels_draw(const GameView *view, const Ui *ui, const Canvas *canvas, const Scene *scene) {
    for (uint16_t seat = 0; seat < scene->world->seat_count; seat++) {
        if (!world_player_is_alive(scene->world, seat)) continue;
        Point at = point_of_player(scene, seat);
        if (!canvas_shows(canvas, at, CELL_PX)) continue;
        at.y -= LABEL_RISE_PX;
        at = canvas_project(canvas, at, ui->width, ui->height);
        if (scene->detail != DETAIL_AGGRESSIVE_LOD) draw_name(ui, scene, seat, at.x, at.y - 11);
        if (scene->world->players[seat].away)
            ui_text(ui, at.x, at.y, BOLD(10, COLOUR_WARP, .align = ALIGN_CENTRE), "AWAY");
        else if (view->draw_label)
            view->draw_label(ui, scene, seat, at);
    }
}
