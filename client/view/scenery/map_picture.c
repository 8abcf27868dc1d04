#include "client/view/scenery/map_picture.h"

#include <string.h>

#include "client/view/scenery/painting.h"
#include "client/view/ui/image.h"

enum { PIECE_PX = 128, RGBA_SIZE = 4, PICTURE_PIXELS_MAX = 1 << 28, PAGE_BUDGET_SIZE = 64 << 20 };

static void copy_out(const Raster *piece, uint8_t *rgba, size_t pitch) {
    for (int32_t y = 0; y < piece->height; y++, rgba += pitch) {
        for (int32_t x = 0; x < piece->width; x++) {
            const uint32_t argb = pixel_straight(piece->pixels[y * piece->width + x]);
            const uint8_t bytes[RGBA_SIZE] = {(uint8_t)(argb >> 16), (uint8_t)(argb >> 8),
                                              (uint8_t)argb, (uint8_t)(argb >> 24)};
            memcpy(rgba + x * RGBA_SIZE, bytes, RGBA_SIZE);
        }
    }
}

bool map_picture_paint(const LevelArt *art, int64_t time_ms, Bytes *rgba, Error *error) {
    const Bounds whole = art->picture_px;
    const int32_t width = whole.right - whole.left, height = whole.bottom - whole.top;
    if ((int64_t)width * height > PICTURE_PIXELS_MAX)
        return FAIL(error, "the picture would be %d x %d pixels, and the limit is %d in all", width,
                    height, PICTURE_PIXELS_MAX);
    const size_t pitch = (size_t)width * RGBA_SIZE;
    *rgba = bytes_alloc(pitch * (size_t)height);
    Painting blank = {.time_ms = time_ms, .map_px_per_pixel = 1, .pages = lru_create(memory_free)};
    for (; blank.layers.count < art->layer_count; blank.layers.count++)
        blank.layers.indices[blank.layers.count] = (uint8_t)blank.layers.count;

    Pixel *pixels = NEW(Pixel, PIECE_PX * PIECE_PX);
    for (int32_t y = 0; y < height; y += PIECE_PX) {
        for (int32_t x = 0; x < width; x += PIECE_PX) {
            Painting painting = blank;
            painting.raster = (Raster){pixels, MIN(PIECE_PX, width - x), MIN(PIECE_PX, height - y)};
            painting.origin_px = (MapPoint){whole.left + x, whole.top + y};
            memset(pixels, 0, sizeof *pixels * PIECE_PX * PIECE_PX);
            for (bool done = false; !done; lru_trim(painting.pages, PAGE_BUDGET_SIZE))
                done = painting_advance(&painting, art);
            if (painting.touched)
                copy_out(&painting.raster, rgba->data + (size_t)y * pitch + x * RGBA_SIZE, pitch);
        }
    }
    memory_free(pixels);
    lru_destroy(blank.pages);
    return true;
}

bool map_picture_save(const LevelArt *art, const char *path, Error *error) {
    Bytes rgba;
    if (!map_picture_paint(art, 0, &rgba, error)) return false;
    const Bounds whole = art->picture_px;
    const bool saved = image_save(rgba.data, whole.right - whole.left, whole.bottom - whole.top,
                                  RGBA_SIZE, path, error);
    bytes_free(&rgba);
    return saved;
}
