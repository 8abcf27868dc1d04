#include "protocol/tick_codec.h"

// An object index is not limited to the level's object count, because a tick input with a swap is
// coded against the old world.
static void wire_effect(Wire *wire, TickCommand *command) {
    if (command->kind == TICK_GAME) {
        command->action = (uint8_t)wire_small(wire, command->action, UINT8_MAX);
        command->object = (uint16_t)wire_small(wire, command->object, UINT16_MAX);
    }
    wire_i32(wire, &command->amount, -SCORE_MAX, SCORE_MAX);
    if (command->kind == TICK_ANNOUNCE || command->kind == TICK_CAPTION)
        wire_text(wire, command->text, sizeof command->text);
    if (command->kind == TICK_TEAM_SCORE) WIRE_ENUM(wire, command->team, TEAM_COUNT);
    if (command->kind == TICK_END_MATCH) WIRE_ENUM(wire, command->outcome, OUTCOME_COUNT);
}

static void wire_command(Wire *wire, const World *world, TickCommand *command) {
    if (wire_reading(wire)) *command = (TickCommand){0};
    WIRE_ENUM(wire, command->kind, TICK_COMMAND_KIND_COUNT);
    if (command_is_effect(command)) wire_effect(wire, command);
    if (command_is_effect(command) && command->kind != TICK_SCORE) return;
    wire_u16(wire, &command->seat, 0, world->players_max - 1);
    if (command->kind == TICK_JOIN || command->kind == TICK_RENAME)
        wire_text(wire, command->name, sizeof command->name);
    if (command->kind == TICK_CHANGE_TEAM) WIRE_ENUM(wire, command->team, TEAM_COUNT);
    if (command->kind != TICK_JOIN) return;
    wire_u16(wire, &command->serial, 0, UINT16_MAX);
    wire_bool(wire, &command->bot);
    Arrival *arrival = &command->arrival;
    wire_belongings(wire, &arrival->standing, &arrival->inventory);
    wire_u8(wire, &arrival->portal, 0, LEVEL_PORTALS_MAX);
    wire_u16(wire, &arrival->spot.x_px, 0, UINT16_MAX);
    wire_u16(wire, &arrival->spot.y_px, 0, UINT16_MAX);
    WIRE_ENUM(wire, arrival->team, TEAM_COUNT);
}

static void wire_swap(Wire *wire, Swap *swap) {
    swap->kind = wire_small(wire, swap->kind, SWAP_KIND_COUNT - 1);
    if (swap->kind == SWAP_NONE) return;
    wire_u32(wire, &swap->epoch, 1, INT32_MAX);
    wire_u32(wire, &swap->time_limit_ticks, 0, UINT32_MAX);
    wire_u8(wire, &swap->portal, 0, LEVEL_PORTALS_MAX);
    WIRE_ENUM(wire, swap->mode, MODE_COUNT);
    wire_bytes(wire, swap->level.bytes, HASH_SIZE);
}

bool tick_input_wire(Wire *wire, const World *world, TickInput *tick_input, uint32_t *check) {
    if (tick_is_checked(world->tick)) wire_u32(wire, check, 0, UINT32_MAX);
    tick_input->predicted = false;
    wire_swap(wire, &tick_input->swap);
    tick_input->command_count =
        (uint16_t)wire_small(wire, tick_input->command_count, TICK_COMMANDS_MAX);
    for (uint16_t i = 0; i < tick_input->command_count; i++)
        wire_command(wire, world, &tick_input->commands[i]);
    wire_u16(wire, &tick_input->input_count, 0, world->players_max);
    wire_input_changes(wire, world->game->input, tick_input->inputs, world->inputs,
                       world->earlier_inputs, tick_input->input_count);
    return wire_done(wire);
}
