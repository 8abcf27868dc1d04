// Generates the art, the sounds and the maps, the same bytes every time. `make content` runs it.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "games/arena/content/atlas.h"
#include "games/arena/content/tool/icons.h"
#include "games/arena/content/tool/plans.h"
#include "games/arena/content/tool/sprites.h"
#include "games/arena/content/tool/synth.h"
#include "games/arena/content/tool/tileset.h"
#include "games/arena/content/tool/tmx.h"
#include "shared/system/files.h"

static bool complain(const char *path) {
    fprintf(stderr, "cannot write %s: %s\n", path, strerror(errno));
    return false;
}

static bool write_text(const char *path, const Plan *plan, void (*print)(FILE *, const Plan *)) {
    FILE *file = fopen(path, "w");
    if (!file) return complain(path);
    print(file, plan);
    const bool printed = !ferror(file);
    return (fclose(file) == 0 && printed) || complain(path);
}

static bool write_image(const char *path, Canvas *canvas) {
    return canvas_finish(canvas, path) || complain(path);
}

static bool write_atlas(const char *path, int width_px, int height_px, void (*painter)(Canvas *)) {
    Canvas canvas = canvas_create(width_px, height_px);
    painter(&canvas);
    return write_image(path, &canvas);
}

static void print_tileset(FILE *file, const Plan *plan) { tileset_print(file, plan->name); }

static bool write_tileset(const Plan *plan) {
    Canvas tiles = canvas_create(TILESET_WIDTH_PX, TILESET_HEIGHT_PX);
    tileset_paint(&tiles, plan->theme);
    const Path image = path_format("art/%s.png", plan->name),
               tsx = path_format("art/%s.tsx", plan->name);
    return write_image(image.text, &tiles) && write_text(tsx.text, plan, print_tileset);
}

static bool write_map(ShippedMap map) {
    Plan plan;
    plan_make(&plan, map);
    const Path tmx = path_format("maps/%s.tmx", plan.name);
    return (plan.tileset != map || write_tileset(&plan)) && write_text(tmx.text, &plan, tmx_print);
}

static bool write_sound(ArenaSound sound) {
    const Path path = sound_file(sound);
    Bytes wav = synth_sound(sound);
    Error error;
    const bool written = file_write(path.text, wav.data, wav.size, WRITE_REPLACE, &error);
    if (!written) fprintf(stderr, "%s\n", error.text);
    bytes_free(&wav);
    return written;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s CONTENT-FOLDER\n", argv[0]);
        return 2;
    }
    bool written = (chdir(argv[1]) == 0 || complain(argv[1])) &&
                   write_atlas("art/sprites.png", ATLAS_WIDTH_PX,
                               atlas_sheet_top_px(SPRITE_KIND_COUNT), sprites_paint) &&
                   write_atlas("art/icons.png", ICON_PX, ARENA_ICON_COUNT * ICON_PX, icons_paint);
    for (ShippedMap map = 0; written && map < SHIPPED_MAP_COUNT; map++)
        written = write_map(map);
    for (ArenaSound sound = 0; written && sound < SOUND_COUNT; sound++)
        written = write_sound(sound);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
