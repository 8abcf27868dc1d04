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

enum { HANDICAP_PERIOD_TICKS = 128 };

// The two pauses begin together, once in each period.
static const struct {
    int32_t aim_error; // The most, in aim steps.
    uint32_t without_presses_ticks, without_keys_ticks;
} HANDICAPS[BOT_SKILL_COUNT] = {
    [BOT_SKILL_EASY] = {AIM_STEPS / 16, 88, 32},
    [BOT_SKILL_MEDIUM] = {AIM_STEPS / 32, 44, 0},
};

static int32_t aim_error_in(uint32_t period, uint16_t seat, int32_t most) {
    Random random = {(uint64_t)period * PLAYERS_MAX + seat};
    return random_between(&random, -most, most);
}

Input bots_handicap(const World *world, uint16_t seat, BotSkill skill, Input input) {
    if (skill == BOT_SKILL_HARD || world->match.mode == MODE_COOP) return input;
    const Field *schema = world->game->input;
    const uint32_t time_ticks = world->tick + 47u * seat; // So that bots do not all pause at once.
    const uint32_t period = time_ticks / HANDICAP_PERIOD_TICKS,
                   phase_ticks = time_ticks % HANDICAP_PERIOD_TICKS;
    const int32_t from = aim_error_in(period, seat, HANDICAPS[skill].aim_error),
                  to = aim_error_in(period + 1, seat, HANDICAPS[skill].aim_error);
    const int32_t error = from + (to - from) * (int32_t)phase_ticks / HANDICAP_PERIOD_TICKS;
    for (const Field *field = schema; field->name; field++)
        if (field->input_kind == INPUT_KIND_ANGLE)
            input_set(&input, field, angle_wrap(input_get(&input, field) + error));
    if (phase_ticks < HANDICAPS[skill].without_keys_ticks) return input_neutral(schema, input);
    return phase_ticks < HANDICAPS[skill].without_presses_ticks
               ? input_without_presses(schema, input)
               : input;
}
