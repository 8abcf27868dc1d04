#include "client/view/hud/minimap.h"

#include <math.h>

enum {
    SIDE_MAX_CELLS = 128,
    SCROLL_CELLS = 4, // It moves in steps, so the walls are seldom painted again.
    SIDE_POINTS = 150,
    BORDER_POINTS = 4,
};

#define COLOUR_FLOOR UINT32_C(0xff35425c)

static int first_cell(int centre_px, int map_cells) {
    const int first = (centre_px / CELL_PX - SIDE_MAX_CELLS / 2) / SCROLL_CELLS * SCROLL_CELLS;
    return CLAMP(first, 0, MAX(map_cells - SIDE_MAX_CELLS, 0));
}

static SDL_Rect cells_around(const Level *level, SDL_Rect area_px) {
    return (SDL_Rect){first_cell(area_px.x + area_px.w / 2, level->width_cells),
                      first_cell(area_px.y + area_px.h / 2, level->height_cells),
                      MIN(level->width_cells, SIDE_MAX_CELLS),
                      MIN(level->height_cells, SIDE_MAX_CELLS)};
}

static void paint_walls(Minimap *minimap, const Level *level, SDL_Rect cells) {
    if (hash_equal(&minimap->level_hash, &level->hash) && SDL_RectEquals(&minimap->cells, &cells))
        return;
    void *pixels;
    int pitch;
    if (SDL_LockTexture(minimap->walls, NULL, &pixels, &pitch) != 0) return;
    for (int y = 0; y < cells.h; y++) {
        Colour *row = (Colour *)pixels + y * (pitch / (int)sizeof(Colour));
        for (int x = 0; x < cells.w; x++)
            row[x] = level_solid(level, cells.x + x, cells.y + y) ? COLOUR_BACKDROP : COLOUR_FLOOR;
    }
    SDL_UnlockTexture(minimap->walls);
    minimap->level_hash = level->hash;
    minimap->cells = cells;
}

void minimap_mark(const MinimapArea *shown, Point at, float size, Colour colour) {
    const float across = (at.x / CELL_PX - (float)shown->cells.x) / (float)shown->cells.w;
    const float down = (at.y / CELL_PX - (float)shown->cells.y) / (float)shown->cells.h;
    if (MIN(across, down) < 0 || MAX(across, down) > 1) return;
    ui_icon(shown->ui, shown->box.x + across * shown->box.width,
            shown->box.y + down * shown->box.height, size, ICON_DISC, colour);
}

static void mark_ringed(const MinimapArea *shown, Point at, Colour ring, Colour middle) {
    minimap_mark(shown, at, 10, ring);
    minimap_mark(shown, at, 5.5f, middle);
}

void minimap_mark_area(const MinimapArea *shown, Area area, Colour colour) {
    const float cell = shown->box.width / (float)shown->cells.w;
    const SDL_Rect whole = {area.x_cell, area.y_cell, area.width_cells, area.height_cells};
    SDL_Rect part;
    if (!SDL_IntersectRect(&whole, &shown->cells, &part)) return;
    ui_fill(shown->ui,
            (Box){shown->box.x + cell * (float)(part.x - shown->cells.x),
                  shown->box.y + cell * (float)(part.y - shown->cells.y), cell * (float)part.w,
                  cell * (float)part.h},
            colour);
}

static void mark_portals(const MinimapArea *shown, const Level *level) {
    for (uint8_t i = 0; i < level->portal_count; i++) {
        const Portal *portal = &level->portals[i];
        if (portal->url[0] != '\0')
            mark_ringed(shown, point_of_cell(portal->x_cell, portal->y_cell), COLOUR_PORTAL,
                        COLOUR_BACKDROP);
    }
}

// A player sees their own side, and a spectator everyone.
void minimap_mark_players(const MinimapArea *shown, const Scene *scene) {
    const World *world = scene->world;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world_player_is_alive(world, seat) &&
            (scene->seat >= world->seat_count ||
             players_are_allies(&world->players[seat], &world->players[scene->seat])))
            minimap_mark(shown, point_of_player(scene, seat), 6.5f, colour_of_seat(world, seat));
    const uint16_t focus = scene_focus(scene);
    if (focus != NO_SEAT)
        mark_ringed(shown, point_of_player(scene, focus), COLOUR_TEXT,
                    colour_of_seat(world, focus));
}

MinimapArea minimap_draw(Minimap *minimap, const Ui *ui, const Canvas *canvas, const Scene *scene,
                         float bottom) {
    if (!minimap->walls)
        minimap->walls =
            SDL_CreateTexture(ui->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                              SIDE_MAX_CELLS, SIDE_MAX_CELLS);
    const SDL_Rect cells = cells_around(scene->world->level, canvas->area);
    paint_walls(minimap, scene->world->level, cells);

    // A whole number of pixels to a cell keeps walls of one thickness alike.
    const float fitting_px = SIDE_POINTS * ui->px_per_point / (float)MAX(cells.w, cells.h);
    const float cell_points = MAX(roundf(fitting_px), 1) / ui->px_per_point;
    const float width = cell_points * (float)cells.w, height = cell_points * (float)cells.h;
    const Box box = {ui->width - UI_MARGIN - BORDER_POINTS - width, bottom - BORDER_POINTS - height,
                     width, height};
    ui_panel(ui,
             (Box){box.x - BORDER_POINTS, box.y - BORDER_POINTS, width + 2 * BORDER_POINTS,
                   height + 2 * BORDER_POINTS},
             COLOUR_BACKDROP);
    ui_picture(ui, box, minimap->walls, (SDL_Rect){0, 0, cells.w, cells.h});
    const MinimapArea shown = {ui, cells, box};
    mark_portals(&shown, scene->world->level);
    return shown;
}

void minimap_destroy(Minimap *minimap) {
    if (minimap->walls) SDL_DestroyTexture(minimap->walls);
}
