// Prints the hash at every tick of one busy match, for `run` to compare between builds.
#include <inttypes.h>
#include <stdio.h>

#include "games/arena/rules/state.h"
#include "games/arena/tests/levels.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"

enum { PLAYERS = 32, MATCH_TICKS = 1200, TICKS = 2400 }; // Well into a second match.

int main(void) {
    Level *level = arena_generate(&(ArenaDesc){.side_cells = 56,
                                               .spawns = 12,
                                               .pickups = 18,
                                               .nests = 8,
                                               .nest_creatures = 12,
                                               .seed = 1});
    arena_chain_balls(level);
    arena_add_set_pieces(level);
    BotMatch *match = bot_match_create(level,
                                       &(WorldDesc){.game = &arena_game,
                                                    .players_max = PLAYERS,
                                                    .time_limit_ticks = MATCH_TICKS,
                                                    .seed = 1,
                                                    .mode = MODE_TEAMS},
                                       BOT_STYLE_FIGHTER);
    Random disturbances = {1};
    while (match->world->tick < TICKS) {
        bot_match_plan(match);
        bot_match_disturb(match, &disturbances);
        match->tick_input.predicted = match->world->tick % 100 >= 95;
        world_step(match->world, &match->tick_input, NULL);
        printf("%" PRIu32 " %016" PRIx64 "\n", match->world->tick, world_hash(match->world));
    }
    bot_match_destroy(match);
    arena_destroy(level);
    return 0;
}
