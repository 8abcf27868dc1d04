// The shape of an <object>. In every function, `base` is the object in its template, or NULL.
#pragma once

#include "server/cook/xml.h"
#include "shared/level/quad.h"

typedef struct {
    size_t count; // 0 for a point or a text.
    MapPoint *points;
    bool closed;
} Outline;

MapPoint shape_size(Report *report, const xmlNode *node, const xmlNode *base);
// Turns and moves `quad` from the object's own space into its layer's.
Quad shape_place(Report *report, const xmlNode *node, const xmlNode *base, Quad quad);

// Returns the outline in its layer's coordinates. If `base` is NULL, this opens the object's
// template itself, which a tile's collision shapes need.
Outline outline_read(Report *report, const xmlNode *node, const xmlNode *base);
Outline outline_of_quad(const Quad *quad);
void outline_free(Outline *outline);
