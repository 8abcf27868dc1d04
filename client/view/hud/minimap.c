#include "client/view/hud/minimap.h"

#include <math.h>

#include "games/arena/rules/state.h"

enum {
    SIDE_MAX_CELLS = 128,
    SCROLL_CELLS = 4, // It moves in steps, so the walls are seldom painted again.
    SIDE_POINTS = 150,
    BORDER_POINTS = 4,
    CREATURE_MARKS_MAX = 256,
};

#define COLOUR_FLOOR UINT32_C(0xff35425c)

// Where the cells are on screen.
typedef struct {
    const Ui *ui;
    SDL_Rect cells;
    Box box;
} Chart;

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

static void mark(const Chart *chart, Point at, float size, Colour colour) {
    const float across = (at.x / CELL_PX - (float)chart->cells.x) / (float)chart->cells.w;
    const float down = (at.y / CELL_PX - (float)chart->cells.y) / (float)chart->cells.h;
    if (MIN(across, down) < 0 || MAX(across, down) > 1) return;
    ui_icon(chart->ui, chart->box.x + across * chart->box.width,
            chart->box.y + down * chart->box.height, size, ICON_DISC, colour);
}

static void mark_ringed(const Chart *chart, Point at, Colour ring, Colour middle) {
    mark(chart, at, 10, ring);
    mark(chart, at, 5.5f, middle);
}

static void mark_doors(const Chart *chart, const World *world) {
    const float cell = chart->box.width / (float)chart->cells.w;
    for (uint8_t i = 0; i < arena_of(world)->door_count; i++) {
        const Area area = world->level->objects[arena_of(world)->doors[i].object].area;
        const SDL_Rect whole = {area.x_cell, area.y_cell, area.width_cells, area.height_cells};
        SDL_Rect part;
        if (!SDL_IntersectRect(&whole, &chart->cells, &part)) continue;
        ui_fill(chart->ui,
                (Box){chart->box.x + cell * (float)(part.x - chart->cells.x),
                      chart->box.y + cell * (float)(part.y - chart->cells.y), cell * (float)part.w,
                      cell * (float)part.h},
                arena_of(world)->doors[i].shut ? COLOUR_BAD : COLOUR_GOOD);
    }
}

// Where they are the enemy, so that the last of a wave can be found.
static void mark_creatures(const Chart *chart, const Scene *scene) {
    const World *world = scene->world;
    if (world->match.mode != MODE_COOP) return;
    for (uint16_t i = 0, marked = 0;
         i < arena_of(world)->creature_count && marked < CREATURE_MARKS_MAX; i++) {
        if (arena_of(world)->creatures[i].health == 0) continue;
        mark(chart, point_of_creature(scene, i), 3.5f, COLOUR_CREATURE);
        marked++;
    }
}

static Colour colour_of_pickup(const LevelObject *pickup) {
    if (pickup->class_index == CLASS_HEALTH) return COLOUR_GOOD;
    return 0xff000000 | WEAPON_LABELS[pickup_weapon(pickup)].rgb;
}

static void mark_places(const Chart *chart, const World *world) {
    const Level *level = world->level;
    for (uint16_t i = 0; i < arena_of(world)->pickup_count; i++) {
        const LevelObject *marker = &level->objects[arena_of(world)->pickups[i].marker];
        if (arena_of(world)->pickups[i].respawn_ticks == 0)
            mark(chart, point_of_cell(marker->area.x_cell, marker->area.y_cell), 4,
                 colour_of_pickup(marker));
    }
    for (uint8_t i = 0; i < level->portal_count; i++) {
        const Portal *portal = &level->portals[i];
        if (portal->url[0] != '\0')
            mark_ringed(chart, point_of_cell(portal->x_cell, portal->y_cell), COLOUR_PORTAL,
                        COLOUR_BACKDROP);
    }
}

// A player sees their own side, and a spectator everyone.
static void mark_pawns(const Chart *chart, const Scene *scene) {
    const World *world = scene->world;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (arena_of(world)->pawns[seat].health > 0 &&
            (scene->seat >= world->seat_count ||
             players_are_allies(&world->players[seat], &world->players[scene->seat])))
            mark(chart, point_of_pawn(scene, seat), 6.5f, colour_of_seat(world, seat));
    const uint16_t focus = scene_focus(scene);
    if (focus != NO_SEAT)
        mark_ringed(chart, point_of_pawn(scene, focus), COLOUR_TEXT, colour_of_seat(world, focus));
}

void minimap_draw(Minimap *minimap, const Ui *ui, const Stage *stage, const Scene *scene,
                  float bottom) {
    if (!minimap->walls)
        minimap->walls =
            SDL_CreateTexture(ui->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                              SIDE_MAX_CELLS, SIDE_MAX_CELLS);
    if (!minimap->walls) return;
    const SDL_Rect cells = cells_around(scene->world->level, stage->area);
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
    const Chart chart = {ui, cells, box};
    mark_doors(&chart, scene->world);
    mark_places(&chart, scene->world);
    mark_creatures(&chart, scene);
    mark_pawns(&chart, scene);
}

void minimap_destroy(Minimap *minimap) {
    if (minimap->walls) SDL_DestroyTexture(minimap->walls);
}
