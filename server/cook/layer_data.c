#include "server/cook/layer_data.h"

#include <ctype.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "shared/level/art.h"

enum {
    TILED_CHUNK_SIDE = 16, // Tiled's chunk size in memory, which may differ from that in the file.
    CHUNK_POSITION_MAX = 1 << 24,
};

static bool read_elements(Report *report, const xmlNode *data, uint32_t *gids, size_t count) {
    const xmlNode *tile = xml_child(data, "tile");
    size_t done = 0;
    for (; tile && done < count; tile = xml_next(tile, "tile"))
        gids[done++] = xml_integer(report, tile, "gid", 0, 0, UINT32_MAX);
    return !tile && done == count;
}

static bool parse_csv(const char *text, uint32_t *gids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        const long long gid = strtoll(text, &end, 10);
        if (end == text || gid < 0 || gid > UINT32_MAX) return false;
        gids[i] = (uint32_t)gid;
        for (text = end; isspace((unsigned char)*text);)
            text++;
        if (*text == ',') text++;
    }
    return text[strspn(text, " \t\r\n")] == '\0';
}

static bool read_csv(const xmlNode *holder, uint32_t *gids, size_t count) {
    char *text = (char *)xmlNodeGetContent(holder);
    const bool read = text && parse_csv(text, gids, count);
    xmlFree(text);
    return read;
}

// Fails unless `in` unpacks to exactly the size of `out`.
typedef bool Unpack(Bytes in, Bytes out);

static bool unpack_plain(Bytes in, Bytes out) {
    if (in.size == out.size) memcpy(out.data, in.data, out.size);
    return in.size == out.size;
}

static bool unpack_deflate(Bytes in, Bytes out) {
    enum { ZLIB_OR_GZIP_HEADER = 32 };
    z_stream stream = {.next_in = in.data,
                       .avail_in = (uInt)in.size,
                       .next_out = out.data,
                       .avail_out = (uInt)out.size};
    if (inflateInit2(&stream, MAX_WBITS + ZLIB_OR_GZIP_HEADER) != Z_OK) return false;
    const bool unpacked = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    return unpacked;
}

static bool unpack_zstd(Bytes in, Bytes out) {
    return ZSTD_decompress(out.data, out.size, in.data, in.size) == out.size;
}

static Unpack *find_unpack(const char *compression) {
    static const struct {
        const char *name;
        Unpack *unpack;
    } methods[] = {{"", unpack_plain},
                   {"zlib", unpack_deflate},
                   {"gzip", unpack_deflate},
                   {"zstd", unpack_zstd}};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (strcmp(compression, methods[i].name) == 0) return methods[i].unpack;
    return NULL;
}

static bool read_base64(const xmlNode *holder, Unpack *unpack, uint32_t *gids, size_t count) {
    Bytes packed;
    const bool read = xml_base64(holder, &packed) &&
                      unpack(packed, (Bytes){(uint8_t *)gids, count * sizeof *gids});
    bytes_free(&packed);
    for (size_t i = 0; i < count; i++)
        gids[i] = le32toh(gids[i]);
    return read;
}

// `holder` is `data` itself, or one of its chunks.
static bool read_gids(Report *report, const xmlNode *data, const xmlNode *holder, uint32_t *gids,
                      size_t count) {
    if (!xml_has(data, "encoding")) return read_elements(report, holder, gids, count);
    const char *encoding = xml_text(data, "encoding", "");
    const char *compression = xml_text(data, "compression", "");
    if (strcmp(encoding, "csv") == 0) return read_csv(holder, gids, count);
    Unpack *unpack = find_unpack(compression);
    if (!unpack || strcmp(encoding, "base64") != 0)
        return REFUSE(report, data, "'%s' is unknown; set the map's Tile Layer Format to CSV",
                      unpack ? encoding : compression);
    return read_base64(holder, unpack, gids, count);
}

typedef void VisitTile(void *context, int32_t column, int32_t row, uint32_t gid);

static int32_t read_position(Report *report, const xmlNode *node, const char *axis) {
    return xml_signed(report, node, axis, 0, -CHUNK_POSITION_MAX, CHUNK_POSITION_MAX);
}

static int32_t read_side(Report *report, const xmlNode *node, const xmlNode *map,
                         const char *name) {
    const xmlNode *holder = xml_has(node, name) ? node : map;
    return (int32_t)xml_integer(report, holder, name, XML_REQUIRED, 1, ART_GRID_SIDE_MAX);
}

// A chunk has its own position and size. Unchunked data takes them from its layer or its map.
static void visit_holder(Report *report, const xmlNode *data, const xmlNode *holder,
                         VisitTile *visit, void *context) {
    const xmlNode *layer = data->parent, *map = xmlDocGetRootElement(data->doc);
    const xmlNode *sized = holder == data ? layer : holder;
    const int32_t left = read_position(report, sized, "x");
    const int32_t top = read_position(report, sized, "y");
    const int32_t width = read_side(report, sized, map, "width");
    const int32_t height = read_side(report, sized, map, "height");
    const size_t count = (size_t)width * (size_t)height;
    uint32_t *gids = NEW(uint32_t, count);
    if (!read_gids(report, data, holder, gids, count))
        report_failure(report, holder,
                       "layer '%s' is damaged, or does not have its %zu tiles; save it from Tiled",
                       xml_text(layer, "name", ""), count);
    const uint32_t *gid = gids;
    for (int32_t row = top; row < top + height && !report->failed; row++)
        for (int32_t column = left; column < left + width; column++, gid++)
            if (*gid != 0) visit(context, column, row, *gid);
    memory_free(gids);
}

static void visit_tiles(Report *report, const xmlNode *layer, VisitTile *visit, void *context) {
    const xmlNode *data = xml_child(layer, "data"), *chunk = xml_child(data, "chunk");
    if (!data) return;
    // An empty layer of an infinite map has data with no chunks.
    if (!chunk && !xml_flag(report, xmlDocGetRootElement(layer->doc), "infinite", false))
        visit_holder(report, data, data, visit, context);
    for (; chunk && !report->failed; chunk = xml_next(chunk, "chunk"))
        visit_holder(report, data, chunk, visit, context);
}

static int32_t chunk_start(int32_t square) {
    return square - (square % TILED_CHUNK_SIDE + TILED_CHUNK_SIDE) % TILED_CHUNK_SIDE;
}

static void widen_extent(void *context, int32_t column, int32_t row, uint32_t gid) {
    (void)gid;
    Bounds *extent = context;
    const int32_t left = chunk_start(column), top = chunk_start(row);
    *extent =
        bounds_union(*extent, (Bounds){left, top, left + TILED_CHUNK_SIDE, top + TILED_CHUNK_SIDE});
}

Bounds layer_data_extent(Report *report, const xmlNode *layer) {
    Bounds extent = {0};
    visit_tiles(report, layer, widen_extent, &extent);
    return extent;
}

typedef struct {
    Bounds grid;
    uint32_t *gids;
} Target;

static void store_gid(void *context, int32_t column, int32_t row, uint32_t gid) {
    const Target *target = context;
    const Bounds grid = target->grid;
    if (column >= grid.left && column < grid.right && row >= grid.top && row < grid.bottom)
        target->gids[(row - grid.top) * (grid.right - grid.left) + column - grid.left] = gid;
}

bool layer_data_read(Report *report, const xmlNode *layer, Bounds grid, uint32_t *gids) {
    memset(gids, 0,
           sizeof *gids * (size_t)(grid.right - grid.left) * (size_t)(grid.bottom - grid.top));
    visit_tiles(report, layer, store_gid, &(Target){grid, gids});
    return !report->failed;
}
