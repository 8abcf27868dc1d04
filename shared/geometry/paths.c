#include "shared/geometry/paths.h"

#include "shared/base/memory.h"

enum { BLOCK_CELLS = 8 };

typedef uint64_t Cells; // Of one block: bit 8 * y + x.
#define LEFT_COLUMN UINT64_C(0x0101010101010101)
#define RIGHT_COLUMN UINT64_C(0x8080808080808080)

// The cells that the search reached, by their distance modulo 3.
typedef struct {
    Cells at[3];
} Marks;

// The cells whose next step is in each direction. A goal is in both `left` and `right`.
typedef struct {
    Cells left, right, up, down;
} Directions;

struct PathField {
    uint32_t width_blocks, used_count;
    Directions *directions;
    uint32_t *used; // The blocks that have directions, so that clearing and copying skip the rest.
};

typedef struct {
    size_t block;
    Cells cells;
} Frontier;

struct Pathfinder {
    size_t width_blocks, pending_count;
    Cells *open;  // A search removes the cells that it reaches, and restores them when it ends.
    Marks *marks; // All zero between searches.
    Directions *
        axis_directions; // The directions on each axis, before they are joined into diagonal steps.
    Cells *arriving;     // For each block, the cells that the search enters next.
    uint32_t *pending;   // The blocks that have such cells.
    Frontier *frontier;  // The cells that the search entered last.
};

// The map is padded with one solid block on each side, so that no bounds check is needed.
static uint32_t blocks_across(uint32_t cells) { return (cells - 1) / BLOCK_CELLS + 3; }

static uint32_t block_count(const Level *level) {
    return blocks_across(level->width_cells) * blocks_across(level->height_cells);
}

static size_t block_of(size_t width_blocks, Cell cell) {
    return (uint32_t)(cell.y + BLOCK_CELLS) / BLOCK_CELLS * width_blocks +
           (uint32_t)(cell.x + BLOCK_CELLS) / BLOCK_CELLS;
}

static uint32_t bit_of(Cell cell) {
    return (uint32_t)cell.y % BLOCK_CELLS * BLOCK_CELLS + (uint32_t)cell.x % BLOCK_CELLS;
}

size_t path_field_size_bytes(const Level *level) {
    return block_count(level) * (sizeof(Directions) + sizeof(uint32_t));
}

PathField *path_field_create(const Level *level) {
    PathField *field = NEW(PathField, 1);
    field->width_blocks = blocks_across(level->width_cells);
    field->directions = NEW(Directions, block_count(level));
    field->used = NEW(uint32_t, block_count(level));
    return field;
}

void path_field_destroy(PathField *field) {
    if (!field) return;
    memory_free(field->directions);
    memory_free(field->used);
    memory_free(field);
}

static void clear(PathField *field) {
    for (uint32_t i = 0; i < field->used_count; i++)
        field->directions[field->used[i]] = (Directions){0};
    field->used_count = 0;
}

void path_field_copy(PathField *to, const PathField *from) {
    clear(to);
    for (uint32_t i = 0; i < from->used_count; i++) {
        const uint32_t block = from->used[i];
        to->used[i] = block;
        to->directions[block] = from->directions[block];
    }
    to->used_count = from->used_count;
}

static int32_t bit_in(Cells cells, uint32_t bit) { return (int32_t)(cells >> bit & 1); }

bool path_field_step(const PathField *field, Cell *cell) {
    const Directions *directions = &field->directions[block_of(field->width_blocks, *cell)];
    const uint32_t bit = bit_of(*cell);
    const int32_t left = bit_in(directions->left, bit), right = bit_in(directions->right, bit);
    const int32_t up = bit_in(directions->up, bit), down = bit_in(directions->down, bit);
    *cell = (Cell){cell->x + right - left, cell->y + down - up};
    return left | right | up | down;
}

Pathfinder *pathfinder_create(const Level *level) {
    Pathfinder *finder = NEW(Pathfinder, 1);
    finder->width_blocks = blocks_across(level->width_cells);
    finder->open = NEW(Cells, block_count(level));
    finder->marks = NEW(Marks, block_count(level));
    finder->axis_directions = NEW(Directions, block_count(level));
    finder->arriving = NEW(Cells, block_count(level));
    finder->pending = NEW(uint32_t, block_count(level));
    finder->frontier = NEW(Frontier, block_count(level));
    const Walls walls = level_walls(level);
    for (Cell cell = {0, 0}; cell.y < level->height_cells; cell.y++) {
        for (cell.x = 0; cell.x < level->width_cells; cell.x += BLOCK_CELLS) {
            const Cells open = (uint8_t)~walls_eight(&walls, cell.x, cell.y);
            finder->open[block_of(finder->width_blocks, cell)] |= open << bit_of(cell);
        }
    }
    return finder;
}

void pathfinder_set_blocked(Pathfinder *finder, const Level *level, Area area, bool blocked) {
    for (Cell cell = {0, area.y_cell}; cell.y < area.y_cell + area.height_cells; cell.y++) {
        for (cell.x = area.x_cell; cell.x < area.x_cell + area.width_cells; cell.x++) {
            Cells *open = &finder->open[block_of(finder->width_blocks, cell)];
            const Cells bit = UINT64_C(1) << bit_of(cell);
            *open = blocked || level_solid(level, cell.x, cell.y) ? *open & ~bit : *open | bit;
        }
    }
}

void pathfinder_destroy(Pathfinder *finder) {
    memory_free(finder->open);
    memory_free(finder->marks);
    memory_free(finder->axis_directions);
    memory_free(finder->arriving);
    memory_free(finder->pending);
    memory_free(finder->frontier);
    memory_free(finder);
}

// Branchless, because the branch would be unpredictable. Padding blocks are never pending, so
// `pending` always has a spare slot for the unconditional write.
static inline void arrive(Pathfinder *finder, size_t block, Cells cells) {
    cells &= finder->open[block];
    finder->pending[finder->pending_count] = (uint32_t)block;
    finder->pending_count += finder->arriving[block] < (cells != 0); // Counts a block once.
    finder->arriving[block] |= cells;
}

void pathfinder_add_goal(Pathfinder *finder, Cell goal) {
    arrive(finder, block_of(finder->width_blocks, goal), UINT64_C(1) << bit_of(goal));
}

static Cells reached_in(const Marks *marks) { return marks->at[0] | marks->at[1] | marks->at[2]; }

// Marks the arriving cells and makes them the frontier. Returns the number of frontier blocks.
static size_t settle(Pathfinder *finder, PathField *field, uint32_t mark) {
    const size_t count = finder->pending_count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t block = finder->pending[i];
        const Cells cells = finder->arriving[block];
        field->used[field->used_count] = block;
        field->used_count += reached_in(&finder->marks[block]) == 0;
        finder->marks[block].at[mark] |= cells;
        finder->open[block] &= ~cells;
        finder->arriving[block] = 0;
        finder->frontier[i] = (Frontier){block, cells};
    }
    finder->pending_count = 0;
    return count;
}

static void advance(Pathfinder *finder, Frontier front) {
    const Cells cells = front.cells;
    arrive(finder, front.block,
           (cells & ~LEFT_COLUMN) >> 1 | (cells & ~RIGHT_COLUMN) << 1 | cells >> 8 | cells << 8);
    arrive(finder, front.block - 1, (cells & LEFT_COLUMN) << 7);
    arrive(finder, front.block + 1, (cells & RIGHT_COLUMN) >> 7);
    arrive(finder, front.block - finder->width_blocks, cells << 56);
    arrive(finder, front.block + finder->width_blocks, cells >> 56);
}

// The cells whose left (or right) neighbour is in `here`, or in `next`, the adjacent block.
static Cells left_is(Cells here, Cells next) {
    return (here & ~RIGHT_COLUMN) << 1 | (next & RIGHT_COLUMN) >> 7;
}
static Cells right_is(Cells here, Cells next) {
    return (here & ~LEFT_COLUMN) >> 1 | (next & LEFT_COLUMN) << 7;
}

// A cell goes to a neighbour that is one step nearer, on each axis that has one.
static Directions directions_to_goal(const Marks *here, size_t width_blocks) {
    const Marks *north = here - width_blocks, *south = here + width_blocks;
    Directions directions = {0};
    for (int mark = 0, nearer = 2; mark < 3; nearer = mark++) {
        const Cells cells = here->at[mark], near = here->at[nearer];
        directions.left |= cells & left_is(near, here[-1].at[nearer]);
        directions.right |= cells & right_is(near, here[1].at[nearer]);
        directions.up |= cells & (near << 8 | north->at[nearer] >> 56);
        directions.down |= cells & (near >> 8 | south->at[nearer] << 56);
    }
    const Cells goals =
        reached_in(here) & ~(directions.left | directions.right | directions.up | directions.down);
    return (Directions){directions.left | goals, (directions.right & ~directions.left) | goals,
                        directions.up, directions.down & ~directions.up};
}

// A cell may have a nearer neighbour on both axes while the diagonal cell is on neither path. So a
// step is diagonal only if the horizontal neighbour also steps up or down.
static Directions join_diagonals(const Directions *here) {
    const Cells straight = ~(here->left | here->right);
    return (Directions){here->left, here->right,
                        here->up & (straight | (here->left & left_is(here->up, here[-1].up)) |
                                    (here->right & right_is(here->up, here[1].up))),
                        here->down & (straight | (here->left & left_is(here->down, here[-1].down)) |
                                      (here->right & right_is(here->down, here[1].down)))};
}

// Turns the marks into the field's directions, and resets the finder for the next search.
static void finish_search(Pathfinder *finder, PathField *field) {
    const uint32_t *end = field->used + field->used_count;
    for (const uint32_t *block = field->used; block < end; block++)
        finder->axis_directions[*block] =
            directions_to_goal(&finder->marks[*block], finder->width_blocks);
    for (const uint32_t *block = field->used; block < end; block++) {
        field->directions[*block] = join_diagonals(&finder->axis_directions[*block]);
        finder->open[*block] |= reached_in(&finder->marks[*block]);
        finder->marks[*block] = (Marks){0};
    }
}

void pathfinder_spread(Pathfinder *finder, PathField *field, uint32_t radius_cells) {
    clear(field);
    // Local copies can stay in registers.
    Pathfinder search = *finder;
    PathField result = *field;
    for (uint32_t distance = 0; search.pending_count > 0; distance++) {
        const size_t frontier_count = settle(&search, &result, distance % 3);
        if (distance == radius_cells) break;
        for (size_t i = 0; i < frontier_count; i++)
            advance(&search, search.frontier[i]);
    }
    finish_search(&search, &result);
    *finder = search;
    *field = result;
}
