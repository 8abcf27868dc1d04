#include "tests/support/bot_match.h"

#include <stdio.h>

#include "shared/base/memory.h"
#include "shared/sim/step.h"

BotMatch *bot_match_create(const Level *level, const WorldDesc *desc, BotStyle style) {
    BotMatch *match = NEW(BotMatch, 1);
    match->world = world_create(level, desc);
    match->bots = bots_create(match->world, style, desc->seed);
    return match;
}

void bot_match_destroy(BotMatch *match) {
    bots_destroy(match->bots);
    world_destroy(match->world);
    memory_free(match);
}

void bot_match_plan(BotMatch *match) {
    const World *world = match->world;
    TickInput *tick_input = &match->tick_input;
    tick_input->command_count = 0;
    tick_input->input_count = world->seat_count;
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        tick_input->inputs[seat] = bots_think(match->bots, world, seat);
    for (uint16_t seat = world->seat_count;
         seat < world->players_max && tick_input->command_count < TICK_COMMANDS_MAX; seat++) {
        TickCommand *join = &tick_input->commands[tick_input->command_count++];
        *join = (TickCommand){.kind = TICK_JOIN, .seat = seat, .serial = seat, .bot = true};
        snprintf(join->name, sizeof join->name, "Bot %d", seat);
    }
}

void bot_match_run(BotMatch *match, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        bot_match_plan(match);
        world_step(match->world, &match->tick_input, NULL);
    }
}

// An object of one of the game's classes, each class as likely as the next. If the level has none
// of that class, this is an index that no object has.
static uint16_t random_object(const World *world, Random *random) {
    const Level *level = world->level;
    uint32_t class_count = 0;
    while (object_class_at(world->game->object_classes, (uint8_t)class_count) &&
           class_count < GAME_CLASSES_MAX)
        class_count++;
    const uint32_t class_index = random_below(random, class_count);
    const uint32_t start = random_below(random, level->object_count);
    for (uint32_t i = 0; i < level->object_count; i++) {
        const uint16_t object = (uint16_t)((start + i) % level->object_count);
        if (level->objects[object].class_index == class_index) return object;
    }
    return level->object_count;
}

// A game's actions are small numbers, so many of these do something.
static TickCommand random_effect(const World *world, Random *random) {
    enum { ACTIONS = 6 };
    static const TickCommandKind KINDS[] = {TICK_GAME,     TICK_GAME,  TICK_GAME,      TICK_GAME,
                                            TICK_GAME,     TICK_GAME,  TICK_GAME,      TICK_GAME,
                                            TICK_ANNOUNCE, TICK_SCORE, TICK_TEAM_SCORE};
    TickCommand command = {.team = TEAM_RED, .text = "Look out"};
    command.kind = KINDS[random_below(random, COUNT_OF(KINDS))];
    command.action = (uint8_t)random_below(random, ACTIONS);
    command.object = random_object(world, random);
    command.amount = random_between(random, -2, 20);
    return command;
}

void bot_match_disturb(BotMatch *match, Random *random) {
    static const TickCommandKind KINDS[] = {TICK_JOIN, TICK_JOIN, TICK_JOIN, TICK_JOIN, TICK_LEAVE,
                                            TICK_AWAY, TICK_BACK, TICK_BACK, TICK_BACK, TICK_PAUSE};
    TickInput *tick_input = &match->tick_input;
    if (tick_input->command_count == TICK_COMMANDS_MAX || random_below(random, 8) != 0) return;
    TickCommand *command = &tick_input->commands[tick_input->command_count++];
    *command = (TickCommand){.kind = TICK_RESUME, .name = "Guest"};
    if (!match->world->paused) command->kind = KINDS[random_below(random, COUNT_OF(KINDS))];
    command->seat = (uint16_t)random_below(random, match->world->players_max);
    if (tick_input->command_count < TICK_COMMANDS_MAX)
        tick_input->commands[tick_input->command_count++] = random_effect(match->world, random);
}

Input random_input(const Field *schema, Random *random) {
    Input input = {0};
    for (const Field *field = schema; field->name; field++)
        input_set(&input, field,
                  random_between(random, (int32_t)field->range.min, (int32_t)field->range.max));
    return input;
}
