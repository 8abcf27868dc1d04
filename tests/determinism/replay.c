// Plays a busy match on each level that export.c wrote to standard input, and prints the hash at
// every tick, for `run` to compare between builds.
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "shared/base/memory.h"
#include "shared/sim/step.h"
#include "tests/determinism/level_head.h"
#include "tests/support/bot_match.h"

enum { PLAYERS = 16, MATCH_TICKS = 400, TICKS = 1200 }; // Into a second match.

static void *read_array(size_t count, size_t size) {
    void *items = memory_alloc(count, size);
    if (fread(items, size, count, stdin) != count) errx(1, "a level is cut short");
    return items;
}

// Every fourth player presses keys at random, so that a game with no bots is played too.
static void play(const Game *game, const Level *level) {
    const WorldDesc desc = {game, PLAYERS, MATCH_TICKS, 1, MODE_TEAMS};
    BotMatch *match = bot_match_create(level, &desc, BOT_STYLE_FIGHTER);
    World *world = match->world;
    Random random = {1};
    while (world->tick < TICKS) {
        bot_match_plan(match);
        bot_match_disturb(match, &random);
        for (uint16_t seat = 0; seat < world->seat_count; seat += 4)
            match->tick_input.inputs[seat] = random_below(&random, 10) == 0
                                                 ? random_input(game->input, &random)
                                                 : world->inputs[seat];
        match->tick_input.predicted = world->tick % 100 >= 95;
        world_step(world, &match->tick_input, NULL);
        printf("%s %s %" PRIu32 " %016" PRIx64 "\n", game->name, level->name, world->tick,
               world_hash(world));
    }
    bot_match_destroy(match);
}

int main(void) {
    for (Level level = {0}; fread(&level, LEVEL_HEAD_SIZE, 1, stdin) == 1;) {
        level.solid = read_array(level_cell_count(&level), 1);
        level.objects = read_array(level.object_count, sizeof(LevelObject));
        level.portals = read_array(level.portal_count, sizeof(Portal));
        Error error;
        const Game *game = game_find(level.game, &error);
        if (!game) errx(1, "%s", error.text);
        play(game, &level);
        memory_free(level.solid);
        memory_free(level.objects);
        memory_free(level.portals);
    }
    return 0;
}
