#include "template/state.h"

#include "tests/support/bot_match.h"
#include "tests/support/game_maps.h"
#include "tests/support/testing.h"

static void every_bot_scores_within_a_minute(void **state) {
    (void)state;
    const Game *game = &starter_game;
    Level *level = game_map_cook(game, game_map_file(game, 0).text);
    const WorldDesc desc = {.game = game, .players_max = 3, .seed = 1};
    BotMatch *match = bot_match_create(level, &desc, BOT_STYLE_FIGHTER);
    bot_match_run(match, 60 * TICKS_PER_SECOND);
    for (uint16_t seat = 0; seat < desc.players_max; seat++)
        assert_true(match->world->players[seat].standing.score > 0);
    bot_match_destroy(match);
    level_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_bot_scores_within_a_minute)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
