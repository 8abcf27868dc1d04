// Portals, from the objects whose class is "portal".
#include "server/cook/cooker.h"

#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/level/url.h"

static bool read_portal_url(Report *report, const xmlNode *property, Portal *portal) {
    if (!text_copy(portal->url, sizeof portal->url, xml_text(property, "value", "")))
        return REFUSE(report, property, "a portal's url is at most %d bytes", PORTAL_URL_SIZE - 1);
    Url url;
    Error error;
    if (!url_parse(portal->url, &url, &error)) return REFUSE(report, property, "%s", error.text);
    return !map_is_path(url.map.text) ||
           REFUSE(report, property, "a portal's url cannot name a file; give the map's name");
}

bool cook_portal(Cooker *cooker, const MapObject *object, const Quad *placed) {
    if (strcasecmp(object_class(object), "portal") != 0) return false;
    Level *level = cooker->level;
    if (level->portal_count == LEVEL_PORTALS_MAX)
        return REFUSE(cooker->report, object->node, "a map has at most %d portals",
                      LEVEL_PORTALS_MAX);
    cooker->portal_nodes[level->portal_count] = object->node;
    Portal *portal = &level->portals[level->portal_count++];
    const Area cell = cell_under_centre(level, placed);
    *portal = (Portal){.x_cell = cell.x_cell, .y_cell = cell.y_cell};
    text_copy(portal->name, sizeof portal->name, object_name(object));
    text_make_plain(portal->name);
    const xmlNode *url = object_property(object, "url");
    return !url || read_portal_url(cooker->report, url, portal);
}

void drop_portals_in_walls(Cooker *cooker) {
    Level *level = cooker->level;
    const uint8_t count = level->portal_count;
    level->portal_count = 0;
    for (uint8_t i = 0; i < count; i++) {
        const Portal portal = level->portals[i];
        if (level_solid(level, portal.x_cell, portal.y_cell))
            warn_of_misplaced_point(cooker->report, cooker->portal_nodes[i], "portal");
        else
            level->portals[level->portal_count++] = portal;
    }
}
