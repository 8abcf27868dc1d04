#include "server/cook/outline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "server/cook/map_files.h"
#include "shared/base/memory.h"

enum { OUTLINE_POINTS_MAX = 1 << 16, POINTS_PER_CORNER = 7 };

static double read_real(Report *report, const xmlNode *node, const xmlNode *base,
                        const char *name) {
    return xml_real(report, xml_holder(node, base, name), name, 0);
}

MapPoint shape_size(Report *report, const xmlNode *node, const xmlNode *base) {
    return (MapPoint){read_real(report, node, base, "width"),
                      read_real(report, node, base, "height")};
}

Quad shape_place(Report *report, const xmlNode *node, const xmlNode *base, Quad quad) {
    return quad_moved(quad_turned(quad, read_real(report, node, base, "rotation")),
                      (MapPoint){xml_real(report, node, "x", 0), xml_real(report, node, "y", 0)});
}

static bool read_coordinate(const char **text, double *value) {
    char *end;
    *value = strtod(*text, &end);
    const bool read = end != *text && fabs(*value) <= XML_REAL_MAX;
    *text = end + strspn(end, ", ");
    return read;
}

static Outline read_points(Report *report, const xmlNode *shape) {
    const char *text = xml_text(shape, "points", "");
    const size_t capacity = MIN(strlen(text) / 2, OUTLINE_POINTS_MAX);
    Outline outline = {.points = NEW(MapPoint, capacity), .closed = xml_is(shape, "polygon")};
    for (MapPoint point; *text; outline.points[outline.count++] = point) {
        if (outline.count < capacity && read_coordinate(&text, &point.x) &&
            read_coordinate(&text, &point.y))
            continue;
        report_failure(report, shape, "the points are damaged, or over the limit of %d",
                       OUTLINE_POINTS_MAX);
        break;
    }
    return outline;
}

// An ellipse and a capsule are both rectangles with round corners.
static Outline rounded_box(MapPoint size, MapPoint radius) {
    Outline outline = {.points = NEW(MapPoint, 4 * POINTS_PER_CORNER), .closed = true};
    for (int corner = 0; corner < 4; corner++) {
        const MapPoint centre = {corner == 0 || corner == 3 ? size.x - radius.x : radius.x,
                                 corner < 2 ? size.y - radius.y : radius.y};
        for (int i = 0; i < POINTS_PER_CORNER; i++) {
            const double angle = (corner + i / (POINTS_PER_CORNER - 1.0)) * M_PI / 2;
            outline.points[outline.count++] =
                (MapPoint){centre.x + radius.x * cos(angle), centre.y + radius.y * sin(angle)};
        }
    }
    return outline;
}

// NULL for a rectangle, which has no element of its own.
static const xmlNode *shape_element(const xmlNode *node) {
    static const char *const names[] = {"polygon", "polyline", "ellipse",
                                        "capsule", "point",    "text"};
    const xmlNode *shape = NULL;
    for (size_t i = 0; !shape && i < COUNT_OF(names); i++)
        shape = xml_child(node, names[i]);
    return shape;
}

static Outline unplaced_outline(Report *report, const xmlNode *shape, MapPoint size) {
    if (!shape && (size.x != 0 || size.y != 0))
        return outline_of_quad(&(Quad){.across = {size.x, 0}, .down = {0, size.y}});
    if (!shape || xml_is(shape, "point") || xml_is(shape, "text")) return (Outline){0};
    if (xml_is(shape, "ellipse")) return rounded_box(size, (MapPoint){size.x / 2, size.y / 2});
    const double radius = MIN(size.x, size.y) / 2;
    return xml_is(shape, "capsule") ? rounded_box(size, (MapPoint){radius, radius})
                                    : read_points(report, shape);
}

Outline outline_read(Report *report, const xmlNode *node, const xmlNode *base) {
    xmlNode *file = NULL;
    if (!base && xml_has(node, "template")) {
        const Path path = linked_file(xml_path(node), xml_text(node, "template", ""));
        file = xml_open(report, node, path.text, "template");
        base = xml_child(file, "object");
    }
    const xmlNode *shape = shape_element(node);
    const Outline outline = unplaced_outline(report, shape ? shape : shape_element(base),
                                             shape_size(report, node, base));
    const Quad axes = shape_place(report, node, base, (Quad){.across = {1, 0}, .down = {0, 1}});
    for (size_t i = 0; i < outline.count; i++)
        outline.points[i] = quad_point(&axes, outline.points[i].x, outline.points[i].y);
    xml_close(file);
    return outline;
}

Outline outline_of_quad(const Quad *quad) {
    const Outline outline = {4, NEW(MapPoint, 4), true};
    for (size_t i = 0; i < outline.count; i++)
        outline.points[i] = quad_point(quad, i == 1 || i == 2, i >= 2);
    return outline;
}

void outline_free(Outline *outline) {
    memory_free(outline->points);
    *outline = (Outline){0};
}
