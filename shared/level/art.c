#include "shared/level/art.h"

#include <math.h>

void art_free(LevelArt *art) {
    for (uint16_t i = 0; art->textures && i < art->texture_count; i++)
        texture_free(&art->textures[i]);
    memory_free(art->textures);
    memory_free(art->tiles);
    memory_free(art->frames);
    memory_free(art->props);
    memory_free(art->squares);
    memory_free(art->layers);
    *art = (LevelArt){0};
}

MapPoint point_from_fine(FinePoint fine) {
    return (MapPoint){(double)fine.x / FINE_PER_PX, (double)fine.y / FINE_PER_PX};
}

static int32_t to_fine(double px) {
    return (int32_t)lround(fmin(fmax(px, -ART_REACH_MAX_PX), ART_REACH_MAX_PX) * FINE_PER_PX);
}

FinePoint point_to_fine(MapPoint point) { return (FinePoint){to_fine(point.x), to_fine(point.y)}; }

Quad tile_quad(const Tile *tile, uint32_t flips, MapPoint size_px) {
    MapPoint scale = {size_px.x / tile->width_px, size_px.y / tile->height_px};
    if (tile->keeps_shape) scale.x = scale.y = MIN(scale.x, scale.y);
    const double width = scale.x * tile->width_px, height = scale.y * tile->height_px;
    const double x_sign = flips & SQUARE_FLIP_X ? -1 : 1, y_sign = flips & SQUARE_FLIP_Y ? -1 : 1;

    Quad quad = {{size_px.x / 2, -size_px.y / 2}, {x_sign * width, 0}, {0, y_sign * height}};
    if (flips & SQUARE_FLIP_DIAGONAL)
        quad = (Quad){{size_px.y / 2, -size_px.x / 2}, {0, y_sign * width}, {x_sign * height, 0}};
    quad.corner = quad_point(&quad, -0.5, -0.5); // `corner` held the centre until now.
    return quad_moved(quad, (MapPoint){tile->offset_x_px * scale.x, tile->offset_y_px * scale.y});
}

Quad tile_quad_on_grid(const Tile *tile, uint32_t flips, const ArtGrid *grid) {
    return tile_quad(tile, flips,
                     tile->fills_square ? (MapPoint){grid->square_width_px, grid->square_height_px}
                                        : (MapPoint){tile->width_px, tile->height_px});
}

const Tile *tile_at_time(const LevelArt *art, const Tile *tile, int64_t time_ms, TimeSpan *holds) {
    if (tile->frame_count == 0) return tile;
    const TileFrame *frame = &art->frames[tile->first_frame];
    int64_t period_ms = 0;
    for (uint16_t i = 0; i < tile->frame_count; i++)
        period_ms += frame[i].duration_ms;
    int64_t from_ms = time_ms - time_ms % period_ms;
    for (; from_ms + frame->duration_ms <= time_ms; frame++)
        from_ms += frame->duration_ms;
    holds->from_ms = MAX(holds->from_ms, from_ms);
    holds->until_ms = MIN(holds->until_ms, from_ms + frame->duration_ms);
    return &art->tiles[frame->tile];
}
