#include "shared/sim/vicinity.h"

#include "shared/base/memory.h"

static uint64_t eight_cells(const uint8_t *first) {
    uint64_t cells;
    memcpy(&cells, first, sizeof cells);
    return cells;
}

// The corners between two rows of cells, from `x` to before `end`. Eight at a time, since a map may
// have millions.
static void survey_row(bool *walled, const uint8_t *above, const uint8_t *below, size_t x,
                       size_t end) {
    for (; x + sizeof(uint64_t) <= end; x += sizeof(uint64_t)) {
        const uint64_t any = eight_cells(&above[x - 1]) | eight_cells(&above[x]) |
                             eight_cells(&below[x - 1]) | eight_cells(&below[x]);
        memcpy(&walled[x], &any, sizeof any);
    }
    for (; x < end; x++)
        walled[x] = above[x - 1] | above[x] | below[x - 1] | below[x];
}

// The corners on the map's edge stay as they are, since all that lies outside is solid.
void vicinity_update_walls(Vicinity *vicinity, const Walls *walls, Area changed) {
    const size_t width = walls->width_cells, height = walls->height_cells;
    const size_t end_x = MIN(changed.x_cell + changed.width_cells + 1U, width);
    const size_t end_y = MIN(changed.y_cell + changed.height_cells + 1U, height);
    bool *origin = &vicinity->walled[vicinity_corner(vicinity, (Vec){0, 0})];
    for (size_t y = MAX(changed.y_cell, 1U); y < end_y; y++)
        survey_row(&origin[y * vicinity->width_corners], &walls->solid[(y - 1) * width],
                   &walls->solid[y * width], MAX(changed.x_cell, 1U), end_x);
}

// A border of one corner spares every bounds check.
Vicinity vicinity_create(const Walls *walls) {
    const size_t width = walls->width_cells + 3U, count = width * (walls->height_cells + 3U);
    Vicinity vicinity = {width, NEW(bool, count), NEW(uint8_t, count), 1};
    memset(vicinity.walled, true, count);
    vicinity_update_walls(&vicinity, walls, (Area){0, 0, walls->width_cells, walls->height_cells});
    return vicinity;
}

void vicinity_destroy(Vicinity *vicinity) {
    memory_free(vicinity->walled);
    memory_free(vicinity->stamps);
}
