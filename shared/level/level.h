// A cooked map: what the simulation needs (walls, markers) and what the view draws (art).
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "games/arena/rules/weapon_kinds.h"
#include "shared/base/error.h"
#include "shared/level/art.h"
#include "shared/sim/modes.h"

enum {
    CELL_PX = 32, // A cell in world pixels, whatever the size of the map's own tiles.
    LEVEL_SIDE_MAX_CELLS = 2048,
    LEVEL_MARKERS_MAX = 4096,
    LEVEL_NAME_SIZE = 64,
    LEVEL_CREATURES_MAX = 16384, // In all nests together.
};

enum { OBJECT_NAME_SIZE = 64 };

// What Tiled calls an object. Scripts go by the name, and saves by the id, which outlasts edits.
typedef struct {
    uint32_t id;                 // 0 if it has none, as with a spawn that the cooker added.
    char name[OBJECT_NAME_SIZE]; // Plain text. It may be empty, and several may share it.
} ObjectTag;

typedef enum {
    MARKER_SPAWN,
    MARKER_NEST,   // Where a swarm of creatures lives.
    MARKER_HEALTH, // From here on they are pickups: this, and one for each weapon but the first.
    MARKER_KIND_COUNT = MARKER_HEALTH + WEAPON_COUNT
} MarkerKind;

#define MARKER_OF_WEAPON(weapon) ((MarkerKind)(MARKER_HEALTH + (weapon)))

static inline bool marker_is_pickup(MarkerKind kind) { return kind >= MARKER_HEALTH; }

// The weapon whose ammunition lies at a marker, or the first if none does.
static inline Weapon weapon_at_marker(MarkerKind kind) {
    return (Weapon)(kind > MARKER_HEALTH ? kind - MARKER_HEALTH : 0);
}

enum { NEST_CREATURES_MAX = 256 };

typedef struct {
    MarkerKind kind;
    uint16_t x_cell, y_cell; // Never a solid cell.
    uint16_t count;          // Of creatures, for a nest.
    bool dormant;            // A nest or pickup that yields only what TICK_SPAWN asks for.
    ObjectTag tag;
} Marker;

// A rectangle of cells, on the map and never empty.
typedef struct {
    uint16_t x_cell, y_cell, width_cells, height_cells;
} Area;

static inline bool area_holds(Area area, int32_t x_cell, int32_t y_cell) {
    return (uint32_t)(x_cell - area.x_cell) < area.width_cells &&
           (uint32_t)(y_cell - area.y_cell) < area.height_cells;
}

enum { LEVEL_DOORS_MAX = 255, DOOR_SIDE_MAX_CELLS = 64, LEVEL_TRIGGERS_MAX = 1024 };

// Its cells are walls while it is shut. It covers no marker, portal, ball or other door.
typedef struct {
    Area area;
    bool starts_open;
    ObjectTag tag;
} Door;

// A region that the server's script watches. The simulation takes no notice of it.
typedef struct {
    Area area;
    ObjectTag tag;
} Trigger;

enum { LEVEL_PORTALS_MAX = 255, PORTAL_NAME_SIZE = 64, PORTAL_URL_SIZE = 256 };
enum { PORTAL_RADIUS_PX = 28 }; // From its cell's centre: a pawn this near stands on it.

// A place that a URL's #portal can name, and that leads on if it has a URL of its own.
typedef struct {
    char name[PORTAL_NAME_SIZE], url[PORTAL_URL_SIZE];
    uint16_t x_cell, y_cell; // Never a solid cell.
} Portal;

enum { LEVEL_TETHER_ENDS_MAX = 255, NO_HOLDER = UINT8_MAX, TETHER_LENGTH_MAX_CELLS = 16 };

// A ball, or an anchor that holds balls. A chain is as long as its two ends are placed apart.
typedef struct {
    uint16_t x_cell, y_cell; // On the map. Only an anchor's may be a solid cell.
    uint8_t holder;          // The end that a ball is chained to; NO_HOLDER for an anchor.
    ObjectTag tag;
} TetherEnd;

static inline bool tether_end_is_ball(const TetherEnd *end) { return end->holder != NO_HOLDER; }

typedef struct {
    char name[LEVEL_NAME_SIZE];
    Hash hash; // Of its first package.
    uint16_t width_cells, height_cells;
    uint16_t marker_count, trigger_count;
    uint8_t portal_count, tether_end_count, door_count;
    bool has_mode; // Whether it is always played in `mode`, whatever the server's is.
    GameMode mode;
    uint8_t *solid;  // 0 or 1 for each cell, row by row. Doors are not in it.
    Marker *markers; // At least one is a spawn.
    Portal *portals;
    TetherEnd *tether_ends;
    Door *doors;
    Trigger *triggers;
    LevelArt art;
} Level;

// Checks everything, since packages come from a server that may be anyone's.
Level *level_load(const PackageSet *packages, Error *error);
// The reverse, which refuses what level_load() would. It sets the level's hash.
bool level_pack(Level *level, PackageSet *packages, Error *error);
void level_destroy(Level *level);
// Whether one of its tether ends is where it may be, and properly held.
bool level_check_tether_end(const Level *level, uint8_t index, Error *error);
// Whether a door is of a fit size, and clear of the doors before it and of all that needs floor.
bool level_check_door(const Level *level, uint8_t index, Error *error);

static inline size_t level_cell_count(const Level *level) {
    return (size_t)level->width_cells * level->height_cells;
}

// All that lies outside the map is solid.
static inline bool level_solid(const Level *level, int32_t x_cell, int32_t y_cell) {
    return (uint32_t)x_cell >= level->width_cells || (uint32_t)y_cell >= level->height_cells ||
           level->solid[y_cell * level->width_cells + x_cell];
}
