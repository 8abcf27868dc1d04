#include "tests/support/arena.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "games/arena/rules/state.h"
#include "shared/base/memory.h"
#include "shared/base/random.h"
#include "shared/sim/step.h"

enum { CELLS_PER_WALL = 400, WALL_LENGTH_MAX_CELLS = 6 };

static Level *empty_level(size_t width_cells, size_t height_cells) {
    Level *level = NEW(Level, 1);
    snprintf(level->name, sizeof level->name, "arena-%zux%zu", width_cells, height_cells);
    level->width_cells = (uint16_t)width_cells;
    level->height_cells = (uint16_t)height_cells;
    level->solid = NEW(uint8_t, width_cells * height_cells);
    level->markers = NEW(Marker, LEVEL_MARKERS_MAX);
    level->tether_ends = NEW(TetherEnd, LEVEL_TETHER_ENDS_MAX);
    level->doors = NEW(Door, LEVEL_DOORS_MAX);
    return level;
}

static void add_marker(Level *level, MarkerKind kind, size_t cell, uint16_t count) {
    assert(level->marker_count < LEVEL_MARKERS_MAX);
    level->markers[level->marker_count++] =
        (Marker){.kind = kind,
                 .x_cell = (uint16_t)(cell % level->width_cells),
                 .y_cell = (uint16_t)(cell / level->width_cells),
                 .count = count};
}

static void add_door_cell(Level *level, size_t cell, bool continues) {
    if (!continues)
        level->doors[level->door_count++].area = (Area){
            (uint16_t)(cell % level->width_cells), (uint16_t)(cell / level->width_cells), 0, 1};
    level->doors[level->door_count - 1].area.width_cells++;
}

// Stands in for a package's hash, so that snapshots can tell these levels apart.
static void stamp(Level *level) {
    Random mix = {level->width_cells + ((uint64_t)level->marker_count << 32)};
    for (size_t cell = 0; cell < (size_t)level->width_cells * level->height_cells; cell++)
        mix.state = mix.state * 31 + level->solid[cell];
    for (size_t i = 0; i < sizeof level->hash; i++)
        ((uint8_t *)&level->hash)[i] = (uint8_t)random_next(&mix);
}

Level *arena_from_text(const char *text) {
    const size_t width = strcspn(text, "\n"), height = strlen(text) / (width + 1);
    Level *level = empty_level(width, height);
    for (size_t cell = 0; cell < width * height; cell++) {
        const char symbol = text[cell + cell / width];
        level->solid[cell] = symbol == '#';
        if (symbol == 'S') add_marker(level, MARKER_SPAWN, cell, 0);
        if (symbol == 'H') add_marker(level, MARKER_HEALTH, cell, 0);
        if (symbol == 'G') add_marker(level, MARKER_OF_WEAPON(WEAPON_SCATTER), cell, 0);
        if (symbol == 'R') add_marker(level, MARKER_OF_WEAPON(WEAPON_ROCKET), cell, 0);
        if (symbol == 'h') add_marker(level, MARKER_HEALTH, cell, 0);
        if (symbol == 'n') add_marker(level, MARKER_NEST, cell, 8);
        if (symbol == 'h' || symbol == 'n') level->markers[level->marker_count - 1].dormant = true;
        if (symbol == 'D')
            add_door_cell(level, cell, cell > 0 && text[cell + cell / width - 1] == 'D');
        if (symbol >= '1' && symbol <= '9')
            add_marker(level, MARKER_NEST, cell, (uint16_t)(symbol - '0'));
    }
    stamp(level);
    return level;
}

static size_t open_cell(const Level *level, Random *random) {
    for (;;) {
        const size_t cell =
            random_below(random, (uint32_t)level->width_cells * level->height_cells);
        if (!level->solid[cell]) return cell;
    }
}

Level *arena_generate(const ArenaDesc *desc) {
    const size_t side = desc->side_cells;
    Level *level = empty_level(side, side);
    Random random = {desc->seed};
    for (size_t i = 0; i < side; i++) {
        level->solid[i] = level->solid[(side - 1) * side + i] = 1;
        level->solid[i * side] = level->solid[i * side + side - 1] = 1;
    }
    for (size_t i = 0; i < side * side / CELLS_PER_WALL; i++) {
        size_t cell = open_cell(level, &random);
        const size_t stride = random_below(&random, 2) ? 1 : side;
        int32_t length = random_between(&random, 2, WALL_LENGTH_MAX_CELLS);
        for (; length > 0 && !level->solid[cell]; length--, cell += stride)
            level->solid[cell] = 1;
    }
    for (size_t i = 0; i < desc->spawns; i++)
        add_marker(level, MARKER_SPAWN, open_cell(level, &random), 0);
    for (size_t i = 0; i < desc->pickups; i++)
        add_marker(level, MARKER_OF_WEAPON(i % WEAPON_COUNT), open_cell(level, &random), 0);
    for (size_t i = 0; i < desc->nests; i++)
        add_marker(level, MARKER_NEST, open_cell(level, &random), desc->nest_creatures);
    stamp(level);
    return level;
}

uint8_t arena_add_tether_end(Level *level, TetherEnd end) {
    assert(level->tether_end_count < LEVEL_TETHER_ENDS_MAX);
    level->tether_ends[level->tether_end_count] = end;
    return level->tether_end_count++;
}

void arena_chain_balls(Level *level) {
    for (const Marker *at = level->markers; at < level->markers + level->marker_count; at++) {
        if (at->kind != MARKER_SPAWN) continue;
        TetherEnd end = {.x_cell = at->x_cell, .y_cell = at->y_cell, .holder = NO_HOLDER};
        for (int i = 0; i < 3 && !level_solid(level, end.x_cell, end.y_cell); i++, end.x_cell += 2)
            end.holder = arena_add_tether_end(level, end);
    }
}

static bool is_clear(const Level *level, Area area) {
    bool clear = true;
    for (uint16_t i = 0; i < level->marker_count; i++)
        clear &= !area_holds(area, level->markers[i].x_cell, level->markers[i].y_cell);
    for (uint8_t i = 0; i < level->tether_end_count; i++)
        clear &= !area_holds(area, level->tether_ends[i].x_cell, level->tether_ends[i].y_cell);
    return clear;
}

void arena_add_set_pieces(Level *level) {
    enum { DOOR_CELLS = 6, SPACING_CELLS = 8 };
    for (uint16_t at = 2; at + DOOR_CELLS < level->width_cells; at += SPACING_CELLS) {
        const Area area = {at, at, DOOR_CELLS, 2};
        if (is_clear(level, area)) level->doors[level->door_count++].area = area;
    }
    for (uint16_t i = 0; i < level->marker_count; i += 3)
        level->markers[i].dormant = level->markers[i].kind != MARKER_SPAWN;
}

void arena_destroy(Level *level) {
    memory_free(level->doors);
    memory_free(level->solid);
    memory_free(level->markers);
    memory_free(level->tether_ends);
    memory_free(level);
}

Level *arena_reference(uint16_t scale) {
    enum { PICKUPS = 36, NESTS = 32, NEST_CREATURES = 15 };
    uint16_t side_cells = REFERENCE_SIDE_CELLS;
    while (side_cells * side_cells < scale * REFERENCE_SIDE_CELLS * REFERENCE_SIDE_CELLS)
        side_cells++;
    return arena_generate(&(ArenaDesc){.side_cells = side_cells,
                                       .spawns = (uint16_t)(scale * REFERENCE_PLAYERS),
                                       .pickups = (uint16_t)(scale * PICKUPS),
                                       .nests = (uint16_t)(scale * NESTS),
                                       .nest_creatures = NEST_CREATURES,
                                       .seed = 1});
}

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

static void make_effect(TickCommand *command, const Level *level, Random *random) {
    static const struct {
        TickCommandKind kind;
        ArenaAction action;
    } EFFECTS[] = {
        {TICK_GAME, ARENA_OPEN_DOOR}, {TICK_GAME, ARENA_OPEN_DOOR}, {TICK_GAME, ARENA_SHUT_DOOR},
        {TICK_GAME, ARENA_SHUT_DOOR}, {TICK_GAME, ARENA_SPAWN},     {TICK_GAME, ARENA_SPAWN},
        {.kind = TICK_ANNOUNCE},      {.kind = TICK_SCORE},         {.kind = TICK_TEAM_SCORE},
        {TICK_GAME, ARENA_SET_NEST},  {TICK_GAME, ARENA_SET_PICKUP}};
    const uint32_t chosen = random_below(random, COUNT_OF(EFFECTS));
    *command = (TickCommand){.kind = EFFECTS[chosen].kind,
                             .action = (uint8_t)EFFECTS[chosen].action,
                             .team = TEAM_RED,
                             .text = "Look out"};
    const bool of_door = command->action == ARENA_OPEN_DOOR || command->action == ARENA_SHUT_DOOR;
    command->object =
        (uint16_t)random_below(random, 1U + (of_door ? level->door_count : level->marker_count));
    command->amount = random_between(random, -2, 20);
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
    if (match->world->level->door_count > 0 && tick_input->command_count < TICK_COMMANDS_MAX)
        make_effect(&tick_input->commands[tick_input->command_count++], match->world->level,
                    random);
}
