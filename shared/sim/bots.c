#include "shared/sim/bots.h"

#include <string.h>

#include "shared/base/memory.h"

struct Bots {
    const GameBots *game;
    void *memory;
    Input ceiling; // An input with no byte above this one's is in range, and so needs no clamping.
};

static Input input_ceiling(const Field *schema) {
    Input ceiling = {0};
    for (const Field *field = schema; field->name; field++) {
        // The low byte of a wide field may be 255, so the high byte must leave room for that.
        const int32_t max = (int32_t)field->range.max;
        input_set(&ceiling, field, max <= UINT8_MAX ? max : ((max + 1) & ~UINT8_MAX) - 1);
    }
    return ceiling;
}

Bots *bots_create(const World *world, BotStyle style, uint64_t seed) {
    Bots *bots = NEW(Bots, 1);
    bots->game = &world->game->bots;
    bots->ceiling = input_ceiling(world->game->input);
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
    Input capped;
    for (size_t i = 0; i < INPUT_SIZE_MAX; i++)
        capped.bytes[i] = (uint8_t)MIN(input.bytes[i], bots->ceiling.bytes[i]);
    return memcmp(capped.bytes, input.bytes, INPUT_SIZE_MAX) == 0
               ? input
               : input_clamped(world->game->input, input);
}
