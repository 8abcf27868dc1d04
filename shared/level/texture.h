// One of a map's images. It stays compressed in memory, in separate pages, so a server holds no
// pixels and a view unpacks only the pages that it shows.
#pragma once

#include "shared/level/package.h"
#include "shared/level/pixel.h"

enum {
    TEXTURE_SIDE_MAX_PX = 8192,
    PAGE_SIDE_PX = 128,
    STAND_IN_SCALE = 16, // The low-resolution stand-in is this many times smaller on each side.
};

typedef struct {
    Hash hash; // Of its package.
    uint16_t width_px, height_px;
    Bytes package;
    // Loading adds these.
    Pixel *stand_in;
    uint32_t *page_offsets; // Into the package, row by row.
} Texture;

Texture texture_pack(const Pixel *pixels, uint16_t width_px, uint16_t height_px);
void texture_free(Texture *texture);

typedef struct {
    size_t offset;
    uint32_t stand_in_done, pages_done;
} TextureCursor;

// One slice of loading a texture that has its size and package. Start from a cursor of zeros.
LoadState texture_load_step(Texture *texture, TextureCursor *cursor, Error *error);

// Pages at the right and bottom edges are smaller than the rest.
typedef struct {
    uint32_t width_px, height_px;
    Pixel pixels[];
} Page;

// Unpacks the page that holds that pixel. The caller frees it. A damaged page is transparent.
Page *texture_unpack_page(const Texture *texture, uint32_t x_px, uint32_t y_px);
Pixel texture_stand_in_at(const Texture *texture, uint32_t x_px, uint32_t y_px);
