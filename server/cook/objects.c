// Markers, from the objects whose class names one.
#include "server/cook/cooker.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "server/cook/xml.h"

enum { NEST_CREATURES_DEFAULT = 8 };

static const char *const MARKER_CLASSES[MARKER_KIND_COUNT] = {
    [MARKER_SPAWN] = "spawn",     [MARKER_NEST] = "nest",     [MARKER_HEALTH] = "health",
    [MARKER_SCATTER] = "scatter", [MARKER_ROCKET] = "rocket",
};

typedef struct {
    double x_px, y_px;
} MapPoint;

// Tiled 1.9 wrote `class` where the versions before and after it write `type`.
static bool find_marker_kind(const xmlNode *object, MarkerKind *kind) {
    for (*kind = 0; *kind < MARKER_KIND_COUNT; (*kind)++)
        if (strcasecmp(xml_text(object, "type", ""), MARKER_CLASSES[*kind]) == 0 ||
            strcasecmp(xml_text(object, "class", ""), MARKER_CLASSES[*kind]) == 0)
            return true;
    return false;
}

// From an object's position to its centre along one axis, as a share of its size.
static double share_to_centre(const char *alignment, const char *start, const char *end) {
    return strstr(alignment, start) ? 0.5 : strstr(alignment, end) ? -0.5 : 0;
}

static MapPoint object_centre(Cooker *cooker, const xmlNode *object, const LayerContext *context) {
    Report *report = cooker->report;
    const uint32_t gid = xml_integer(report, object, "gid", 0, 0, UINT32_MAX);
    const char *alignment = gid ? tilesets_object_alignment(cooker->tilesets, gid) : "topleft";
    const double right_px =
        xml_real(report, object, "width", 0) * share_to_centre(alignment, "left", "right");
    const double down_px =
        xml_real(report, object, "height", 0) * share_to_centre(alignment, "top", "bottom");
    // It turns about its position.
    const double angle = xml_real(report, object, "rotation", 0) * M_PI / 180;
    return (MapPoint){
        context->x_px + xml_real(report, object, "x", 0) + right_px * cos(angle) -
            down_px * sin(angle),
        context->y_px + xml_real(report, object, "y", 0) + right_px * sin(angle) +
            down_px * cos(angle),
    };
}

// What is off the map gives a cell that is off the map, and so counts as a wall.
static uint16_t cell_at(const Level *level, double position_px) {
    const double cell = position_px / level->art.cell_px;
    return cell >= 0 && cell < LEVEL_SIDE_MAX_CELLS ? (uint16_t)cell : LEVEL_SIDE_MAX_CELLS;
}

static uint16_t nest_size(Report *report, const xmlNode *object) {
    const xmlNode *count = xml_property(object, "count");
    if (!count) return NEST_CREATURES_DEFAULT;
    return (uint16_t)xml_integer(report, count, "value", XML_REQUIRED, 1, NEST_CREATURES_MAX);
}

static void add_marker(Cooker *cooker, const xmlNode *object, MarkerKind kind, MapPoint centre) {
    Level *level = cooker->level;
    if (level->marker_count == LEVEL_MARKERS_MAX) {
        report_failure(cooker->report, object, "a map has at most %d markers", LEVEL_MARKERS_MAX);
        return;
    }
    cooker->marker_objects[level->marker_count] = object;
    level->markers[level->marker_count++] = (Marker){
        .kind = kind,
        .x_cell = cell_at(level, centre.x_px),
        .y_cell = cell_at(level, centre.y_px),
        .count = kind == MARKER_NEST ? nest_size(cooker->report, object) : 0,
    };
}

void cook_objects(Cooker *cooker, const xmlNode *layer, const LayerContext *context) {
    Report *report = cooker->report;
    for (const xmlNode *object = xml_child(layer, "object"); object;
         object = xml_next(object, "object")) {
        if (xml_has(object, "template")) report_omission(report, object, OMITTED_TEMPLATE);
        const bool visible = context->visible && xml_integer(report, object, "visible", 1, 0, 1);
        MarkerKind kind;
        if (find_marker_kind(object, &kind))
            add_marker(cooker, object, kind, object_centre(cooker, object, context));
        else if (context->collision)
            report_omission(report, object, OMITTED_COLLISION_OBJECT);
        else if (visible && (xml_has(object, "gid") || xml_child(object, "text")))
            report_omission(report, object, OMITTED_OBJECT_ART);
    }
}

// Not a failure, since a map made for another game may mean something else by "spawn".
void drop_markers_in_walls(Cooker *cooker) {
    Level *level = cooker->level;
    uint16_t kept_count = 0;
    for (uint16_t i = 0; i < level->marker_count; i++) {
        const Marker marker = level->markers[i];
        if (level_solid(level, marker.x_cell, marker.y_cell))
            report_warning(cooker->report, cooker->marker_objects[i],
                           "this %s is in a wall or off the map, and is left out; move it",
                           MARKER_CLASSES[marker.kind]);
        else
            level->markers[kept_count++] = marker;
    }
    level->marker_count = kept_count;
}
