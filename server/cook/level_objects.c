// The level's objects, from the Tiled objects whose class is the engine's or the game's.
#include "server/cook/cooker.h"

#include <math.h>
#include <strings.h>

enum { LEFT_OUT = OBJECT_CLASS_COUNT }; // The class of a dropped object, until the list is packed.

static uint16_t cell_of_position(const Level *level, double position_px) {
    const double cell = position_px / level->art.cell_px;
    return cell >= 0 && cell < LEVEL_SIDE_MAX_CELLS ? (uint16_t)cell : LEVEL_SIDE_MAX_CELLS;
}

Area cell_under_centre(const Level *level, const Quad *placed) {
    const MapPoint centre = quad_point(placed, 0.5, 0.5);
    return (Area){cell_of_position(level, centre.x), cell_of_position(level, centre.y), 1, 1};
}

// Snaps one axis of a quad to cells. Each end goes to the nearest cell edge, and a quad that is too
// thin for that gets the cell of its middle. Returns false if none of it is on the map.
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

// Reads a reference as Tiled's id, which settle_level_objects() turns into an index. Returns false
// if the object lacks one of its references.
static bool read_properties(Cooker *cooker, const ObjectClass *class, const MapObject *object,
                            int32_t *values) {
    Report *report = cooker->report;
    for (size_t i = 0; i < OBJECT_PROPERTIES_MAX && class->properties[i].name; i++) {
        const ObjectProperty *property = &class->properties[i];
        const xmlNode *node = object_property(object, property->name);
        switch (property->type) {
        case PROPERTY_INTEGER:
            values[i] =
                node ? xml_signed(report, node, "value", XML_REQUIRED, property->min, property->max)
                     : property->fallback;
            break;
        case PROPERTY_BOOL:
            values[i] = xml_bool_value(report, node,
                                       property->fallback ||
                                           (property->true_without_script && !has_script(cooker)));
            break;
        case PROPERTY_REFERENCE:
            values[i] = (int32_t)xml_integer(report, node, "value", 0, 0, UINT32_MAX);
            if (values[i] != 0) break;
            report_warning(report, object->node,
                           "this %s is left out; give it the object property '%s'", class->name,
                           property->name);
            return false;
        }
    }
    return true;
}

// The limit that one more object of a class would exceed, or NULL.
static const ObjectLimit *limit_reached(const Cooker *cooker, uint8_t class_index) {
    static const ObjectLimit ALL = {LEVEL_OBJECTS_MAX, "objects"};
    const ObjectLimit *limit = object_class_limit(object_class_at(cooker->classes, class_index));
    uint32_t count = 0;
    for (uint8_t i = 0; i < (uint8_t)OBJECT_CLASS_COUNT; i++)
        if (cooker->class_counts[i] > 0 &&
            object_class_limit(object_class_at(cooker->classes, i)) == limit)
            count += cooker->class_counts[i];
    return count >= limit->count ? limit : cooker->level->object_count == ALL.count ? &ALL : NULL;
}

bool has_room_for_object(const Cooker *cooker, uint8_t class_index) {
    return !limit_reached(cooker, class_index);
}

void add_level_object(Cooker *cooker, const xmlNode *node, const LevelObject *object) {
    Level *level = cooker->level;
    const ObjectLimit *limit = limit_reached(cooker, object->class_index);
    if (limit) {
        report_failure(cooker->report, node, "a map has at most %d %s", limit->count,
                       limit->plural);
        return;
    }
    cooker->class_counts[object->class_index]++;
    cooker->object_nodes[level->object_count] = node;
    level->objects[level->object_count++] = *object;
}

static const ObjectClass *find_class(const Cooker *cooker, const char *name, uint8_t *class_index) {
    for (*class_index = 0; *name != '\0' && *class_index < OBJECT_CLASS_COUNT; ++*class_index) {
        const ObjectClass *class = object_class_at(cooker->classes, *class_index);
        if (class && strcasecmp(class->name, name) == 0) return class;
    }
    return NULL;
}

bool cook_level_object(Cooker *cooker, const MapObject *object, const Quad *placed) {
    Report *report = cooker->report;
    LevelObject cooked = {.area = cell_under_centre(cooker->level, placed)};
    const ObjectClass *class = find_class(cooker, object_class(object), &cooked.class_index);
    if (!class || !read_properties(cooker, class, object, cooked.properties)) return false;
    cooked.tag = object_tag(report, object);
    const bool is_area = object_class_is_area(class);
    if (!is_area || area_of_quad(cooker->level, placed, &cooked.area))
        add_level_object(cooker, object->node, &cooked);
    else if (class->refuses_map)
        report_failure(report, object->node, "this %s is off the map; move it", class->name);
    else
        report_warning(report, object->node,
                       "the %s '%s' is off the map, so object %u is left out; move it", class->name,
                       cooked.tag.name, cooked.tag.id);
    // A map with no script may have been drawn for another game, in which an area of this class
    // is a wall. So there the area may make walls too.
    return !is_area || has_script(cooker);
}

void warn_of_misplaced_point(Report *report, const xmlNode *node, const char *class_name) {
    report_warning(report, node, "this %s is in a wall or off the map, and is left out; move it",
                   class_name);
}

static void leave_out(Cooker *cooker, LevelObject *object) {
    cooker->class_counts[object->class_index]--;
    object->class_index = LEFT_OUT;
}

typedef void SettleStep(Cooker *cooker, const ObjectClass *class, LevelObject *object,
                        const xmlNode *node);

static void for_each_object(Cooker *cooker, SettleStep *step) {
    for (uint16_t i = 0; i < cooker->level->object_count && !cooker->report->failed; i++) {
        LevelObject *object = &cooker->level->objects[i];
        const ObjectClass *class = object_class_at(cooker->classes, object->class_index);
        if (class) step(cooker, class, object, cooker->object_nodes[i]);
    }
}

static void check_place(Cooker *cooker, const ObjectClass *class, LevelObject *object,
                        const xmlNode *node) {
    if (object_is_well_placed(cooker->level, class, object)) return;
    if (class->refuses_map)
        report_failure(cooker->report, node, "this %s is %s; move it", class->name,
                       level_holds_area(cooker->level, object->area) ? "in a wall" : "off the map");
    else
        warn_of_misplaced_point(cooker->report, node, class->name);
    leave_out(cooker, object);
}

// The classes that a reference may name, as "a or b".
static Error target_names(const Cooker *cooker, const ObjectProperty *property) {
    Error names = {""};
    for (uint8_t i = 0; cooker->classes[i].name; i++)
        if (property->target_classes >> i & 1)
            error_format(&names, "%s%s%s", names.text, names.text[0] ? " or " : "",
                         cooker->classes[i].name);
    return names;
}

static void resolve_references(Cooker *cooker, const ObjectClass *class, LevelObject *object,
                               const xmlNode *node) {
    const Level *level = cooker->level;
    for (size_t i = 0; i < OBJECT_PROPERTIES_MAX; i++) {
        const ObjectProperty *property = &class->properties[i];
        if (property->type != PROPERTY_REFERENCE) continue;
        const uint32_t id = (uint32_t)object->properties[i];
        uint16_t target = 0;
        while (target < level->object_count &&
               (level->objects[target].tag.id != id ||
                !property_may_name(property, &level->objects[target])))
            target++;
        object->properties[i] = target;
        if (target == level->object_count)
            report_failure(cooker->report, node, "this %s's %s names object %u, which is no %s",
                           class->name, property->name, id, target_names(cooker, property).text);
    }
}

static void run_class_check(Cooker *cooker, const ObjectClass *class, LevelObject *object,
                            const xmlNode *node) {
    Error error;
    if (!class->check || class->check(cooker->level, object, &error)) return;
    const char *advice = object_class_is_area(class) ? "move or resize it" : "move it";
    if (class->refuses_map)
        report_failure(cooker->report, node, "%s; %s", error.text, advice);
    else
        report_warning(cooker->report, node, "%s, so object %u is left out; %s", error.text,
                       object->tag.id, advice);
    leave_out(cooker, object);
}

// Gives each reference the index that its target will have once the list is packed.
static void renumber_references(Cooker *cooker, const ObjectClass *class, LevelObject *object,
                                const xmlNode *node) {
    const LevelObject *objects = cooker->level->objects;
    for (size_t i = 0; i < OBJECT_PROPERTIES_MAX; i++) {
        if (class->properties[i].type != PROPERTY_REFERENCE) continue;
        const LevelObject *target = &objects[object->properties[i]];
        if (target->class_index == LEFT_OUT)
            report_failure(cooker->report, node, "this %s's %s names object %u, which is left out",
                           class->name, class->properties[i].name, target->tag.id);
        for (const LevelObject *earlier = objects; earlier < target; earlier++)
            object->properties[i] -= earlier->class_index == LEFT_OUT;
    }
}

static void pack_objects(Cooker *cooker) {
    Level *level = cooker->level;
    const uint16_t count = level->object_count;
    level->object_count = 0;
    for (uint16_t i = 0; i < count; i++) {
        if (level->objects[i].class_index == LEFT_OUT) continue;
        cooker->object_nodes[level->object_count] = cooker->object_nodes[i];
        level->objects[level->object_count++] = level->objects[i];
    }
}

bool settle_level_objects(Cooker *cooker) {
    for_each_object(cooker, check_place);
    for_each_object(cooker, resolve_references);
    for_each_object(cooker, run_class_check);
    for_each_object(cooker, renumber_references);
    pack_objects(cooker);
    return !cooker->report->failed;
}
