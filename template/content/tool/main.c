// Paints the template's floor and wall tiles. `make content` runs it. `make new-game` does not copy
// this tool, which would overwrite the tiles that the new game's author draws.
#include <stdio.h>
#include <stdlib.h>

#include "content/tool/canvas.h"
#include "shared/level/level.h"

static bool write_tiles(const char *folder) {
    Canvas canvas = canvas_create(2 * CELL_PX, CELL_PX);
    const Pen ground = {&canvas, 0, 0, CELL_PX, CELL_PX, 0};
    const Pen wall = {&canvas, CELL_PX, 0, CELL_PX, CELL_PX, 0};
    const Shape tile = box(0, 0, CELL_PX, CELL_PX, 0);
    paint(ground, tile, INK(0x242d3e));
    paint(ground, box(1, 1, CELL_PX, CELL_PX, 0), INK(0x1b2230));
    paint(wall, tile, INK(0x4f5f82, .bevel_px = 3, .relief = 0.5f));
    return canvas_save_art(&canvas, folder, "tiles.png");
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s CONTENT-FOLDER\n", argv[0]);
        return 2;
    }
    return write_tiles(argv[1]) ? EXIT_SUCCESS : EXIT_FAILURE;
}
