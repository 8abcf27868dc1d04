#include "server/cook/object.h"

#include <libxml/hash.h>
#include <string.h>

#include "server/cook/map_files.h"
#include "shared/base/text.h"
#include "shared/system/files.h"

enum { TEMPLATES_MAX = 4096 };

typedef struct {
    xmlNode *root;
    const xmlNode *object;
    SourceTile *tile;
} Template;

struct Templates {
    Report *report;
    Tilesets *tilesets;
    uint16_t count;
    Template items[TEMPLATES_MAX];
    xmlHashTable *by_path; // Points into `items`.
};

Templates *templates_create(Report *report, Tilesets *tilesets) {
    Templates *templates = NEW(Templates, 1);
    templates->report = report;
    templates->tilesets = tilesets;
    templates->by_path = xmlHashCreate(0);
    return templates;
}

void templates_destroy(Templates *templates) {
    for (uint16_t i = 0; i < templates->count; i++)
        xml_close(templates->items[i].root);
    xmlHashFree(templates->by_path, NULL);
    memory_free(templates);
}

static uint32_t read_gid(Report *report, const xmlNode *object) {
    return xml_integer(report, object, "gid", 0, 0, UINT32_MAX);
}

// All zeros if the object names none, or on failure.
static Template template_of(Templates *templates, const xmlNode *node) {
    Report *report = templates->report;
    if (!xml_has(node, "template")) return (Template){0};
    const char *name = xml_text(node, "template", "");
    const Path key = path_beside(xml_path(node), name); // Needs no disk access.
    const Template *known = xmlHashLookup(templates->by_path, (const xmlChar *)key.text);
    if (known) return *known;
    const Path path = linked_file(xml_path(node), name);
    if (templates->count == TEMPLATES_MAX)
        report_failure(report, node, "a map has at most %d templates", TEMPLATES_MAX);
    Template found = {.root = xml_open(report, node, path.text, "template")};
    if (!found.root) return found;
    found.object = xml_child(found.root, "object");
    const xmlNode *tileset = xml_child(found.root, "tileset");
    if (found.object && tileset)
        found.tile = tilesets_find_in(templates->tilesets, tileset, read_gid(report, found.object));
    Template *kept = &templates->items[templates->count++];
    *kept = found;
    xmlHashAddEntry(templates->by_path, (const xmlChar *)key.text, kept);
    return found;
}

// The distance from an object's position to its centre on one axis, as a share of its size.
static double share_to_centre(const char *alignment, const char *start, const char *end) {
    return strstr(alignment, start) ? 0.5 : strstr(alignment, end) ? -0.5 : 0;
}

static Quad aligned_tile(const SourceTile *tile, uint32_t gid, MapPoint size_px) {
    if (size_px.x == 0) size_px.x = tile->shape.width_px;
    if (size_px.y == 0) size_px.y = tile->shape.height_px;
    const char *alignment = source_tile_alignment(tile);
    const MapPoint bottom_left = {size_px.x * (share_to_centre(alignment, "left", "right") - 0.5),
                                  size_px.y * (share_to_centre(alignment, "top", "bottom") + 0.5)};
    return quad_moved(tile_quad(&tile->shape, gid, size_px), bottom_left);
}

MapObject object_read(Templates *templates, const xmlNode *node) {
    Report *report = templates->report;
    const Template template = template_of(templates, node);
    const xmlNode *base = template.object;
    const uint32_t gid = read_gid(report, xml_holder(node, base, "gid"));
    SourceTile *tile = xml_has(node, "gid") && gid != 0
                           ? tilesets_find(templates->tilesets, node, gid)
                           : template.tile;
    const MapPoint size_px = shape_size(report, node, base);
    const Quad quad = tile ? aligned_tile(tile, gid, size_px)
                           : (Quad){.across = {size_px.x, 0}, .down = {0, size_px.y}};
    return (MapObject){
        .node = node,
        .base = base,
        .tile = tile,
        .quad = shape_place(report, node, base, quad),
        .visible = xml_flag(report, xml_holder(node, base, "visible"), "visible", true),
        .opacity = xml_opacity(report, xml_holder(node, base, "opacity")),
    };
}

const char *object_name(const MapObject *object) {
    return xml_text(xml_holder(object->node, object->base, "name"), "name", "");
}

ObjectTag object_tag(Report *report, const MapObject *object) {
    ObjectTag tag = {.id = xml_integer(report, object->node, "id", 0, 0, UINT32_MAX)};
    if (!text_copy(tag.name, sizeof tag.name, object_name(object)))
        report_warning(report, object->node, "the name of object %u is cut to %d bytes", tag.id,
                       OBJECT_NAME_SIZE - 1);
    text_make_plain(tag.name);
    return tag;
}

const char *object_class(const MapObject *object) {
    const xmlNode *owners[] = {object->node, object->base,
                               object->tile ? object->tile->node : NULL};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        // Tiled 1.9 wrote `class` where the versions before and after it write `type`.
        if (xml_has(owners[i], "type")) return xml_text(owners[i], "type", "");
        if (xml_has(owners[i], "class")) return xml_text(owners[i], "class", "");
    }
    return "";
}

const xmlNode *object_property(const MapObject *object, const char *name) {
    const xmlNode *property = xml_property(object->node, name);
    if (!property) property = xml_property(object->base, name);
    return property || !object->tile ? property : xml_property(object->tile->node, name);
}
