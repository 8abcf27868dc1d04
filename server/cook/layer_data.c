#include "server/cook/layer_data.h"

#include <ctype.h>
#include <endian.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "server/cook/xml.h"
#include "shared/base/memory.h"

static const char WHITE_SPACE[] = " \t\r\n";

static bool read_elements(Report *report, const xmlNode *data, uint32_t *gids, size_t count) {
    const xmlNode *tile = xml_child(data, "tile");
    size_t done = 0;
    for (; tile && done < count; tile = xml_next(tile, "tile"))
        gids[done++] = xml_integer(report, tile, "gid", 0, 0, UINT32_MAX);
    return !tile && done == count;
}

static bool read_csv(const char *text, uint32_t *gids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        const unsigned long long gid = strtoull(text, &end, 10);
        if (end == text || gid > UINT32_MAX) return false;
        gids[i] = (uint32_t)gid;
        for (text = end; isspace((unsigned char)*text);)
            text++;
        if (*text == ',') text++;
    }
    return text[strspn(text, WHITE_SPACE)] == '\0';
}

// These fill `out` exactly, or fail.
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

static bool read_base64(const char *text, Unpack *unpack, uint32_t *gids, size_t count) {
    const size_t length = strlen(text);
    Bytes packed = bytes_alloc(length);
    const bool read = sodium_base642bin(packed.data, length, text, length, WHITE_SPACE,
                                        &packed.size, NULL, sodium_base64_VARIANT_ORIGINAL) == 0 &&
                      unpack(packed, (Bytes){(uint8_t *)gids, count * sizeof *gids});
    bytes_free(&packed);
    for (size_t i = 0; i < count; i++)
        gids[i] = le32toh(gids[i]);
    return read;
}

static bool read_data(Report *report, const xmlNode *data, uint32_t *gids, size_t count) {
    if (!xml_has(data, "encoding")) return read_elements(report, data, gids, count);
    const char *encoding = xml_text(data, "encoding", "");
    const char *compression = xml_text(data, "compression", "");
    const bool is_csv = strcmp(encoding, "csv") == 0;
    Unpack *unpack = find_unpack(compression);
    if (!unpack || (!is_csv && strcmp(encoding, "base64") != 0))
        return REFUSE(report, data, "'%s' is unknown; set the map's Tile Layer Format to CSV",
                      unpack ? encoding : compression);
    char *text = (char *)xmlNodeGetContent(data);
    const bool read =
        text && (is_csv ? read_csv(text, gids, count) : read_base64(text, unpack, gids, count));
    xmlFree(text);
    return read;
}

bool layer_data_read(Report *report, const xmlNode *layer, uint32_t *gids, size_t count) {
    const xmlNode *data = xml_child(layer, "data");
    if (data && read_data(report, data, gids, count)) return !report->failed;
    return REFUSE(report, data ? data : layer,
                  "layer '%s' is damaged, or does not have the map's %zu tiles; save it from Tiled",
                  xml_text(layer, "name", ""), count);
}
