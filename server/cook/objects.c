// Markers, from the objects whose class names one.
#include "server/cook/cooker.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "server/cook/xml.h"
#include "shared/base/text.h"
#include "shared/level/url.h"

enum { NEST_CREATURES_DEFAULT = 8 };

static const char *const MARKER_CLASSES[MARKER_KIND_COUNT] = {
    [MARKER_SPAWN] = "spawn",     [MARKER_NEST] = "nest",     [MARKER_HEALTH] = "health",
    [MARKER_SCATTER] = "scatter", [MARKER_ROCKET] = "rocket",
};

typedef struct {
    double x_px, y_px;
} MapPoint;

// Tiled 1.9 wrote `class` where the versions before and after it write `type`.
static bool has_class(const xmlNode *object, const char *name) {
    return strcasecmp(xml_text(object, "type", ""), name) == 0 ||
           strcasecmp(xml_text(object, "class", ""), name) == 0;
}

static bool find_marker_kind(const xmlNode *object, MarkerKind *kind) {
    for (*kind = 0; *kind < MARKER_KIND_COUNT; (*kind)++)
        if (has_class(object, MARKER_CLASSES[*kind])) return true;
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

static bool read_portal_url(Report *report, const xmlNode *property, Portal *portal) {
    if (!text_copy(portal->url, sizeof portal->url, xml_text(property, "value", "")))
        return REFUSE(report, property, "a portal's url is at most %d bytes", PORTAL_URL_SIZE - 1);
    Url url;
    Error error;
    if (!url_parse(portal->url, &url, &error)) return REFUSE(report, property, "%s", error.text);
    return !(map_is_file(url.map.text) || strchr(url.map.text, '/')) ||
           REFUSE(report, property, "a portal's url cannot name a file; give the map's name");
}

static bool add_portal(Cooker *cooker, const xmlNode *object, MapPoint centre) {
    Level *level = cooker->level;
    if (level->portal_count == LEVEL_PORTALS_MAX)
        return REFUSE(cooker->report, object, "a map has at most %d portals", LEVEL_PORTALS_MAX);
    cooker->portal_objects[level->portal_count] = object;
    Portal *portal = &level->portals[level->portal_count++];
    *portal =
        (Portal){.x_cell = cell_at(level, centre.x_px), .y_cell = cell_at(level, centre.y_px)};
    text_copy(portal->name, sizeof portal->name, xml_text(object, "name", ""));
    text_make_plain(portal->name);
    const xmlNode *url = xml_property(object, "url");
    return !url || read_portal_url(cooker->report, url, portal);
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
        else if (has_class(object, "portal"))
            add_portal(cooker, object, object_centre(cooker, object, context));
        else if (context->collision)
            report_omission(report, object, OMITTED_COLLISION_OBJECT);
        else if (visible && (xml_has(object, "gid") || xml_child(object, "text")))
            report_omission(report, object, OMITTED_OBJECT_ART);
    }
}

// Not a failure, since a map made for another game may mean something else by "spawn".
static bool is_on_floor(Cooker *cooker, const xmlNode *object, const char *what, uint16_t x_cell,
                        uint16_t y_cell) {
    if (!level_solid(cooker->level, x_cell, y_cell)) return true;
    report_warning(cooker->report, object,
                   "this %s is in a wall or off the map, and is left out; move it", what);
    return false;
}

void drop_markers_in_walls(Cooker *cooker) {
    Level *level = cooker->level;
    const uint16_t marker_count = level->marker_count, portal_count = level->portal_count;
    level->marker_count = level->portal_count = 0;
    for (uint16_t i = 0; i < marker_count; i++) {
        const Marker marker = level->markers[i];
        if (is_on_floor(cooker, cooker->marker_objects[i], MARKER_CLASSES[marker.kind],
                        marker.x_cell, marker.y_cell))
            level->markers[level->marker_count++] = marker;
    }
    for (uint16_t i = 0; i < portal_count; i++) {
        const Portal portal = level->portals[i];
        if (is_on_floor(cooker, cooker->portal_objects[i], "portal", portal.x_cell, portal.y_cell))
            level->portals[level->portal_count++] = portal;
    }
}
