#include "games/arena/tests/levels.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "games/arena/rules/state.h"
#include "shared/base/memory.h"
#include "shared/base/random.h"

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
