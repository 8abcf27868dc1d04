// An <object>, with the attributes that it inherits from its template and its tile.
#pragma once

#include "server/cook/tilesets.h"
#include "shared/level/level.h"

// The template files that a map's objects name, each read once.
typedef struct Templates Templates;

Templates *templates_create(Report *report, Tilesets *tilesets);
void templates_destroy(Templates *templates);

typedef struct {
    const xmlNode *node;
    const xmlNode *base; // The object in its template, or NULL.
    SourceTile *tile;    // NULL for a shape.
    Quad quad;           // Its rectangle in its layer, or where its tile lies.
    bool visible;
    double opacity;
} MapObject;

MapObject object_read(Templates *templates, const xmlNode *node);
const char *object_name(const MapObject *object);
ObjectTag object_tag(Report *report, const MapObject *object);
const char *object_class(const MapObject *object);
const xmlNode *object_property(const MapObject *object, const char *name); // Or NULL.
