// Many questions to a grid at once: which items does each of these circles touch?
//
// Walking one bucket's list at a time mispredicts a branch or two for every circle, which costs
// more than all the arithmetic. Here every probe moves one link a round, and what is kept or
// dropped is a matter of adding 1 or 0 to a count.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "shared/geometry/grid.h"

typedef struct {
    Vec place;
    uint16_t radius_subpx; // With an item's, at most the grid's reach.
    uint16_t tag;          // For the caller's own use.
    uint16_t ignored_id;
    // The probe stops after this many contacts, so that dense clusters cost linear time.
    uint8_t quota;
    uint8_t lane; // Set by search_add().
} Probe;

typedef struct {
    uint16_t probe; // Probes are numbered from 0, in the order in which they are added.
    GridLink item;
} Contact;

// The buffers for one search at a time.
typedef struct {
    Probe *probes;
    Contact *cursors; // For each unfinished probe, the item that it tests next.
    Contact *contacts;
} SearchRoom;

// A local variable that is passed by value, so that it can stay in registers.
typedef struct {
    SearchRoom room;
    Grid grid;
    size_t probe_count, cursor_count;
} Search;

// The quotas of one search may add up to `contacts_max`.
SearchRoom search_room_create(uint32_t probes_max, uint32_t contacts_max);
void search_room_destroy(SearchRoom *room);

static inline Search search_begin(const SearchRoom *room, const Grid *grid) {
    return (Search){*room, *grid, 0, 0};
}

static inline void search_add(Search *search, Probe probe) {
    const GridWalk walk = grid_walk(&search->grid, probe.place);
    probe.lane = (uint8_t)walk.lane;
    search->room.cursors[search->cursor_count] =
        (Contact){(uint16_t)search->probe_count, (GridLink)walk.link};
    search->cursor_count += walk.link != 0;
    search->room.probes[search->probe_count++] = probe;
}

// Returns how many of the room's `contacts` it filled.
uint32_t search_run(Search search);
