// Doors and triggers, from the objects whose class names one.
#include "server/cook/cooker.h"

#include <math.h>
#include <strings.h>

// One axis of a quad as cells of the map. Each end goes to the nearest edge of a cell, and what is
// too thin for that takes the cell of its middle. False if none of it is on the map.
static bool snap(double corner, double across, double down, uint16_t side_cells, uint16_t *first,
                 uint16_t *length) {
    const double low = corner + fmin(across, 0) + fmin(down, 0);
    const double high = corner + fmax(across, 0) + fmax(down, 0);
    const bool thin = round(low) == round(high);
    const double start = thin ? floor((low + high) / 2) : round(low);
    const double end = fmin(thin ? start + 1 : round(high), side_cells);
    if (end <= fmax(start, 0)) return false;
    *first = (uint16_t)fmax(start, 0);
    *length = (uint16_t)(end - *first);
    return true;
}

static bool area_of_quad(const Level *level, const Quad *quad, Area *area) {
    const double cell_px = level->art.cell_px;
    return snap(quad->corner.x / cell_px, quad->across.x / cell_px, quad->down.x / cell_px,
                level->width_cells, &area->x_cell, &area->width_cells) &&
           snap(quad->corner.y / cell_px, quad->across.y / cell_px, quad->down.y / cell_px,
                level->height_cells, &area->y_cell, &area->height_cells);
}

static bool has_script(const Cooker *cooker) { return cooker->script->text[0] != '\0'; }

// With no script to open it, as in a map made for another game, a door must not bar the way.
static bool add_door(Cooker *cooker, const MapObject *object, Area area, ObjectTag tag) {
    Level *level = cooker->level;
    if (level->door_count == LEVEL_DOORS_MAX)
        return REFUSE(cooker->report, object->node, "a map has at most %d doors", LEVEL_DOORS_MAX);
    const bool open =
        xml_bool_value(cooker->report, object_property(object, "open"), !has_script(cooker));
    cooker->door_objects[level->door_count] = object->node;
    level->doors[level->door_count++] = (Door){area, open, tag};
    return true;
}

static bool add_trigger(Cooker *cooker, const MapObject *object, Area area, ObjectTag tag) {
    Level *level = cooker->level;
    if (level->trigger_count == LEVEL_TRIGGERS_MAX)
        return REFUSE(cooker->report, object->node, "a map has at most %d triggers",
                      LEVEL_TRIGGERS_MAX);
    level->triggers[level->trigger_count++] = (Trigger){area, tag};
    return true;
}

bool cook_area(Cooker *cooker, const MapObject *object, const Quad *placed) {
    const bool is_door = strcasecmp(object_class(object), "door") == 0;
    if (!is_door && strcasecmp(object_class(object), "trigger") != 0) return false;
    const ObjectTag tag = object_tag(cooker->report, object);
    Area area;
    if (!area_of_quad(cooker->level, placed, &area))
        report_warning(cooker->report, object->node,
                       "the %s '%s' is off the map, so object %u is left out; move it",
                       is_door ? "door" : "trigger", tag.name, tag.id);
    else if (is_door)
        add_door(cooker, object, area, tag);
    else
        add_trigger(cooker, object, area, tag);
    return has_script(cooker);
}

// Not a failure, for the same reason as with a marker in a wall.
void drop_misplaced_doors(Cooker *cooker) {
    Level *level = cooker->level;
    const uint8_t count = level->door_count;
    level->door_count = 0;
    for (uint8_t i = 0; i < count; i++) {
        level->doors[level->door_count] = level->doors[i];
        Error error;
        if (level_check_door(level, level->door_count, &error))
            level->door_count++;
        else
            report_warning(cooker->report, cooker->door_objects[i],
                           "%s, so object %u is left out; move or resize it", error.text,
                           level->doors[i].tag.id);
    }
}
