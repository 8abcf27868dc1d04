// How Tiled's grid of squares becomes the simulation's grid of cells.
#include "server/cook/cooker.h"

#include <string.h>

#include "server/cook/layer_data.h"

enum {
    CELL_MIN_PX = 8,      // Smaller squares are grouped into larger cells,
    ARENA_MIN_CELLS = 16, // as long as the map keeps this many cells on each side.
};

static void include_tiles(Cooker *cooker, const xmlNode *node, const LayerContext *context) {
    (void)context;
    cooker->grid = bounds_union(cooker->grid, layer_data_extent(cooker->report, node));
}

static bool read_extent(Cooker *cooker, const xmlNode *map) {
    Report *report = cooker->report;
    Bounds *grid = &cooker->grid;
    if (xml_flag(report, map, "infinite", false))
        visit_layers(cooker, map, &(LayerVisitor){.tile_layer = include_tiles});
    if (bounds_empty(*grid)) {
        grid->right =
            (int32_t)xml_integer(report, map, "width", XML_REQUIRED, 1, ART_GRID_SIDE_MAX);
        grid->bottom =
            (int32_t)xml_integer(report, map, "height", XML_REQUIRED, 1, ART_GRID_SIDE_MAX);
    }
    const int32_t columns = grid->right - grid->left, rows = grid->bottom - grid->top;
    return MAX(columns, rows) <= ART_GRID_SIDE_MAX ||
           REFUSE(report, map, "the tiles span %d x %d, and the limit is %d a side; erase strays",
                  columns, rows, ART_GRID_SIDE_MAX);
}

static int32_t divide_up(int32_t value, int32_t by) { return (value + by - 1) / by; }

// A cell's side is the shorter side of a square, or a multiple or a fraction of it.
static int32_t choose_cell_px(const ArtGrid *grid, int32_t width_px, int32_t height_px) {
    const int32_t square_px = MIN(grid->square_width_px, grid->square_height_px);
    int32_t cell_px = square_px / divide_up(square_px, ART_CELL_MAX_PX);
    while (cell_px < CELL_MIN_PX &&
           (cell_px + square_px) * ARENA_MIN_CELLS <= MIN(width_px, height_px))
        cell_px += square_px;
    return MAX(cell_px, divide_up(MAX(width_px, height_px), LEVEL_SIDE_MAX_CELLS));
}

static bool choose_cells(Report *report, const xmlNode *map, Level *level) {
    const ArtGrid *grid = &level->art.grid;
    const int32_t width_px = grid->columns * grid->square_width_px;
    const int32_t height_px = grid->rows * grid->square_height_px;
    const int32_t cell_px = choose_cell_px(grid, width_px, height_px);
    if (cell_px > ART_CELL_MAX_PX)
        return REFUSE(report, map, "the map is %d x %d pixels, and the limit is %d a side; crop it",
                      width_px, height_px, ART_CELL_MAX_PX * LEVEL_SIDE_MAX_CELLS);
    level->art.cell_px = (uint16_t)cell_px;
    level->art.picture_px = (Bounds){0, 0, width_px, height_px};
    level->width_cells = (uint16_t)divide_up(width_px, cell_px);
    level->height_cells = (uint16_t)divide_up(height_px, cell_px);
    return true;
}

static uint16_t read_square_side(Report *report, const xmlNode *map, const char *name) {
    return (uint16_t)xml_integer(report, map, name, XML_REQUIRED, 1, TEXTURE_SIDE_MAX_PX);
}

bool cook_layout(Cooker *cooker, const xmlNode *map) {
    Report *report = cooker->report;
    const char *orientation = xml_text(map, "orientation", "orthogonal");
    if (strcmp(orientation, "orthogonal") != 0)
        return REFUSE(report, map, "%s maps are not supported; draw an orthogonal one",
                      orientation);
    if (!read_extent(cooker, map)) return false;

    LevelArt *art = &cooker->level->art;
    const char *order = xml_text(map, "renderorder", "right-down");
    art->grid = (ArtGrid){.columns = (uint16_t)(cooker->grid.right - cooker->grid.left),
                          .rows = (uint16_t)(cooker->grid.bottom - cooker->grid.top),
                          .leftwards = strstr(order, "left") != NULL,
                          .upwards = strstr(order, "up") != NULL};
    art->grid.square_width_px = read_square_side(report, map, "tilewidth");
    art->grid.square_height_px = read_square_side(report, map, "tileheight");
    cooker->origin_px = (MapPoint){(double)cooker->grid.left * art->grid.square_width_px,
                                   (double)cooker->grid.top * art->grid.square_height_px};
    art->background_rgb = xml_argb(report, map, "backgroundcolor", 0) & 0xffffff;
    art->parallax_origin = point_to_fine(
        (MapPoint){xml_real(report, map, "parallaxoriginx", 0) - cooker->origin_px.x,
                   xml_real(report, map, "parallaxoriginy", 0) - cooker->origin_px.y});
    return !report->failed && choose_cells(report, map, cooker->level);
}
