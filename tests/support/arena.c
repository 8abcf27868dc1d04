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
    snprintf(level->game, sizeof level->game, "%s", arena_game.name);
    level->objects = NEW(LevelObject, LEVEL_OBJECTS_MAX);
    return level;
}

static LevelObject *add_point(Level *level, uint8_t class_index, Cell cell) {
    assert(level->object_count < LEVEL_OBJECTS_MAX);
    LevelObject *object = &level->objects[level->object_count++];
    *object = (LevelObject){.class_index = class_index,
                            .area = {(uint16_t)cell.x, (uint16_t)cell.y, 1, 1}};
    return object;
}

static Cell cell_at_index(const Level *level, size_t cell) {
    return (Cell){(int32_t)(cell % level->width_cells), (int32_t)(cell / level->width_cells)};
}

static void add_marker(Level *level, uint8_t class_index, size_t cell, uint16_t count) {
    add_point(level, class_index, cell_at_index(level, cell))->properties[NEST_SIZE] = count;
}

static void add_door_cell(Level *level, size_t cell, bool continues) {
    if (continues)
        level->objects[level->object_count - 1].area.width_cells++;
    else
        add_point(level, CLASS_DOOR, cell_at_index(level, cell));
}

// Stands in for a package's hash, so that snapshots can tell these levels apart.
static void stamp(Level *level) {
    Random mix = {level->width_cells + ((uint64_t)level->object_count << 32)};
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
        if (symbol == 'S') add_marker(level, OBJECT_SPAWN, cell, 0);
        if (symbol == 'H') add_marker(level, CLASS_HEALTH, cell, 0);
        if (symbol == 'G') add_marker(level, CLASS_OF_WEAPON(WEAPON_SCATTER), cell, 0);
        if (symbol == 'R') add_marker(level, CLASS_OF_WEAPON(WEAPON_ROCKET), cell, 0);
        if (symbol == 'h') add_marker(level, CLASS_HEALTH, cell, 0);
        if (symbol == 'n') add_marker(level, CLASS_NEST, cell, 8);
        if (symbol == 'h' || symbol == 'n')
            level->objects[level->object_count - 1].properties[MARKER_DORMANT] = true;
        if (symbol == 'D')
            add_door_cell(level, cell, cell > 0 && text[cell + cell / width - 1] == 'D');
        if (symbol >= '1' && symbol <= '9')
            add_marker(level, CLASS_NEST, cell, (uint16_t)(symbol - '0'));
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
        add_marker(level, OBJECT_SPAWN, open_cell(level, &random), 0);
    for (size_t i = 0; i < desc->pickups; i++)
        add_marker(level, CLASS_OF_WEAPON(i % WEAPON_COUNT), open_cell(level, &random), 0);
    for (size_t i = 0; i < desc->nests; i++)
        add_marker(level, CLASS_NEST, open_cell(level, &random), desc->nest_creatures);
    stamp(level);
    return level;
}

uint16_t arena_add_anchor(Level *level, Cell cell) {
    return (uint16_t)(add_point(level, CLASS_ANCHOR, cell) - level->objects);
}

uint16_t arena_add_ball(Level *level, Cell cell, uint16_t holder) {
    LevelObject *ball = add_point(level, CLASS_BALL, cell);
    ball->properties[BALL_HOLDER] = holder;
    return (uint16_t)(ball - level->objects);
}

void arena_chain_balls(Level *level) {
    for (uint16_t spawn = 0; spawn < level->object_count; spawn++) {
        if (level->objects[spawn].class_index != OBJECT_SPAWN) continue;
        Cell cell = object_cell(&level->objects[spawn]);
        uint16_t holder = arena_add_anchor(level, cell);
        for (int i = 0; i < 2 && !level_solid(level, cell.x += 2, cell.y); i++)
            holder = arena_add_ball(level, cell, holder);
    }
}

static bool is_clear(const Level *level, Area area) {
    bool clear = true;
    for (uint16_t i = 0; i < level->object_count; i++)
        clear &= !areas_overlap(area, level->objects[i].area);
    return clear;
}

void arena_add_set_pieces(Level *level) {
    enum { DOOR_CELLS = 6, SPACING_CELLS = 8 };
    for (uint16_t at = 2; at + DOOR_CELLS < level->width_cells; at += SPACING_CELLS) {
        const Area area = {at, at, DOOR_CELLS, 2};
        if (is_clear(level, area)) add_point(level, CLASS_DOOR, (Cell){at, at})->area = area;
    }
    for (LevelObject *at = level->objects; at < level->objects + level->object_count; at += 3)
        if (at->class_index == CLASS_NEST || object_is_pickup(at))
            at->properties[MARKER_DORMANT] = true;
}

void arena_destroy(Level *level) {
    memory_free(level->solid);
    memory_free(level->objects);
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

// One of the doors, or one of the markers, or now and then an index that no object has.
static uint16_t choose_object(const Level *level, bool is_door, Random *random) {
    uint16_t choices[LEVEL_OBJECTS_MAX + 1], count = 0;
    for (uint16_t i = 0; i < level->object_count; i++)
        if (is_door ? level->objects[i].class_index == CLASS_DOOR
                    : object_is_marker(&level->objects[i]))
            choices[count++] = i;
    choices[count++] = level->object_count;
    return choices[random_below(random, count)];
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
    command->object = choose_object(level, of_door, random);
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
    if (arena_of(match->world)->door_count > 0 && tick_input->command_count < TICK_COMMANDS_MAX)
        make_effect(&tick_input->commands[tick_input->command_count++], match->world->level,
                    random);
}
