#include "shared/geometry/paths.h"

#include <string.h>

#include "shared/base/memory.h"

// The map is cut into vertical strips, each one word wide, and the words of a strip lie in memory
// from top to bottom. A block is BLOCK_ROWS consecutive words. The loops over a block have a fixed
// length and no branches, so compilers turn them into vector instructions.
typedef uint32_t Cells; // Part of a row. The lowest bit is the leftmost cell.
enum { STRIP_CELLS = 32, BLOCK_ROWS = 16 };

// The cells whose next step is in each direction. A goal is in both `left` and `right`.
typedef struct {
    Cells left, right, up, down;
} Directions;

struct PathField {
    size_t strip_words, used_count;
    Directions *directions; // By word.
    uint32_t *used; // The blocks that have directions, so that clearing and copying skip the rest.
};

// A list of blocks without repeats.
typedef struct {
    size_t count;
    uint32_t *blocks;
    bool *listed; // By block. Always true for padding, which therefore never joins the list.
} BlockSet;

struct Pathfinder {
    size_t strip_words;
    Cells *open; // A search removes the cells that it reaches, and restores them when it ends.
    // The cells that the search reached, by their distance modulo 3. All zero between searches.
    Cells *marks[3];
    Cells *left, *right, *up, *down; // The steps on each axis, before they are joined.
    BlockSet reached;                // The blocks that have marks.
    BlockSet pending;                // The blocks that the search may enter next.
    uint32_t *visiting;              // The blocks of the current step.
};

// The map is padded with one solid block on each side, so that no bounds check is needed.
static size_t strip_words(const Level *level) {
    return ((level->height_cells - 1U) / BLOCK_ROWS + 3) * (size_t)BLOCK_ROWS;
}

static size_t word_count(const Level *level) {
    return ((level->width_cells - 1U) / STRIP_CELLS + 3) * strip_words(level);
}

static size_t block_count(const Level *level) { return word_count(level) / BLOCK_ROWS; }

static size_t word_of(size_t strip_words, Cell cell) {
    return ((uint32_t)cell.x / STRIP_CELLS + 1) * strip_words + (uint32_t)cell.y + BLOCK_ROWS;
}

static uint32_t bit_of(Cell cell) { return (uint32_t)cell.x % STRIP_CELLS; }

size_t path_field_size_bytes(const Level *level) {
    return word_count(level) * sizeof(Directions) + block_count(level) * sizeof(uint32_t);
}

PathField *path_field_create(const Level *level) {
    PathField *field = NEW(PathField, 1);
    field->strip_words = strip_words(level);
    field->directions = NEW(Directions, word_count(level));
    field->used = NEW(uint32_t, block_count(level));
    return field;
}

void path_field_destroy(PathField *field) {
    if (!field) return;
    memory_free(field->directions);
    memory_free(field->used);
    memory_free(field);
}

static Directions *directions_of(const PathField *field, size_t block) {
    return &field->directions[block * BLOCK_ROWS];
}

static void clear(PathField *field) {
    for (size_t i = 0; i < field->used_count; i++)
        memset(directions_of(field, field->used[i]), 0, sizeof(Directions[BLOCK_ROWS]));
    field->used_count = 0;
}

void path_field_copy(PathField *to, const PathField *from) {
    clear(to);
    for (size_t i = 0; i < from->used_count; i++) {
        const uint32_t block = to->used[i] = from->used[i];
        memcpy(directions_of(to, block), directions_of(from, block),
               sizeof(Directions[BLOCK_ROWS]));
    }
    to->used_count = from->used_count;
}

static int32_t bit_in(Cells cells, uint32_t bit) { return (int32_t)(cells >> bit & 1); }

bool path_field_step(const PathField *field, Cell *cell) {
    const Directions *directions = &field->directions[word_of(field->strip_words, *cell)];
    const uint32_t bit = bit_of(*cell);
    const int32_t left = bit_in(directions->left, bit), right = bit_in(directions->right, bit);
    const int32_t up = bit_in(directions->up, bit), down = bit_in(directions->down, bit);
    *cell = (Cell){cell->x + right - left, cell->y + down - up};
    return left | right | up | down;
}

static BlockSet block_set_create(const Level *level) {
    const BlockSet set = {0, NEW(uint32_t, block_count(level)), NEW(bool, block_count(level))};
    memset(set.listed, true, block_count(level));
    for (Cell cell = {0, 0}; cell.x < level->width_cells; cell.x += STRIP_CELLS)
        for (cell.y = 0; cell.y < level->height_cells; cell.y += BLOCK_ROWS)
            set.listed[word_of(strip_words(level), cell) / BLOCK_ROWS] = false;
    return set;
}

static void block_set_destroy(BlockSet *set) {
    memory_free(set->blocks);
    memory_free(set->listed);
}

// Branchless, because the branch would be unpredictable. Padding is never listed, so `blocks`
// always has a spare slot for the unconditional write.
static inline void block_set_add_if(BlockSet *set, size_t block, bool wanted) {
    set->blocks[set->count] = (uint32_t)block;
    set->count += wanted > set->listed[block];
    set->listed[block] |= wanted;
}

// Moves the list to `blocks`, and leaves the set empty. Returns the length of the list.
static size_t block_set_take(BlockSet *set, uint32_t *blocks) {
    const size_t count = set->count;
    for (size_t i = 0; i < count; i++) {
        blocks[i] = set->blocks[i];
        set->listed[blocks[i]] = false;
    }
    set->count = 0;
    return count;
}

Pathfinder *pathfinder_create(const Level *level) {
    const size_t words = word_count(level);
    Pathfinder *finder = NEW(Pathfinder, 1);
    *finder = (Pathfinder){.strip_words = strip_words(level),
                           .open = NEW(Cells, words),
                           .marks = {NEW(Cells, words), NEW(Cells, words), NEW(Cells, words)},
                           .left = NEW(Cells, words),
                           .right = NEW(Cells, words),
                           .up = NEW(Cells, words),
                           .down = NEW(Cells, words),
                           .reached = block_set_create(level),
                           .pending = block_set_create(level),
                           .visiting = NEW(uint32_t, block_count(level))};
    const Walls walls = level_walls(level);
    for (Cell cell = {0, 0}; cell.y < level->height_cells; cell.y++) {
        for (cell.x = 0; cell.x < level->width_cells; cell.x += 8) {
            const Cells open = (uint8_t)~walls_eight(&walls, cell.x, cell.y);
            finder->open[word_of(finder->strip_words, cell)] |= open << bit_of(cell);
        }
    }
    return finder;
}

void pathfinder_set_blocked(Pathfinder *finder, const Level *level, Area area, bool blocked) {
    for (Cell cell = {0, area.y_cell}; cell.y < area.y_cell + area.height_cells; cell.y++) {
        for (cell.x = area.x_cell; cell.x < area.x_cell + area.width_cells; cell.x++) {
            Cells *open = &finder->open[word_of(finder->strip_words, cell)];
            const Cells bit = (Cells)1 << bit_of(cell);
            *open = blocked || level_solid(level, cell.x, cell.y) ? *open & ~bit : *open | bit;
        }
    }
}

void pathfinder_destroy(Pathfinder *finder) {
    memory_free(finder->open);
    for (size_t i = 0; i < COUNT_OF(finder->marks); i++)
        memory_free(finder->marks[i]);
    memory_free(finder->left);
    memory_free(finder->right);
    memory_free(finder->up);
    memory_free(finder->down);
    block_set_destroy(&finder->reached);
    block_set_destroy(&finder->pending);
    memory_free(finder->visiting);
    memory_free(finder);
}

// Notes that the search has entered cells of a block: in these columns, and perhaps in its top and
// bottom rows. The next step visits the block again, and the blocks that those cells border on.
static inline void note_entry(Pathfinder *finder, size_t block, Cells columns, bool top,
                              bool bottom) {
    const size_t strip_blocks = finder->strip_words / BLOCK_ROWS;
    block_set_add_if(&finder->reached, block, true);
    block_set_add_if(&finder->pending, block - 1, top);
    block_set_add_if(&finder->pending, block, true);
    block_set_add_if(&finder->pending, block + 1, bottom);
    block_set_add_if(&finder->pending, block - strip_blocks, columns & 1);
    block_set_add_if(&finder->pending, block + strip_blocks, columns >> (STRIP_CELLS - 1));
}

void pathfinder_add_goal(Pathfinder *finder, Cell goal) {
    const size_t word = word_of(finder->strip_words, goal), row = word % BLOCK_ROWS;
    const Cells cell = finder->open[word] & (Cells)1 << bit_of(goal);
    if (!cell) return;
    finder->open[word] &= ~cell;
    finder->marks[0][word] |= cell;
    note_entry(finder, word / BLOCK_ROWS, cell, row == 0, row == BLOCK_ROWS - 1);
}

// The cells of a word whose left (or right) neighbour is set in the same bitmap.
static inline Cells left_is(const Cells *word, size_t strip_words) {
    return *word << 1 | *(word - strip_words) >> (STRIP_CELLS - 1);
}
static inline Cells right_is(const Cells *word, size_t strip_words) {
    return *word >> 1 | *(word + strip_words) << (STRIP_CELLS - 1);
}

// Moves the open cells of a block that border on `nearer` into `marks`. Returns their columns.
// `nearer` also holds cells from 3, 6 ... steps earlier, but those have no open neighbours left.
// Inlined, clang 14 would not vectorise it.
__attribute__((noinline)) static Cells enter(Cells *restrict open, Cells *restrict marks,
                                             const Cells *restrict nearer, size_t strip_words) {
    Cells columns = 0;
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        const Cells *near = &nearer[row];
        const Cells cells = open[row] & (left_is(near, strip_words) | right_is(near, strip_words) |
                                         near[-1] | near[1]);
        open[row] ^= cells;
        marks[row] |= cells;
        columns |= cells;
    }
    return columns;
}

// Marks the cells that are `distance` steps from a goal.
static void advance(Pathfinder *shared, uint32_t distance) {
    Cells *marks = shared->marks[distance % 3];
    const Cells *nearer = shared->marks[(distance - 1) % 3];
    Pathfinder finder = *shared; // A local copy can stay in registers.
    for (size_t i = 0, count = block_set_take(&finder.pending, finder.visiting); i < count; i++) {
        const size_t block = finder.visiting[i], first = block * BLOCK_ROWS;
        Cells *open = &finder.open[first];
        const Cells top = open[0], bottom = open[BLOCK_ROWS - 1];
        const Cells columns = enter(open, &marks[first], &nearer[first], finder.strip_words);
        if (columns)
            note_entry(&finder, block, columns, open[0] != top, open[BLOCK_ROWS - 1] != bottom);
    }
    shared->pending.count = finder.pending.count;
    shared->reached.count = finder.reached.count;
}

// A cell goes to a neighbour that is one step nearer, on each axis that has one.
static void find_axis_steps(const Pathfinder *finder, size_t first) {
    Cells left[BLOCK_ROWS] = {0}, right[BLOCK_ROWS] = {0}, up[BLOCK_ROWS] = {0},
          down[BLOCK_ROWS] = {0}, reached[BLOCK_ROWS] = {0};
    for (size_t mark = 0, nearer = 2; mark < 3; nearer = mark++) {
        for (size_t row = 0; row < BLOCK_ROWS; row++) {
            const Cells cells = finder->marks[mark][first + row];
            const Cells *near = &finder->marks[nearer][first + row];
            left[row] |= cells & left_is(near, finder->strip_words);
            right[row] |= cells & right_is(near, finder->strip_words);
            up[row] |= cells & near[-1];
            down[row] |= cells & near[1];
            reached[row] |= cells;
        }
    }
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        const Cells goals = reached[row] & ~(left[row] | right[row] | up[row] | down[row]);
        right[row] = (right[row] & ~left[row]) | goals;
        left[row] |= goals;
        down[row] &= ~up[row];
    }
    memcpy(&finder->left[first], left, sizeof left);
    memcpy(&finder->right[first], right, sizeof right);
    memcpy(&finder->up[first], up, sizeof up);
    memcpy(&finder->down[first], down, sizeof down);
}

// A cell may have a nearer neighbour on both axes while the diagonal cell is on neither path. So a
// step is diagonal only if the horizontal neighbour also steps up or down.
static inline Cells joined(const Cells *vertical, Cells left, Cells right, size_t strip_words) {
    return *vertical & (~(left | right) | (left & left_is(vertical, strip_words)) |
                        (right & right_is(vertical, strip_words)));
}

static void join_diagonals(const Pathfinder *finder, size_t first, Directions *directions) {
    Directions block[BLOCK_ROWS];
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        const Cells left = finder->left[first + row], right = finder->right[first + row];
        block[row] = (Directions){
            left, right, joined(&finder->up[first + row], left, right, finder->strip_words),
            joined(&finder->down[first + row], left, right, finder->strip_words)};
    }
    memcpy(directions, block, sizeof block);
}

static void reopen(Cells *restrict open, Cells *restrict marks) {
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        open[row] |= marks[row];
        marks[row] = 0;
    }
}

// Turns the marks into the field's directions, and resets the finder for the next search.
static void finish_search(Pathfinder *finder, PathField *field) {
    block_set_take(&finder->pending, finder->visiting);
    field->used_count = block_set_take(&finder->reached, field->used);
    const uint32_t *end = field->used + field->used_count;
    for (const uint32_t *block = field->used; block < end; block++)
        find_axis_steps(finder, (size_t)*block * BLOCK_ROWS);
    for (const uint32_t *block = field->used; block < end; block++) {
        const size_t first = (size_t)*block * BLOCK_ROWS;
        join_diagonals(finder, first, directions_of(field, *block));
        for (size_t mark = 0; mark < COUNT_OF(finder->marks); mark++)
            reopen(&finder->open[first], &finder->marks[mark][first]);
    }
}

void pathfinder_spread(Pathfinder *finder, PathField *field, uint32_t radius_cells) {
    clear(field);
    for (uint32_t distance = 0; distance < radius_cells && finder->pending.count > 0; distance++)
        advance(finder, distance + 1);
    finish_search(finder, field);
}
