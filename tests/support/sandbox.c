#include "tests/support/sandbox.h"

#include "games/arena/rules/actors.h"
#include "games/arena/rules/state.h"
#include "shared/base/memory.h"
#include "shared/geometry/walls.h"
#include "shared/sim/step.h"
#include "tests/support/arena.h"

Sandbox *sandbox_create(const char *map, uint16_t player_count) {
    Sandbox *box = NEW(Sandbox, 1);
    box->level = arena_from_text(map);
    box->world = world_create(
        box->level, &(WorldDesc){.game = &arena_game, .players_max = SANDBOX_SEATS, .seed = 1});
    box->tick_input.input_count = player_count;
    for (uint16_t seat = 0; seat < player_count; seat++)
        sandbox_command(box, TICK_JOIN, seat);
    sandbox_run(box, CREATURE_THINK_TICKS); // Long enough for every creature to hatch.
    for (uint16_t seat = 0; seat < player_count; seat++)
        arena_of(box->world)->pawns[seat].grace_ticks =
            arena_of(box->world)->pawns[seat].shield_ticks = 0;
    box->events.count = 0;
    return box;
}

void sandbox_destroy(Sandbox *box) {
    world_destroy(box->world);
    arena_destroy(box->level);
    memory_free(box);
}

TickCommand *sandbox_command(Sandbox *box, TickCommandKind kind, uint16_t seat) {
    TickCommand *command = &box->tick_input.commands[box->tick_input.command_count++];
    *command = (TickCommand){.kind = kind, .seat = seat};
    return command;
}

void sandbox_run(Sandbox *box, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        world_step(box->world, &box->tick_input, &box->events);
        box->tick_input.command_count = 0;
        for (size_t seat = 0; seat < SANDBOX_SEATS; seat++)
            as_arena_input(&box->tick_input.inputs[seat])->dash = false;
    }
}

Pawn *sandbox_put(Sandbox *box, uint16_t seat, int32_t x_cell, int32_t y_cell) {
    Pawn *pawn = &arena_of(box->world)->pawns[seat];
    pawn->body = body_at(cell_centre((Cell){x_cell, y_cell}), (Vec){0, 0});
    return pawn;
}

void sandbox_shoot(Sandbox *box, uint16_t seat, Weapon weapon, uint16_t aim) {
    box->tick_input.inputs[seat] =
        arena_to_input((ArenaInput){.aim = aim, .weapon = (uint8_t)weapon, .fire = true});
    sandbox_run(box, 1);
    as_arena_input(&box->tick_input.inputs[seat])->fire = false;
}

uint32_t sandbox_count(const Sandbox *box, ArenaEventKind kind) {
    uint32_t count = 0;
    for (uint16_t i = 0; i < box->events.count; i++)
        count += box->events.items[i].kind == kind;
    return count;
}
