#include "client/view/game_view.h"

#include <assert.h>

#include "shared/base/text.h"

enum { LISTED_MAPS_MAX = 64 };

size_t game_view_count(void) {
    size_t count = 0;
    while (GAME_VIEWS[count])
        count++;
    return count;
}

size_t game_view_index(const Game *game) {
    size_t index = 0;
    while (GAME_VIEWS[index] && strcmp(GAME_VIEWS[index]->game->name, game->name) != 0)
        index++;
    assert(GAME_VIEWS[index]);
    return index;
}

const GameView *game_view_step(const Game *game, int step) {
    const int count = (int)game_view_count();
    return GAME_VIEWS[((int)game_view_index(game) + step + count) % count];
}

bool game_aims(const Game *game) { return input_find(game->input, INPUT_KIND_ANGLE) != NULL; }

bool game_views_check(Error *error) {
    for (size_t i = 0; GAMES[i]; i++) {
        const GameView *view = GAME_VIEWS[i];
        if (!view || view->game != GAMES[i])
            return FAIL(error, "the game %s has no view whose `game` points to it", GAMES[i]->name);
        if (!view->title || !view->summary || !view->sample_input || !view->draw)
            return FAIL(error,
                        "the view of the game %s needs title, summary, sample_input and draw",
                        GAMES[i]->name);
    }
    return true;
}

MapName map_list_step(const char *list, const char *name, int step) {
    Path copy = path_format("%s", list);
    const char *maps[LISTED_MAPS_MAX] = {""};
    int count = 0, found = -1;
    for (char *rest = copy.text, *map; count < LISTED_MAPS_MAX && (map = text_next_item(&rest));) {
        if (strcmp(map, name) == 0) found = count;
        maps[count++] = map;
    }
    MapName next;
    text_copy(next.text, sizeof next.text, maps[found < 0 ? 0 : (found + step + count) % count]);
    return next;
}

Path game_url_option(const Game *game, const Settings *settings) {
    return game == settings->run.game ? (Path){0} : path_format("?game=%s", game->name);
}
