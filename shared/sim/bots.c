#include "shared/sim/bots.h"

#include "shared/base/memory.h"

struct Bots {
    const GameBots *game;
    void *memory;
};

Bots *bots_create(const World *world, BotStyle style, uint64_t seed) {
    Bots *bots = NEW(Bots, 1);
    bots->game = &world->game->bots;
    if (bots->game->create) bots->memory = bots->game->create(world, style, seed);
    return bots;
}

void bots_destroy(Bots *bots) {
    if (bots && bots->game->destroy) bots->game->destroy(bots->memory);
    memory_free(bots);
}

Input bots_think(Bots *bots, const World *world, uint16_t seat) {
    Input input = {0};
    if (bots->game->think) bots->game->think(bots->memory, world, seat, &input);
    return input_clamped(world->game->input, input);
}
