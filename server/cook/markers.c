// Markers and portals, from the objects whose class names one.
#include "server/cook/cooker.h"

#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/level/url.h"

enum { NEST_CREATURES_DEFAULT = 8 };

static const char *const MARKER_CLASSES[] = {
    [MARKER_SPAWN] = "spawn",
    [MARKER_NEST] = "nest",
    [MARKER_HEALTH] = "health",
};

const char *marker_class(MarkerKind kind) {
    return kind > MARKER_HEALTH ? WEAPON_LABELS[weapon_at_marker(kind)].name : MARKER_CLASSES[kind];
}

uint16_t cell_of_position(const Level *level, double position_px) {
    const double cell = position_px / level->art.cell_px;
    return cell >= 0 && cell < LEVEL_SIDE_MAX_CELLS ? (uint16_t)cell : LEVEL_SIDE_MAX_CELLS;
}

static uint16_t nest_size(Report *report, const MapObject *object) {
    const xmlNode *count = object_property(object, "count");
    if (!count) return NEST_CREATURES_DEFAULT;
    return (uint16_t)xml_integer(report, count, "value", XML_REQUIRED, 1, NEST_CREATURES_MAX);
}

static void add_marker(Cooker *cooker, const MapObject *object, MarkerKind kind, MapPoint centre) {
    Level *level = cooker->level;
    if (level->marker_count == LEVEL_MARKERS_MAX) {
        report_failure(cooker->report, object->node, "a map has at most %d markers",
                       LEVEL_MARKERS_MAX);
        return;
    }
    cooker->marker_objects[level->marker_count] = object->node;
    level->markers[level->marker_count++] = (Marker){
        .kind = kind,
        .x_cell = cell_of_position(level, centre.x),
        .y_cell = cell_of_position(level, centre.y),
        .count = kind == MARKER_NEST ? nest_size(cooker->report, object) : 0,
        .dormant = kind != MARKER_SPAWN &&
                   xml_bool_value(cooker->report, object_property(object, "dormant"), false),
        .tag = object_tag(cooker->report, object),
    };
}

static bool read_portal_url(Report *report, const xmlNode *property, Portal *portal) {
    if (!text_copy(portal->url, sizeof portal->url, xml_text(property, "value", "")))
        return REFUSE(report, property, "a portal's url is at most %d bytes", PORTAL_URL_SIZE - 1);
    Url url;
    Error error;
    if (!url_parse(portal->url, &url, &error)) return REFUSE(report, property, "%s", error.text);
    return !map_is_path(url.map.text) ||
           REFUSE(report, property, "a portal's url cannot name a file; give the map's name");
}

static bool add_portal(Cooker *cooker, const MapObject *object, MapPoint centre) {
    Level *level = cooker->level;
    if (level->portal_count == LEVEL_PORTALS_MAX)
        return REFUSE(cooker->report, object->node, "a map has at most %d portals",
                      LEVEL_PORTALS_MAX);
    cooker->portal_objects[level->portal_count] = object->node;
    Portal *portal = &level->portals[level->portal_count++];
    *portal = (Portal){.x_cell = cell_of_position(level, centre.x),
                       .y_cell = cell_of_position(level, centre.y)};
    text_copy(portal->name, sizeof portal->name, object_name(object));
    text_make_plain(portal->name);
    const xmlNode *url = object_property(object, "url");
    return !url || read_portal_url(cooker->report, url, portal);
}

bool cook_marker(Cooker *cooker, const MapObject *object, MapPoint centre_px) {
    const char *name = object_class(object);
    for (MarkerKind kind = 0; kind < MARKER_KIND_COUNT; kind++) {
        if (strcasecmp(name, marker_class(kind)) != 0) continue;
        add_marker(cooker, object, kind, centre_px);
        return true;
    }
    return strcasecmp(name, "portal") == 0 && add_portal(cooker, object, centre_px);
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
        const xmlNode *object = cooker->marker_objects[i];
        if (!is_on_floor(cooker, object, marker_class(marker.kind), marker.x_cell, marker.y_cell))
            continue;
        cooker->marker_objects[level->marker_count] = object;
        level->markers[level->marker_count++] = marker;
    }
    for (uint16_t i = 0; i < portal_count; i++) {
        const Portal portal = level->portals[i];
        if (is_on_floor(cooker, cooker->portal_objects[i], "portal", portal.x_cell, portal.y_cell))
            level->portals[level->portal_count++] = portal;
    }
}
