// Generates the art and the maps, the same bytes every time. `make content` runs it.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "content/atlas.h"
#include "content/tool/icons.h"
#include "content/tool/plans.h"
#include "content/tool/sprites.h"
#include "content/tool/tileset.h"
#include "content/tool/tmx.h"

static void print_foundry(FILE *file) {
    Plan plan;
    plan_foundry(&plan);
    tmx_print(file, &plan);
}

static void print_expanse(FILE *file) {
    Plan plan;
    plan_expanse(&plan);
    tmx_print(file, &plan);
}

static bool complain(const char *path) {
    fprintf(stderr, "cannot write %s: %s\n", path, strerror(errno));
    return false;
}

static bool write_text(const char *path, void (*print)(FILE *file)) {
    FILE *file = fopen(path, "w");
    if (!file) return complain(path);
    print(file);
    const bool printed = !ferror(file);
    return (fclose(file) == 0 && printed) || complain(path);
}

static bool write_image(const char *path, int width_px, int height_px, void (*painter)(Canvas *)) {
    return canvas_write(path, width_px, height_px, painter) || complain(path);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s CONTENT-FOLDER\n", argv[0]);
        return 2;
    }
    const bool written =
        (chdir(argv[1]) == 0 || complain(argv[1])) &&
        write_image("art/tiles.png", TILESET_WIDTH_PX, TILESET_HEIGHT_PX, tileset_paint) &&
        write_image("art/sprites.png", ATLAS_WIDTH_PX, atlas_sheet_top_px(SPRITE_KIND_COUNT),
                    sprites_paint) &&
        write_image("art/icons.png", ICON_PX, ICON_COUNT * ICON_PX, icons_paint) &&
        write_text("art/tiles.tsx", tileset_print) &&
        write_text("maps/foundry.tmx", print_foundry) &&
        write_text("maps/expanse.tmx", print_expanse);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
