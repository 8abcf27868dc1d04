#include "shared/level/level.h"

Level *level_share(const Level *level) {
    Level *shared = (Level *)level;
    atomic_fetch_add(&shared->sharers, 1);
    return shared;
}

void level_destroy(Level *level) {
    if (!level || atomic_fetch_sub(&level->sharers, 1) > 0) return;
    art_free(&level->art);
    memory_free(level->objects);
    memory_free(level->portals);
    memory_free(level->solid);
    memory_free(level);
}

uint16_t level_count_objects(const Level *level, uint8_t class_index) {
    uint16_t count = 0;
    for (uint16_t i = 0; i < level->object_count; i++)
        if (level->objects[i].class_index == class_index) count++;
    return count;
}

const LevelObject *level_object(const Level *level, uint8_t class_index, uint32_t number) {
    uint32_t count = 0;
    for (uint16_t i = 0; i < level->object_count; i++)
        if (level->objects[i].class_index == class_index && count++ == number)
            return &level->objects[i];
    return count > 0 ? level_object(level, class_index, number % count) : NULL;
}

bool object_is_well_placed(const Level *level, const ObjectClass *class,
                           const LevelObject *object) {
    const Area area = object->area;
    return level_holds_area(level, area) &&
           (object_class_is_area(class) || (area.width_cells == 1 && area.height_cells == 1)) &&
           (class->shape != OBJECT_POINT || !level_solid(level, area.x_cell, area.y_cell));
}

static bool property_allows(const Level *level, const ObjectProperty *property, int32_t value) {
    if (property->type == PROPERTY_BOOL) return value == 0 || value == 1;
    if (property->type == PROPERTY_INTEGER) return value >= property->min && value <= property->max;
    return (uint32_t)value < level->object_count &&
           property_may_name(property, &level->objects[value]);
}

static bool check_object(const Level *level, const ObjectClass *class, const LevelObject *object,
                         Error *error) {
    const Area area = object->area;
    if (!class) return FAIL(error, "an object is of a class that the game does not have");
    if (!object_is_well_placed(level, class, object))
        return FAIL(error, "the %s at cell %d, %d is in a wall, off the map or of the wrong size",
                    class->name, area.x_cell, area.y_cell);
    for (size_t i = 0; i < OBJECT_PROPERTIES_MAX && class->properties[i].name; i++)
        if (!property_allows(level, &class->properties[i], object->properties[i]))
            return FAIL(error, "the %s at cell %d, %d has its '%s' out of range", class->name,
                        area.x_cell, area.y_cell, class->properties[i].name);
    return true;
}

static bool check_limit(const Level *level, const ObjectClass *classes, const ObjectLimit *limit,
                        Error *error) {
    uint32_t count = 0;
    for (uint8_t i = 0; i < (uint8_t)OBJECT_CLASS_COUNT; i++) {
        const ObjectClass *class = object_class_at(classes, i);
        if (class && object_class_limit(class) == limit) count += level_count_objects(level, i);
    }
    return count <= limit->count ||
           FAIL(error, "a map has at most %d %s", limit->count, limit->plural);
}

// The classes' own checks come last, so that they can rely on every object and on the limits.
bool level_check_objects(const Level *level, const ObjectClass *classes, Error *error) {
    const LevelObject *end = level->objects + level->object_count;
    for (const LevelObject *object = level->objects; object < end; object++)
        if (!check_object(level, object_class_at(classes, object->class_index), object, error))
            return false;
    for (uint8_t i = 0; i < (uint8_t)OBJECT_CLASS_COUNT; i++) {
        const ObjectClass *class = object_class_at(classes, i);
        if (class && !check_limit(level, classes, object_class_limit(class), error)) return false;
        if (class && class->required && !level_object(level, i, 0))
            return FAIL(error, "the map needs an object of the class '%s'", class->name);
    }
    for (const LevelObject *object = level->objects; object < end; object++) {
        const ObjectClass *class = object_class_at(classes, object->class_index);
        if (class->check && !class->check(level, object, error)) return false;
    }
    return true;
}
