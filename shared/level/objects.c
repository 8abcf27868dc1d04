#include "shared/level/objects.h"

#include <stddef.h>

static const ObjectLimit MARKERS = {LEVEL_MARKERS_MAX, "markers"};
static const ObjectLimit TRIGGERS = {LEVEL_TRIGGERS_MAX, "triggers"};
static const ObjectClass SPAWN = {.name = "spawn"};
static const ObjectClass TRIGGER = {.name = "trigger", .shape = OBJECT_AREA, .limit = &TRIGGERS};

const ObjectClass *object_class_at(const ObjectClass *classes, uint8_t class_index) {
    if (class_index == OBJECT_SPAWN) return &SPAWN;
    if (class_index == OBJECT_TRIGGER) return &TRIGGER;
    for (const ObjectClass *class = classes; class && class->name; class ++)
        if (class - classes == class_index) return class;
    return NULL;
}

const ObjectLimit *object_class_limit(const ObjectClass *class) {
    return class->limit ? class->limit : &MARKERS;
}
