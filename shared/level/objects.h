// Map objects, and the classes that say what a map's author may place. Spawns and triggers are the
// engine's classes, and a game declares the others.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"

typedef struct Level Level;

enum {
    OBJECT_NAME_SIZE = 64,
    OBJECT_PROPERTIES_MAX = 4,
    LEVEL_OBJECTS_MAX = 8192,
    LEVEL_MARKERS_MAX = 4096, // Spawns, and objects of any class that has no limit of its own.
    LEVEL_TRIGGERS_MAX = 1024,
};

// A game's classes are numbered from 0, by their place in its table. The engine's follow them.
enum {
    GAME_CLASSES_MAX = 32,
    OBJECT_SPAWN = GAME_CLASSES_MAX, // A place where players start.
    OBJECT_TRIGGER,                  // A region that the server's script watches.
    OBJECT_CLASS_COUNT
};

// A rectangle of cells, on the map and never empty.
typedef struct {
    uint16_t x_cell, y_cell, width_cells, height_cells;
} Area;

static inline bool area_holds(Area area, int32_t x_cell, int32_t y_cell) {
    return (uint32_t)(x_cell - area.x_cell) < area.width_cells &&
           (uint32_t)(y_cell - area.y_cell) < area.height_cells;
}

static inline bool areas_overlap(Area a, Area b) {
    return a.x_cell < b.x_cell + b.width_cells && b.x_cell < a.x_cell + a.width_cells &&
           a.y_cell < b.y_cell + b.height_cells && b.y_cell < a.y_cell + a.height_cells;
}

// An object's identity in Tiled. Scripts use the name. Saves use the id, which survives map edits.
typedef struct {
    uint32_t id;                 // 0 if it has none, as with a spawn that the cooker added.
    char name[OBJECT_NAME_SIZE]; // Plain text. It may be empty, and several may share it.
} ObjectTag;

typedef struct {
    uint8_t class_index;
    Area area;                                 // A point has one cell.
    int32_t properties[OBJECT_PROPERTIES_MAX]; // In the order of ObjectClass.properties.
    ObjectTag tag;
} LevelObject;

typedef enum {
    OBJECT_POINT,          // One cell of floor.
    OBJECT_POINT_ANYWHERE, // One cell of floor or wall.
    OBJECT_AREA,
    OBJECT_BARRIER, // An area that the game may turn into wall, so the cooker adds no spawn in it.
} ObjectShape;

typedef enum {
    PROPERTY_INTEGER,
    PROPERTY_BOOL,
    // Tiled's type "object", held as an index in the level's objects. The cooker leaves out an
    // object that lacks it.
    PROPERTY_REFERENCE,
} PropertyType;

typedef struct {
    const char *name; // NULL ends the list.
    PropertyType type;
    int32_t fallback;         // For an integer or a bool that the map does not give.
    int32_t min, max;         // Of an integer.
    bool true_without_script; // Replaces a bool's fallback in a map that has no script.
    const char *false_name;   // What --check prints for a bool that is false. NULL prints nothing.
    uint32_t target_classes;  // Of a reference: bit N lets it name an object of the game's class N.
} ObjectProperty;

// A limit on the total number of objects of all the classes that share it.
typedef struct {
    uint16_t count;
    const char *plural; // As in "a map has at most 2 goals".
} ObjectLimit;

// Only the name is required: {.name = "goal", .shape = OBJECT_AREA} is a whole class.
typedef struct {
    const char *name; // The class in Tiled. NULL ends the table.
    ObjectShape shape;
    // Whether a misplaced object makes the cooker refuse the map. Otherwise the object is left out
    // with a warning, since a map made for another game may mean something else by the class's
    // name.
    bool refuses_map;
    bool required;            // Whether a map with no object of this class is refused.
    const ObjectLimit *limit; // NULL counts it towards LEVEL_MARKERS_MAX.
    ObjectProperty properties[OBJECT_PROPERTIES_MAX];
    // The game's own rule for one object, which is on the map and has its properties in range.
    bool (*check)(const Level *level, const LevelObject *object, Error *error);
} ObjectClass;

// `classes` is a game's table, or NULL if it has none. Returns NULL for an index that no class has.
const ObjectClass *object_class_at(const ObjectClass *classes, uint8_t class_index);
const ObjectLimit *object_class_limit(const ObjectClass *class);

static inline bool object_class_is_area(const ObjectClass *class) {
    return class->shape >= OBJECT_AREA;
}

static inline bool property_may_name(const ObjectProperty *property, const LevelObject *target) {
    return target->class_index < GAME_CLASSES_MAX &&
           (property->target_classes >> target->class_index & 1);
}
