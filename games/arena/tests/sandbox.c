#include "games/arena/tests/sandbox.h"

#include "games/arena/rules/actors.h"
#include "games/arena/rules/state.h"
#include "games/arena/tests/levels.h"

Sandbox *sandbox_create(const char *map, uint16_t player_count) {
    Sandbox *box = sandbox_open(&arena_game, arena_from_text(map), player_count);
    sandbox_run(box, CREATURE_THINK_TICKS); // Long enough for every creature to hatch.
    for (uint16_t seat = 0; seat < player_count; seat++)
        arena_of(box->world)->pawns[seat].grace_ticks =
            arena_of(box->world)->pawns[seat].unnoticed_ticks =
                arena_of(box->world)->pawns[seat].shield_ticks = 0;
    box->events.count = 0;
    return box;
}

void sandbox_destroy(Sandbox *box) {
    Level *level = box->level;
    sandbox_close(box);
    arena_destroy(level);
}

Pawn *sandbox_put(Sandbox *box, uint16_t seat, int32_t x_cell, int32_t y_cell) {
    sandbox_place(box, seat, x_cell, y_cell);
    return &arena_of(box->world)->pawns[seat];
}

void sandbox_shoot(Sandbox *box, uint16_t seat, Weapon weapon, uint16_t aim) {
    box->tick_input.inputs[seat] =
        arena_to_input((ArenaInput){.aim = aim, .weapon = (uint8_t)weapon, .fire = true});
    sandbox_run(box, 1);
    as_arena_input(&box->tick_input.inputs[seat])->fire = false;
}
