// Balls and anchors, and the chains that Tiled's object properties draw between them.
#include "server/cook/cooker.h"

#include <strings.h>

// A map made for another game may have balls of its own, so one with no tether is only scenery.
static uint32_t holder_id_of(Report *report, const MapObject *ball) {
    const xmlNode *tether = object_property(ball, "tether");
    const uint32_t id = xml_integer(report, tether, "value", 0, 0, UINT32_MAX);
    if (id == 0)
        report_warning(report, ball->node,
                       "this ball is left out; give it the object property 'tether'");
    return id;
}

bool cook_tether_end(Cooker *cooker, const MapObject *object, MapPoint centre_px) {
    Level *level = cooker->level;
    Report *report = cooker->report;
    const char *name = object_class(object);
    const uint32_t holder_id = strcasecmp(name, "ball") == 0 ? holder_id_of(report, object) : 0;
    if (holder_id == 0 && strcasecmp(name, "anchor") != 0) return false;
    if (level->tether_end_count == LEVEL_TETHER_ENDS_MAX)
        return REFUSE(report, object->node, "a map has at most %d balls and anchors",
                      LEVEL_TETHER_ENDS_MAX);
    cooker->tether_objects[level->tether_end_count] = (TetherObject){object->node, holder_id};
    level->tether_ends[level->tether_end_count++] =
        (TetherEnd){cell_of_position(level, centre_px.x), cell_of_position(level, centre_px.y),
                    NO_HOLDER, object_tag(report, object)};
    return true;
}

static uint8_t end_with_id(const Cooker *cooker, uint32_t id) {
    for (uint8_t i = 0; i < cooker->level->tether_end_count; i++)
        if (cooker->level->tether_ends[i].tag.id == id) return i;
    return NO_HOLDER;
}

bool join_tethers(Cooker *cooker) {
    Level *level = cooker->level;
    for (uint8_t i = 0; i < level->tether_end_count; i++) {
        const TetherObject *object = &cooker->tether_objects[i];
        if (object->holder_id != 0) {
            level->tether_ends[i].holder = end_with_id(cooker, object->holder_id);
            if (level->tether_ends[i].holder == NO_HOLDER)
                return REFUSE(cooker->report, object->node,
                              "this ball's tether names object %u, which is no anchor or ball",
                              object->holder_id);
        }
        Error error;
        if (!level_check_tether_end(level, i, &error))
            return REFUSE(cooker->report, object->node, "%s; move it", error.text);
    }
    return true;
}
