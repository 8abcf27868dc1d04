// Reads Tiled's XML files: elements, typed attributes and custom properties. A missing attribute,
// or any attribute of a NULL element, gives the fallback. A malformed one fails the report and
// gives a value in range.
#pragma once

#include <libxml/tree.h>
#include <stdint.h>

#include "server/cook/report.h"
#include "shared/base/memory.h"

// The file's root element, which must be a `root_name`, or NULL. `referrer` is the element that
// names the file, if one does.
xmlNode *xml_open(Report *report, const xmlNode *referrer, const char *path, const char *root_name);
void xml_close(xmlNode *root);

bool xml_is(const xmlNode *node, const char *name);
// The first child, and the next sibling, with that name; NULL if there is none, or no `parent`.
const xmlNode *xml_child(const xmlNode *parent, const char *name);
const xmlNode *xml_next(const xmlNode *node, const char *name);
size_t xml_child_count(const xmlNode *parent, const char *name);
// The text inside the element, decoded. Free it even on failure.
bool xml_base64(const xmlNode *node, Bytes *bytes);

bool xml_has(const xmlNode *node, const char *name);
// Returns `node` if it has the attribute, or else `base`, from which `node` inherits.
const xmlNode *xml_holder(const xmlNode *node, const xmlNode *base, const char *name);
const char *xml_text(const xmlNode *node, const char *name, const char *fallback);
#define XML_REAL_MAX 1e9 // Larger magnitudes are clamped, so that no sum overflows.
double xml_real(Report *report, const xmlNode *node, const char *name, double fallback);
double xml_opacity(Report *report, const xmlNode *node);
bool xml_flag(Report *report, const xmlNode *node, const char *name, bool fallback);
uint32_t xml_argb(Report *report, const xmlNode *node, const char *name, uint32_t fallback);
#define XML_REQUIRED INT64_MIN // As the fallback of an integer, it refuses a missing attribute.
uint32_t xml_integer(Report *report, const xmlNode *node, const char *name, int64_t fallback,
                     uint32_t min, uint32_t max);
int32_t xml_signed(Report *report, const xmlNode *node, const char *name, int64_t fallback,
                   int32_t min, int32_t max);

// The <property> with that name in any case, or NULL.
const xmlNode *xml_property(const xmlNode *owner, const char *name);
// A value that is not a bool is only a warning, since another game may use the name otherwise.
bool xml_bool_value(Report *report, const xmlNode *property, bool fallback);
