#include "tests/support/sandbox.h"

#include "shared/base/memory.h"
#include "shared/sim/step.h"

Sandbox *sandbox_open(const Game *game, Level *level, uint16_t player_count) {
    Sandbox *box = NEW(Sandbox, 1);
    box->level = level;
    box->world =
        world_create(level, &(WorldDesc){.game = game, .players_max = SANDBOX_SEATS, .seed = 1});
    box->tick_input.input_count = player_count;
    for (uint16_t seat = 0; seat < player_count; seat++)
        sandbox_command(box, TICK_JOIN, seat);
    return box;
}

void sandbox_close(Sandbox *box) {
    world_destroy(box->world);
    memory_free(box);
}

TickCommand *sandbox_command(Sandbox *box, TickCommandKind kind, uint16_t seat) {
    TickCommand *command = &box->tick_input.commands[box->tick_input.command_count++];
    *command = (TickCommand){.kind = kind, .seat = seat};
    return command;
}

void sandbox_run(Sandbox *box, uint32_t ticks) {
    Input *inputs = box->tick_input.inputs;
    for (uint32_t i = 0; i < ticks; i++) {
        world_step(box->world, &box->tick_input, &box->events);
        box->tick_input.command_count = 0;
        for (size_t seat = 0; seat < SANDBOX_SEATS; seat++)
            inputs[seat] = input_guess(box->world->game->input, inputs[seat]);
    }
}

void sandbox_place(Sandbox *box, uint16_t seat, int32_t x_cell, int32_t y_cell) {
    *(Body *)world_player_body(box->world, seat) =
        body_at(cell_centre((Cell){x_cell, y_cell}), (Vec){0, 0});
}

uint32_t sandbox_count(const Sandbox *box, uint8_t event_kind) {
    uint32_t count = 0;
    for (uint16_t i = 0; i < box->events.count; i++)
        count += box->events.items[i].kind == event_kind;
    return count;
}
