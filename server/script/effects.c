#include "server/script/effects.h"

#include <string.h>

#include "shared/base/text.h"

static const char *const KIND_NAMES[TICK_COMMAND_KIND_COUNT] = {[TICK_ANNOUNCE] = "announce",
                                                                [TICK_SCORE] = "score",
                                                                [TICK_TEAM_SCORE] = "team_score",
                                                                [TICK_END_MATCH] = "finish",
                                                                [TICK_CAPTION] = "caption"};

const char *effect_action_name(const char *const *action_names, uint8_t action) {
    for (uint8_t i = 0; action_names && action_names[i]; i++)
        if (i == action) return action_names[i];
    return NULL;
}

bool effects_add(Effects *effects, TickCommand command) {
    if (effects->count == EFFECTS_MAX) return false;
    effects->items[effects->count++] = command;
    return true;
}

static bool is_for_object(const TickCommand *command) { return command->kind == TICK_GAME; }

// The seats' commands come first in the tick input, and may give the seat to someone else.
static bool has_lost_its_player(const TickCommand *command, const World *world,
                                const TickInput *tick_input) {
    if (command->kind != TICK_SCORE) return false;
    for (uint16_t i = 0; i < tick_input->command_count; i++)
        if (tick_input->commands[i].kind == TICK_LEAVE &&
            tick_input->commands[i].seat == command->seat)
            return true;
    const Player *player = &world->players[command->seat];
    return !player->present || player->serial != command->serial;
}

void effects_fill_tick_input(Effects *effects, const World *world, TickInput *tick_input) {
    if (tick_input->swap.kind != SWAP_NONE && tick_input->swap.kind != SWAP_COMMIT)
        effects->count = 0;
    size_t kept = 0;
    for (const TickCommand *command = effects->items; command < effects->items + effects->count;
         command++) {
        if (tick_input->swap.kind == SWAP_COMMIT && is_for_object(command)) continue;
        if (tick_input->command_count == TICK_COMMANDS_MAX)
            effects->items[kept++] = *command;
        else if (!has_lost_its_player(command, world, tick_input))
            tick_input->commands[tick_input->command_count++] = *command;
    }
    effects->count = kept;
}

json_t *effects_to_json(const Effects *effects, const World *world,
                        const char *const *action_names) {
    json_t *list = json_array();
    for (const TickCommand *command = effects->items; command < effects->items + effects->count;
         command++) {
        const json_int_t id =
            is_for_object(command) ? world->level->objects[command->object].tag.id : 0;
        json_array_append_new(list, json_pack("{sssIsisisisiss}", "effect",
                                              is_for_object(command) ? action_names[command->action]
                                                                     : KIND_NAMES[command->kind],
                                              "object", id, "seat", command->seat, "amount",
                                              command->amount, "team", command->team, "outcome",
                                              command->outcome, "text", command->text));
    }
    return list;
}

static bool find_object(const Level *level, json_int_t id, TickCommand *command) {
    for (command->object = 0; id != 0 && command->object < level->object_count; command->object++)
        if (level->objects[command->object].tag.id == id) return true;
    return false;
}

static bool effect_from_json(const World *world, const char *const *action_names, json_t *json,
                             TickCommand *command) {
    const char *name, *text;
    json_int_t id, seat, amount, team, outcome;
    if (json_unpack(json, "{sssIsIsIsIsIss}", "effect", &name, "object", &id, "seat", &seat,
                    "amount", &amount, "team", &team, "outcome", &outcome, "text", &text) != 0 ||
        seat < 0 || seat >= world->players_max || team < 0 || team >= TEAM_COUNT || outcome < 0 ||
        outcome >= OUTCOME_COUNT)
        return false;
    *command = (TickCommand){.seat = (uint16_t)seat,
                             .serial = world->players[seat].serial,
                             .amount = (int32_t)CLAMP(amount, -SCORE_MAX, SCORE_MAX),
                             .team = (Team)team,
                             .outcome = (Outcome)outcome};
    text_copy(command->text, sizeof command->text, text);
    text_make_plain(command->text);
    for (; command->kind < TICK_COMMAND_KIND_COUNT; command->kind++)
        if (KIND_NAMES[command->kind] && strcmp(KIND_NAMES[command->kind], name) == 0) return true;
    command->kind = TICK_GAME;
    for (; action_names && action_names[command->action]; command->action++)
        if (strcmp(action_names[command->action], name) == 0)
            return find_object(world->level, id, command);
    return false;
}

void effects_restore(Effects *effects, const World *world, const char *const *action_names,
                     json_t *list) {
    TickCommand command;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (effect_from_json(world, action_names, json_array_get(list, i), &command))
            effects_add(effects, command);
}
