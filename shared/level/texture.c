// A texture's package: a block for the header, blocks of the stand-in, and a block for each page.
#include "shared/level/texture.h"

#include <endian.h>
#include <string.h>

#include "shared/level/blocks.h"
#include "shared/level/quad.h"

enum {
    TEXTURE_TAG = 0x32545754, // "TWT2"; the digit is the format's version.
    HEADER_WORDS = 3,
    BLOCK_WORDS = PAGE_SIDE_PX * PAGE_SIDE_PX,
    INDEXED_SIZE_PER_SLICE = 64 << 10,
};

static uint32_t pieces_along(uint32_t side_px, uint32_t piece_px) {
    return (side_px + piece_px - 1) / piece_px;
}

static uint32_t piece_count(const Texture *texture, uint32_t piece_px) {
    return pieces_along(texture->width_px, piece_px) * pieces_along(texture->height_px, piece_px);
}

static uint32_t piece_at(const Texture *texture, uint32_t piece_px, uint32_t x_px, uint32_t y_px) {
    return y_px / piece_px * pieces_along(texture->width_px, piece_px) + x_px / piece_px;
}

static Bounds piece_bounds(const Texture *texture, uint32_t piece_px, uint32_t index) {
    const uint32_t columns = pieces_along(texture->width_px, piece_px);
    const int32_t left = (int32_t)(index % columns * piece_px);
    const int32_t top = (int32_t)(index / columns * piece_px);
    return (Bounds){left, top, MIN(left + (int32_t)piece_px, texture->width_px),
                    MIN(top + (int32_t)piece_px, texture->height_px)};
}

// Converts `words` to little-endian in place.
static void write_words(BlockWriter *writer, uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        words[i] = htole32(words[i]);
    block_write(writer, words, count * sizeof *words);
}

static bool read_words(Bytes package, size_t *offset, uint32_t *words, size_t count, Error *error) {
    Bytes block;
    if (!block_read(package, offset, &block, error)) return false;
    const bool fits = block.size == count * sizeof *words;
    if (fits) memcpy(words, block.data, block.size);
    bytes_free(&block);
    for (size_t i = 0; fits && i < count; i++)
        words[i] = le32toh(words[i]);
    return fits || FAIL(error, "it is not a texture of this version and size");
}

static Pixel mean_of(const Texture *texture, const Pixel *pixels, Bounds bounds) {
    PixelSum sum = {0};
    for (int32_t y = bounds.top; y < bounds.bottom; y++)
        for (int32_t x = bounds.left; x < bounds.right; x++)
            pixel_sum_add(&sum, pixels[y * texture->width_px + x], 1);
    return pixel_sum_mean(&sum);
}

static void write_stand_in(BlockWriter *writer, const Texture *texture, const Pixel *pixels,
                           uint32_t *words) {
    const uint32_t total = piece_count(texture, STAND_IN_SCALE);
    for (uint32_t first = 0; first < total; first += BLOCK_WORDS) {
        const uint32_t count = MIN(total - first, BLOCK_WORDS);
        for (uint32_t i = 0; i < count; i++)
            words[i] = mean_of(texture, pixels, piece_bounds(texture, STAND_IN_SCALE, first + i));
        write_words(writer, words, count);
    }
}

static void write_page(BlockWriter *writer, const Texture *texture, const Pixel *pixels,
                       uint32_t index, uint32_t *words) {
    const Bounds page = piece_bounds(texture, PAGE_SIDE_PX, index);
    const size_t width_px = (size_t)(page.right - page.left);
    size_t count = 0;
    for (int32_t y = page.top; y < page.bottom; y++, count += width_px)
        memcpy(words + count, &pixels[y * texture->width_px + page.left], width_px * sizeof *words);
    write_words(writer, words, count);
}

Texture texture_pack(const Pixel *pixels, uint16_t width_px, uint16_t height_px) {
    Texture texture = {.width_px = width_px, .height_px = height_px};
    BlockWriter writer = block_writer(sizeof *pixels * width_px * height_px);
    write_words(&writer, (uint32_t[]){TEXTURE_TAG, width_px, height_px}, HEADER_WORDS);
    uint32_t *words = NEW(uint32_t, BLOCK_WORDS);
    write_stand_in(&writer, &texture, pixels, words);
    for (uint32_t i = 0; i < piece_count(&texture, PAGE_SIDE_PX); i++)
        write_page(&writer, &texture, pixels, i, words);
    memory_free(words);
    texture.package = block_writer_finish(&writer);
    texture.hash = hash_of(texture.package.data, texture.package.size);
    return texture;
}

void texture_free(Texture *texture) {
    bytes_free(&texture->package);
    memory_free(texture->stand_in);
    memory_free(texture->page_offsets);
    *texture = (Texture){0};
}

// The package's hash covers the size in its header, so levels that share a texture can share its
// unpacked pages.
static bool load_header(Texture *texture, TextureCursor *cursor, Error *error) {
    uint32_t header[HEADER_WORDS];
    if (!read_words(texture->package, &cursor->offset, header, HEADER_WORDS, error)) return false;
    if (header[0] != TEXTURE_TAG || header[1] != texture->width_px ||
        header[2] != texture->height_px)
        return FAIL(error, "it is not the texture that the level describes");
    texture->stand_in = NEW(Pixel, piece_count(texture, STAND_IN_SCALE));
    texture->page_offsets = NEW(uint32_t, piece_count(texture, PAGE_SIDE_PX));
    return true;
}

static bool load_stand_in(Texture *texture, TextureCursor *cursor, Error *error) {
    Pixel *pixels = texture->stand_in + cursor->stand_in_done;
    const uint32_t left = piece_count(texture, STAND_IN_SCALE) - cursor->stand_in_done;
    const uint32_t count = MIN(left, BLOCK_WORDS);
    cursor->stand_in_done += count;
    return read_words(texture->package, &cursor->offset, pixels, count, error);
}

static LoadState index_pages(Texture *texture, TextureCursor *cursor, Error *error) {
    const size_t stop = cursor->offset + INDEXED_SIZE_PER_SLICE;
    while (cursor->pages_done < piece_count(texture, PAGE_SIDE_PX)) {
        if (cursor->offset >= stop) return LOAD_RUNNING;
        texture->page_offsets[cursor->pages_done++] = (uint32_t)cursor->offset;
        if (!block_skip(texture->package, &cursor->offset, error)) return LOAD_FAILED;
    }
    if (cursor->offset == texture->package.size) return LOAD_DONE;
    error_format(error, "it goes on after its last page");
    return LOAD_FAILED;
}

LoadState texture_load_step(Texture *texture, TextureCursor *cursor, Error *error) {
    if (cursor->offset == 0 && !load_header(texture, cursor, error)) return LOAD_FAILED;
    if (cursor->stand_in_done == piece_count(texture, STAND_IN_SCALE))
        return index_pages(texture, cursor, error);
    return load_stand_in(texture, cursor, error) ? LOAD_RUNNING : LOAD_FAILED;
}

Page *texture_unpack_page(const Texture *texture, uint32_t x_px, uint32_t y_px) {
    const uint32_t index = piece_at(texture, PAGE_SIDE_PX, x_px, y_px);
    const Bounds bounds = piece_bounds(texture, PAGE_SIDE_PX, index);
    const Page size = {(uint32_t)(bounds.right - bounds.left),
                       (uint32_t)(bounds.bottom - bounds.top)};
    const size_t count = (size_t)size.width_px * size.height_px;
    Page *page = memory_alloc(1, sizeof *page + count * sizeof(Pixel));
    *page = size;
    size_t offset = texture->page_offsets[index];
    Error ignored;
    read_words(texture->package, &offset, page->pixels, count, &ignored);
    return page;
}

Pixel texture_stand_in_at(const Texture *texture, uint32_t x_px, uint32_t y_px) {
    return texture->stand_in[piece_at(texture, STAND_IN_SCALE, x_px, y_px)];
}
