#include "tests/support/cook_fixture.h"

#include <setjmp.h>
#include <stb_image_write.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#include "server/cook/cook.h"
#include "shared/level/loader.h"
#include "tests/game/state.h"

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

static void clear(CookFixture *cooking) {
    level_destroy(cooking->level);
    package_set_free(&cooking->packages);
    *cooking = (CookFixture){
        .scratch = cooking->scratch, .game = cooking->game, .content = cooking->content};
}

int cook_fixture_setup(void **state) {
    CookFixture *cooking = NEW(CookFixture, 1);
    *state = cooking;
    cooking->scratch = scratch_create();
    cooking->game = &test_game;
    return write_sheet(&cooking->scratch) ? 0 : -1;
}

int cook_fixture_teardown(void **state) {
    CookFixture *cooking = *state;
    clear(cooking);
    scratch_destroy(&cooking->scratch);
    memory_free(cooking);
    return 0;
}

bool cook_fixture_try(CookFixture *cooking, const char *map) {
    clear(cooking);
    cooking->content.game = cooking->game;
    const Log log = {.warnings = fmemopen(cooking->warnings, sizeof cooking->warnings, "w")};
    assert_non_null(log.warnings);
    const bool cooked = cook_map(&(CookDesc){cooking->game, &log, &cooking->content}, map,
                                 &cooking->packages, &(Path){0}, &cooking->error);
    fclose(log.warnings);
    if (!cooked) return false;
    cooking->level = level_load(&cooking->packages, &cooking->error);
    if (!cooking->level) fail_msg("what was cooked does not load: %s", cooking->error.text);
    return true;
}

bool cook_fixture_try_text(CookFixture *cooking, const char *tmx) {
    const Path path = scratch_write(&cooking->scratch, "map.tmx", tmx);
    return cook_fixture_try(cooking, path.text);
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

bool cook_fixture_try_recipe(CookFixture *cooking, Recipe recipe) {
    const Path path = scratch_path(&cooking->scratch, "map.tmx");
    FILE *tmx = fopen(path.text, "w");
    assert_non_null(tmx);
    write_recipe(tmx, recipe);
    assert_int_equal(fclose(tmx), 0);
    return cook_fixture_try(cooking, path.text);
}

const Level *cook_fixture_cook(CookFixture *cooking, Recipe recipe) {
    if (!cook_fixture_try_recipe(cooking, recipe)) fail_msg("%s", cooking->error.text);
    return cooking->level;
}
