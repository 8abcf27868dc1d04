// A bitmap that tells in one look-up whether a wall or a body may be near a place. Most moves are
// in open space and need no further collision test. It has one bit for each corner at which four
// cells meet, so that a large map still fits the cache. A place is at least half a cell inside the
// four cells of its nearest corner.
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "shared/geometry/walls.h"

enum {
    WALL_VICINITY_SUBPX = CELL_SUBPX / 2, // On each axis.
    VICINITY_BORDER_CORNERS = 8, // Padding of one whole byte, so that no bounds check is needed.
    VICINITY_ORIGIN_SUBPX = VICINITY_BORDER_CORNERS * CELL_SUBPX + CELL_SUBPX / 2,
};

typedef struct {
    size_t row_bytes, size_bytes, body_count;
    uint8_t *walls;
    uint8_t *anything;   // The bits of `walls`, plus those of the bodies.
    uint32_t *additions; // For each body, the first byte that it changed.
} Vicinity;

Vicinity vicinity_create(const Walls *walls, uint32_t bodies_max);
void vicinity_destroy(Vicinity *vicinity);
void vicinity_update_walls(Vicinity *vicinity, const Walls *walls, Area changed);
void vicinity_remove_bodies(Vicinity *vicinity);

// The column of an x, or the row of a y, that is at most a cell outside the map.
static inline size_t vicinity_line(int32_t coordinate) {
    return (uint32_t)(coordinate + VICINITY_ORIGIN_SUBPX) / CELL_SUBPX;
}

static inline bool vicinity_bit(const Vicinity *vicinity, const uint8_t *bits, size_t column,
                                size_t row) {
    uint32_t word; // Shifting a whole word needs no mask.
    memcpy(&word, &bits[row * vicinity->row_bytes + column / 32 * sizeof word], sizeof word);
    return le32toh(word) >> column % 32 & 1;
}

static inline bool vicinity_has_wall(const Vicinity *vicinity, Vec place) {
    return vicinity_bit(vicinity, vicinity->walls, vicinity_line(place.x), vicinity_line(place.y));
}

// vicinity_line() of the midpoint. One division both halves the sum and finds the corner.
static inline size_t vicinity_line_midway(int32_t a, int32_t b) {
    return (uint32_t)(a + b + 2 * VICINITY_ORIGIN_SUBPX) / (2 * CELL_SUBPX);
}

static inline bool vicinity_has_anything_midway(const Vicinity *vicinity, Vec a, Vec b) {
    return vicinity_bit(vicinity, vicinity->anything, vicinity_line_midway(a.x, b.x),
                        vicinity_line_midway(a.y, b.y));
}

static inline void vicinity_set_bits(uint8_t *two_bytes, uint16_t bits) {
    uint16_t both;
    memcpy(&both, two_bytes, sizeof both);
    both |= htole16(bits);
    memcpy(two_bytes, &both, sizeof both);
}

// The reach is from half a cell to a whole one, so it spans two or three corners each way.
static inline void vicinity_add_body(Vicinity *vicinity, Vec place, int32_t reach_subpx) {
    const size_t left = vicinity_line(place.x - reach_subpx),
                 right = vicinity_line(place.x + reach_subpx);
    const size_t top = vicinity_line(place.y - reach_subpx),
                 bottom = vicinity_line(place.y + reach_subpx);
    const uint16_t bits = (uint16_t)((4 * (right - left) - 1) << left % 8); // 0b11 or 0b111.
    const size_t first = top * vicinity->row_bytes + left / 8;
    vicinity_set_bits(&vicinity->anything[first], bits);
    vicinity_set_bits(&vicinity->anything[first + vicinity->row_bytes], bits);
    vicinity_set_bits(&vicinity->anything[bottom * vicinity->row_bytes + left / 8], bits);
    vicinity->additions[vicinity->body_count++] = (uint32_t)first;
}
