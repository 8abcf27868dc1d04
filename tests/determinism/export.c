// Cooks every map of every game, and writes the levels to standard output for replay.c. That
// program is also built for other processors, where it has no library but libc to cook with.
#include <glob.h>
#include <stdio.h>

#include "tests/determinism/level_head.h"
#include "tests/support/game_maps.h"

static void write_level(const Level *level) {
    fwrite(level, LEVEL_HEAD_SIZE, 1, stdout);
    fwrite(level->solid, 1, level_cell_count(level), stdout);
    fwrite(level->objects, sizeof(LevelObject), level->object_count, stdout);
    if (level->portals) fwrite(level->portals, sizeof(Portal), level->portal_count, stdout);
}

int main(void) {
    for (const Game *const *game = GAMES; *game; game++) {
        glob_t maps;
        if (glob(path_of_game_content((*game)->name, "maps/*.tmx").text, 0, NULL, &maps) != 0) {
            fprintf(stderr, "the game %s has no map\n", (*game)->name);
            return 1;
        }
        for (size_t i = 0; i < maps.gl_pathc; i++) {
            Level *level = game_map_cook(*game, maps.gl_pathv[i]);
            write_level(level);
            level_destroy(level);
        }
        globfree(&maps);
    }
    return fflush(stdout) != 0 || ferror(stdout);
}
