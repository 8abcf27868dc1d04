#include "tests/support/kitchen.h"

#include <setjmp.h>
#include <stb_image_write.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#include "server/cook/cook.h"

enum { SHEET_WIDTH_PX = 8, SHEET_HEIGHT_PX = 4 };

static bool write_sheet(const Scratch *scratch) {
    uint8_t rgb[SHEET_HEIGHT_PX][SHEET_WIDTH_PX][3] = {0};
    for (int y = 0; y < SHEET_HEIGHT_PX; y++) {
        for (int x = 0; x < SHEET_WIDTH_PX; x++) {
            rgb[y][x][0] = (uint8_t)x;
            rgb[y][x][1] = (uint8_t)y;
        }
    }
    const Path path = scratch_path(scratch, "sheet.png");
    return stbi_write_png(path.text, SHEET_WIDTH_PX, SHEET_HEIGHT_PX, 3, rgb, 0);
}

static void clear(Kitchen *kitchen) {
    level_destroy(kitchen->level);
    package_set_free(&kitchen->packages);
    *kitchen = (Kitchen){.scratch = kitchen->scratch, .content = kitchen->content};
}

int kitchen_setup(void **state) {
    Kitchen *kitchen = NEW(Kitchen, 1);
    *state = kitchen;
    kitchen->scratch = scratch_create();
    return write_sheet(&kitchen->scratch) ? 0 : -1;
}

int kitchen_teardown(void **state) {
    Kitchen *kitchen = *state;
    clear(kitchen);
    scratch_destroy(&kitchen->scratch);
    memory_free(kitchen);
    return 0;
}

bool kitchen_try(Kitchen *kitchen, const char *map) {
    clear(kitchen);
    const Log log = {.warnings = fmemopen(kitchen->warnings, sizeof kitchen->warnings, "w")};
    assert_non_null(log.warnings);
    const bool cooked =
        cook_map(&(CookDesc){&log, &kitchen->content}, map, &kitchen->packages, &kitchen->error);
    fclose(log.warnings);
    if (!cooked) return false;
    kitchen->level = level_load(&kitchen->packages, &kitchen->error);
    if (!kitchen->level) fail_msg("what was cooked does not load: %s", kitchen->error.text);
    return true;
}

bool kitchen_try_text(Kitchen *kitchen, const char *tmx) {
    const Path path = scratch_write(&kitchen->scratch, "map.tmx", tmx);
    return kitchen_try(kitchen, path.text);
}

static void write_recipe(FILE *tmx, Recipe recipe) {
    fprintf(tmx, "<map width='3' height='2' tilewidth='2' tileheight='2' %s>\n",
            recipe.attributes ? recipe.attributes : "");
    if (recipe.tileset)
        fputs(recipe.tileset, tmx);
    else
        fprintf(tmx,
                "<tileset firstgid='1' tilewidth='2' tileheight='2'>"
                "<image source='sheet.png'/>%s</tileset>",
                recipe.tiles ? recipe.tiles : "");
    fprintf(tmx, "\n%s", recipe.body ? recipe.body : "");
    if (recipe.csv)
        fprintf(tmx, "<layer name='last'><data encoding='csv'>%s</data></layer>", recipe.csv);
    fputs("</map>", tmx);
}

bool kitchen_try_recipe(Kitchen *kitchen, Recipe recipe) {
    const Path path = scratch_path(&kitchen->scratch, "map.tmx");
    FILE *tmx = fopen(path.text, "w");
    assert_non_null(tmx);
    write_recipe(tmx, recipe);
    assert_int_equal(fclose(tmx), 0);
    return kitchen_try(kitchen, path.text);
}

const Level *kitchen_cook(Kitchen *kitchen, Recipe recipe) {
    if (!kitchen_try_recipe(kitchen, recipe)) fail_msg("%s", kitchen->error.text);
    return kitchen->level;
}
