#include "shared/geometry/vicinity.h"

#include "shared/base/memory.h"

// A bit for each of the eight cells from `x` that is solid or has a solid cell above it.
static uint32_t solid_across(const Walls *walls, int32_t x, int32_t y) {
    return walls_eight(walls, x, y - 1) | walls_eight(walls, x, y);
}

// A cell's own corner is the one at its top left.
void vicinity_update_walls(Vicinity *vicinity, const Walls *walls, Area changed) {
    const int32_t left = changed.x_cell / 8 * 8, right = changed.x_cell + changed.width_cells;
    for (int32_t y = changed.y_cell; y <= changed.y_cell + changed.height_cells; y++) {
        const Vec first = {left * CELL_SUBPX, y * CELL_SUBPX};
        size_t at = vicinity_line(first.y) * vicinity->row_bytes + vicinity_line(first.x) / 8;
        uint32_t before = solid_across(walls, left - 8, y);
        for (int32_t x = left; x <= right; x += 8, at++) {
            const uint32_t cells = solid_across(walls, x, y);
            vicinity->anything[at] = vicinity->walls[at] =
                (uint8_t)(cells | cells << 1 | before >> 7);
            before = cells;
        }
    }
}

Vicinity vicinity_create(const Walls *walls, uint32_t bodies_max) {
    const size_t row_bytes = (walls->width_cells + 2U * VICINITY_BORDER_CORNERS) / 8 + 1;
    const size_t size = row_bytes * (walls->height_cells + 2U * VICINITY_BORDER_CORNERS);
    Vicinity vicinity = {.row_bytes = row_bytes,
                         .size_bytes = size,
                         .walls = NEW(uint8_t, size),
                         .anything = NEW(uint8_t, size),
                         .additions = NEW(uint32_t, bodies_max)};
    memset(vicinity.walls, UINT8_MAX, size);
    memset(vicinity.anything, UINT8_MAX, size);
    vicinity_update_walls(&vicinity, walls, (Area){0, 0, walls->width_cells, walls->height_cells});
    return vicinity;
}

void vicinity_destroy(Vicinity *vicinity) {
    memory_free(vicinity->walls);
    memory_free(vicinity->anything);
    memory_free(vicinity->additions);
}

// With few bodies, their bits are restored one by one, which is cheaper than copying the bitmap.
void vicinity_remove_bodies(Vicinity *vicinity) {
    enum { BYTES_AS_COSTLY_AS_A_BODY = 64 };
    const Vicinity local = *vicinity; // A local copy can stay in registers.
    vicinity->body_count = 0;
    if (local.size_bytes <= local.body_count * BYTES_AS_COSTLY_AS_A_BODY) {
        memcpy(local.anything, local.walls, local.size_bytes);
        return;
    }
    for (size_t i = 0; i < local.body_count; i++) {
        const size_t top = local.additions[i], middle = top + local.row_bytes,
                     bottom = middle + local.row_bytes;
        memcpy(&local.anything[top], &local.walls[top], 2);
        memcpy(&local.anything[middle], &local.walls[middle], 2);
        memcpy(&local.anything[bottom], &local.walls[bottom], 2);
    }
}
