// The classes of object that the arena adds to a map. docs/maps.md describes them.
#pragma once

#include "games/arena/rules/weapon_kinds.h"
#include "shared/level/level.h"

enum {
    NEST_CREATURES_MAX = 256,
    LEVEL_CREATURES_MAX = 16384, // In all nests together.
    LEVEL_DOORS_MAX = 255,
    DOOR_SIDE_MAX_CELLS = 64,
    LEVEL_TETHER_ENDS_MAX = 255, // Balls and anchors together.
    TETHER_LENGTH_MAX_CELLS = 16,
};

typedef enum {
    CLASS_DOOR,   // Its cells are walls while it is shut.
    CLASS_ANCHOR, // A fixed point that holds balls.
    CLASS_BALL,   // Its chain is as long as it is placed apart from what holds it.
    CLASS_NEST,   // Where a swarm of creatures lives.
    CLASS_HEALTH, // From here on they are pickups: this, and one for each weapon but the first.
    ARENA_CLASS_COUNT = CLASS_HEALTH + WEAPON_COUNT
} ArenaClass;

#define CLASS_OF_WEAPON(weapon) ((uint8_t)(CLASS_HEALTH + (weapon)))

// Indexes in an object's properties.
enum { MARKER_DORMANT, NEST_SIZE };
enum { DOOR_STARTS_OPEN };
enum { BALL_HOLDER };

extern const ObjectClass ARENA_CLASSES[];
bool arena_check_level(const Level *level, Error *error);

static inline bool object_is_pickup(const LevelObject *object) {
    return object->class_index >= CLASS_HEALTH && object->class_index < ARENA_CLASS_COUNT;
}

// A spawn, a nest or a pickup.
static inline bool object_is_marker(const LevelObject *object) {
    return object->class_index == OBJECT_SPAWN || object->class_index == CLASS_NEST ||
           object_is_pickup(object);
}

static inline bool object_is_tether_end(const LevelObject *object) {
    return object->class_index == CLASS_ANCHOR || object->class_index == CLASS_BALL;
}

// The weapon whose ammunition a pickup is, or the first if it is health.
static inline Weapon pickup_weapon(const LevelObject *pickup) {
    return (Weapon)(pickup->class_index - CLASS_HEALTH);
}

// A dormant nest or pickup yields only what ARENA_SPAWN asks for.
static inline bool marker_is_dormant(const LevelObject *marker) {
    return marker->properties[MARKER_DORMANT];
}

static inline uint16_t nest_size(const LevelObject *nest) {
    return (uint16_t)nest->properties[NEST_SIZE];
}

static inline bool door_starts_open(const LevelObject *door) {
    return door->properties[DOOR_STARTS_OPEN];
}

uint32_t creatures_in(const Level *level);
