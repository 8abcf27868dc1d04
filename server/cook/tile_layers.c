// Art and walls from a tile layer.
#include "server/cook/cooker.h"

#include "server/cook/layer_data.h"

static void add_walls(Cooker *cooker, const LayerContext *context, const SourceTile *tile,
                      uint32_t gid, uint32_t index) {
    const LevelArt *art = &cooker->level->art;
    const uint32_t column = index % art->grid.columns, row = index / art->grid.columns;
    const MapPoint size_px = {art->grid.square_width_px, art->grid.square_height_px};
    const MapPoint top_left = {context->offset_px.x + column * size_px.x,
                               context->offset_px.y + row * size_px.y};
    const bool may_block = tile && layer_tiles_may_block(context);
    if (context->collision || context->solid || (may_block && tile->solid)) {
        coverage_add_box(&cooker->walls, top_left, size_px);
    } else if (may_block && tile->outline_count > 0) {
        const Quad quad = quad_moved(tile_quad_on_grid(&tile->shape, gid, &art->grid),
                                     (MapPoint){top_left.x, top_left.y + size_px.y});
        coverage_add_tile(&cooker->walls, tile, &quad);
    }
}

// Turns the gids into squares in place, and returns whether any is drawn.
static bool place_tiles(Cooker *cooker, const xmlNode *node, const LayerContext *context,
                        uint32_t *squares, uint32_t count) {
    bool any = false;
    for (uint32_t i = 0; i < count && !cooker->report->failed; i++) {
        const uint32_t gid = squares[i];
        squares[i] = 0;
        if ((gid & SQUARE_TILE_MASK) == 0) continue;
        SourceTile *tile =
            layer_is_drawn(context) ? tilesets_find(cooker->tilesets, node, gid) : NULL;
        add_walls(cooker, context, tile, gid, i);
        if (!tile) continue;
        // A square keeps its flips in the same bits as a gid.
        squares[i] = (tilesets_draw(cooker->tilesets, tile) + 1) | (gid & SQUARE_FLIPS);
        any = true;
    }
    return any;
}

void cook_tile_layer(Cooker *cooker, const xmlNode *node, const LayerContext *context) {
    // A layer that makes walls is usually hidden, and still makes them.
    if (!context->visible && !context->collision && !context->solid) return;
    LevelArt *art = &cooker->level->art;
    const uint32_t first = art->square_count, count = (uint32_t)art->grid.columns * art->grid.rows;
    art->squares = memory_resize(art->squares, first + count, sizeof *art->squares);
    if (!layer_data_read(cooker->report, node, cooker->grid, art->squares + first) ||
        !place_tiles(cooker, node, context, art->squares + first, count))
        return;
    art->square_count += count;
    if (art->square_count > ART_SQUARES_MAX)
        report_failure(cooker->report, node,
                       "a map of this size has at most %u tile layers; merge some",
                       ART_SQUARES_MAX / count);
    add_layer(cooker, node, context, (Layer){.kind = LAYER_GRID, .first = first, .count = count});
}
