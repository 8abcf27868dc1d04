#include "client/view/world/portals.h"

#include <math.h>

#include "client/view/hud/hud.h"
#include "shared/level/url.h"
#include "shared/sim/portals.h"

enum {
    LABEL_DROP_PX = PORTAL_RADIUS_PX + 16,
    LABEL_WIDTH_MAX = 200,
    HINT_WIDTH = 330,
    HINT_RISE = 120
};

static Point centre_of(const Portal *portal) {
    return point_of_cell(portal->x_cell, portal->y_cell);
}

static bool is_shown(const Canvas *canvas, const Portal *portal) {
    return portal->url[0] != '\0' && canvas_shows(canvas, centre_of(portal), 2 * CELL_PX);
}

void portals_advance(Portals *portals, const Scene *scene) {
    const World *world = scene->world;
    portals->underfoot = 0;
    if (scene->seat >= world->seat_count || !world_player_is_alive(world, scene->seat)) return;
    const uint8_t under = portal_under(world, scene->seat);
    portals->armed |= under == 0;
    if (portals->armed) portals->underfoot = under;
}

void portals_draw(const Portals *portals, const Canvas *canvas, const Scene *scene,
                  SDL_Texture *frames) {
    const Level *level = scene->world->level;
    for (uint8_t i = 0; i < level->portal_count; i++) {
        const Portal *portal = &level->portals[i];
        if (!is_shown(canvas, portal)) continue;
        const bool lit = portals->underfoot == i + 1;
        const int frame = (int)(scene->world->tick / (lit ? 1 : 3) % PORTAL_FRAMES),
                  side = PORTAL_SIDE_PX;
        if (canvas->anim_usage) anim_usage_note(canvas->anim_usage, PORTAL_ANIMATION, "portal");
        canvas_copy(canvas, frames, (SDL_Rect){frame * side, lit * side, side, side},
                    centre_of(portal));
    }
}

static void draw_name(const Ui *ui, Point at, const char *destination) {
    const TextStyle style =
        BOLD(12, COLOUR_PORTAL, .align = ALIGN_CENTRE, .width_max = LABEL_WIDTH_MAX);
    const Path text = path_format("to %s", destination);
    const float width = ui_text_width(ui, style, text.text) + 16;
    ui_panel(ui, (Box){at.x - width / 2, at.y - 10, width, 20}, COLOUR_PANEL);
    ui_text(ui, at.x, at.y, style, text.text);
}

// Only the server knows whether a neighbour hosts a map, so the hint allows for both.
static void draw_hint(const Ui *ui, Point at, const char *destination, bool to_map) {
    const TextStyle title =
        BOLD(13, COLOUR_TEXT, .align = ALIGN_CENTRE, .width_max = HINT_WIDTH - 20);
    const TextStyle detail =
        REGULAR(12, COLOUR_MUTED, .align = ALIGN_CENTRE, .width_max = HINT_WIDTH - 20);
    const char *condition =
        to_map ? "Unless another server hosts that map, most of the people here must join you."
               : "";
    const float x = CLAMP(at.x, HINT_WIDTH / 2.0f, ui->width - HINT_WIDTH / 2.0f);
    const float height = 32 + ui_paragraph_height(ui, detail, condition);
    // Above the portal, if the gauges leave no room below.
    const bool fits = at.y + height < ui->height - HUD_FOOT_HEIGHT;
    const Box card = {x - HINT_WIDTH / 2.0f, fits ? at.y - 10 : at.y - HINT_RISE - height,
                      HINT_WIDTH, height};
    ui_card(ui, card, COLOUR_PORTAL);
    ui_print(ui, x, card.y + 17, title, "Stay for %g s to travel to %s",
             (double)PORTAL_DWELL_TICKS / TICKS_PER_SECOND, destination);
    ui_paragraph(ui, x, card.y + 26, detail, condition);
}

void portals_label(const Portals *portals, const Ui *ui, const Canvas *canvas, const Scene *scene) {
    const Level *level = scene->world->level;
    for (uint8_t i = 0; i < level->portal_count; i++) {
        const Portal *portal = &level->portals[i];
        Url url;
        Error error;
        if (!is_shown(canvas, portal) || !url_parse(portal->url, &url, &error)) continue;
        const bool to_map = url.host[0] == '\0';
        const char *map = url.map.text[0] ? url.map.text : level->name;
        const char *destination = to_map ? map : url.host;
        Point at = centre_of(portal);
        at.y += LABEL_DROP_PX;
        at = canvas_project(canvas, at, ui->width, ui->height);
        if (portals->underfoot == i + 1)
            draw_hint(ui, at, destination, to_map);
        else
            draw_name(ui, at, destination);
    }
}
