#include "tests/support/large_maps.h"

#include <stdio.h>

#include "shared/base/random.h"
#include "tests/support/testing.h"

enum { SIDE_CELLS = 128, TILE_PX = 32, SHEET_PX = 512, TRIGGER_CELLS = 4 };

typedef struct {
    Path path;
    FILE *file;
} ReportFile;

static ReportFile create(const Scratch *scratch, Path name) {
    ReportFile report_file = {.path = scratch_path(scratch, name.text)};
    report_file.file = fopen(report_file.path.text, "we");
    assert_non_null(report_file.file);
    return report_file;
}

// Returns its name. No two numbers give the same pixels.
static Path write_image(const Scratch *scratch, unsigned number, unsigned side_px) {
    const Path name = path_format("image-%u-%u.ppm", side_px, number);
    FILE *file = create(scratch, name).file;
    fprintf(file, "P6 %u %u 255\n", side_px, side_px);
    for (unsigned i = 0; i < side_px * side_px; i++) {
        putc_unlocked((uint8_t)number, file);
        putc_unlocked((uint8_t)(number / 256 + i / side_px), file);
        putc_unlocked((uint8_t)(i % side_px), file);
    }
    assert_int_equal(fclose(file), 0);
    return name;
}

static ReportFile begin(const Scratch *scratch, const char *kind, unsigned count) {
    const ReportFile map = create(scratch, path_format("%u-%s.tmx", count, kind));
    fprintf(map.file, "<map width='%d' height='%d' tilewidth='%d' tileheight='%d'>\n", SIDE_CELLS,
            SIDE_CELLS, TILE_PX, TILE_PX);
    return map;
}

// Lays a floor of the gids up to `tile_count`, in turn.
static void add_floor(const ReportFile *map, unsigned tile_count) {
    fputs("<layer><data encoding='csv'>", map->file);
    for (unsigned i = 0; i < SIDE_CELLS * SIDE_CELLS; i++)
        fprintf(map->file, "%u,", 1 + i % tile_count);
    fputs("</data></layer>\n", map->file);
}

static ReportFile begin_with_floor(const Scratch *scratch, const char *kind, unsigned count,
                                   unsigned tileset_count) {
    const ReportFile map = begin(scratch, kind, count);
    for (unsigned gid = 1; gid <= tileset_count; gid++)
        fprintf(map.file,
                "<tileset firstgid='%u' tilewidth='%d' tileheight='%d'>"
                "<image source='%s'/></tileset>\n",
                gid, TILE_PX, TILE_PX, write_image(scratch, gid, TILE_PX).text);
    add_floor(&map, tileset_count);
    return map;
}

static Path finish(const ReportFile *map) {
    fputs("</map>\n", map->file);
    assert_int_equal(fclose(map->file), 0);
    return map->path;
}

Path map_of_tilesets(const Scratch *scratch, unsigned count) {
    const ReportFile map = begin_with_floor(scratch, "tilesets", count, count);
    return finish(&map);
}

Path map_of_collection(const Scratch *scratch, unsigned count) {
    const ReportFile map = begin(scratch, "collection", count);
    const Path image = write_image(scratch, 0, SHEET_PX);
    fputs("<tileset firstgid='1'>\n", map.file);
    for (unsigned id = 0; id < count; id++)
        fprintf(map.file,
                "<tile id='%u' x='%u' y='%u' width='%d' height='%d'><image source='%s'/></tile>\n",
                id, id % (SHEET_PX - TILE_PX), id / (SHEET_PX - TILE_PX), TILE_PX, TILE_PX,
                image.text);
    fputs("</tileset>\n", map.file);
    add_floor(&map, count);
    return finish(&map);
}

Path map_of_objects(const Scratch *scratch, unsigned count) {
    const ReportFile map = begin_with_floor(scratch, "objects", count, 1);
    Random random = {1};
    fputs("<objectgroup>\n", map.file);
    for (unsigned i = 0; i < count; i++) {
        const uint32_t x_px = random_below(&random, SIDE_CELLS * TILE_PX);
        const uint32_t y_px = random_below(&random, SIDE_CELLS * TILE_PX);
        fprintf(map.file, "<object gid='1' x='%u' y='%u'/>\n", x_px, y_px);
    }
    fputs("</objectgroup>\n", map.file);
    return finish(&map);
}

Path map_of_triggers(const Scratch *scratch, unsigned count) {
    const ReportFile map = begin_with_floor(scratch, "triggers", count, 1);
    const unsigned side_px = TRIGGER_CELLS * TILE_PX, columns = SIDE_CELLS / TRIGGER_CELLS;
    fputs("<objectgroup>\n", map.file);
    for (unsigned i = 0; i < count; i++)
        fprintf(
            map.file,
            "<object id='%u' name='t%u' type='trigger' x='%u' y='%u' width='%u' height='%u'/>\n",
            i + 1, i, i % columns * side_px, i / columns * side_px, side_px, side_px);
    fputs("</objectgroup>\n", map.file);
    return finish(&map);
}

Path map_of_parallax(const Scratch *scratch, unsigned count) {
    const ReportFile map = begin_with_floor(scratch, "parallax", count, 1);
    for (unsigned i = 1; i <= count; i++)
        fprintf(map.file,
                "<imagelayer repeatx='1' repeaty='1' opacity='0.4' parallaxx='%g'>"
                "<image source='%s'/></imagelayer>\n",
                1 + 0.1 * i, write_image(scratch, i, SHEET_PX).text);
    return finish(&map);
}
