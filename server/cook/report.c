#include "server/cook/report.h"

#include <stdarg.h>

#include "server/cook/xml.h"

static const char *const OMISSION_TEXTS[OMISSION_COUNT] = {
    [OMITTED_IMAGE_LAYER] = "image layers are not drawn; use a tile layer",
    [OMITTED_OBJECT_ART] = "tile and text objects are not drawn; use a tile layer",
    [OMITTED_TEMPLATE] = "templates are not read; select the object and choose Detach",
    [OMITTED_OFFSET] = "offsets of layers and tilesets do not move tiles; set them to 0",
    [OMITTED_TINT] = "tint colours are not applied; tint the tileset's image",
    [OMITTED_PARALLAX] = "parallax is not applied; set the factors to 1",
    [OMITTED_BLEND_MODE] = "blend modes are not applied; set the mode to Normal",
    [OMITTED_ANIMATION] = "animated tiles are drawn still",
    [OMITTED_TILE_SCALING] = "tiles are not scaled to the grid; scale the tileset's image",
    [OMITTED_RENDER_ORDER] = "large tiles overlap as in the render order Right Down; choose that",
    [OMITTED_COLLISION_SHAPE] =
        "collision shapes make no walls; give the tile the bool property 'solid'",
    [OMITTED_COLLISION_OBJECT] = "objects make no walls; use a tile layer named 'collision'",
};

__attribute__((format(printf, 2, 0))) static Error describe(const xmlNode *node, const char *format,
                                                            va_list arguments) {
    Error message;
    vsnprintf(message.text, sizeof message.text, format, arguments);
    if (node)
        error_format(&message, "%s:%ld: %s", xml_path(node), xmlGetLineNo(node), message.text);
    return message;
}

void report_failure(Report *report, const xmlNode *node, const char *format, ...) {
    if (report->failed) return;
    report->failed = true;
    va_list arguments;
    va_start(arguments, format);
    *report->error = describe(node, format, arguments);
    va_end(arguments);
}

void report_warning(Report *report, const xmlNode *node, const char *format, ...) {
    if (report->failed || !report->log) return;
    va_list arguments;
    va_start(arguments, format);
    const Error message = describe(node, format, arguments);
    va_end(arguments);
    log_warning(report->log, "%s", message.text);
}

void report_omission(Report *report, const xmlNode *node, Omission omission) {
    if (!report->omitted[omission]) report_warning(report, node, "%s", OMISSION_TEXTS[omission]);
    report->omitted[omission] = true;
}
