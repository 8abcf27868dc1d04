#include "tests/support/game_maps.h"

#include "server/cook/cook.h"
#include "shared/base/text.h"
#include "tests/support/testing.h"

size_t count_games(void) {
    size_t count = 0;
    while (GAMES[count])
        count++;
    return count;
}

Path game_map_file(const Game *game, size_t index) {
    Path maps = path_format("%s", game->maps);
    char *rest = maps.text;
    const char *entry = text_next_item(&rest);
    for (const char *next; index > 0 && (next = text_next_item(&rest)); index--)
        entry = next;
    return path_of_game_content(
        game->name, path_format("maps/%.*s.tmx", (int)strcspn(entry, "?#"), entry).text);
}

Level *game_map_cook(const Game *game, const char *file) {
    CookedMap map;
    Error error;
    if (!cook_and_load(&(CookDesc){.game = game}, file, &map, &error)) fail_msg("%s", error.text);
    package_set_free(&map.packages);
    return map.level;
}

Level *game_map_cook_without_art(const Game *game, const char *file) {
    Level *level = game_map_cook(game, file);
    art_free(&level->art);
    level->art = (LevelArt){.cell_px = CELL_PX};
    return level;
}
