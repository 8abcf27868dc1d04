// The cooker's errors and warnings about a map, with file and line. Only the first failure is kept,
// so a caller can read many attributes and then check once.
#pragma once

#include <libxml/tree.h>

#include "shared/base/error.h"
#include "shared/log/log.h"

// Parts of a map that the cooker leaves out with a warning.
typedef enum {
    OMITTED_TEXT,
    OMITTED_BLEND_MODE,
    OMITTED_UNKNOWN_TILE,
    OMITTED_PROPERTY,
    OMITTED_PARALLAX,
    OMISSION_COUNT
} Omission;

typedef struct {
    const Log *log;
    Error *error;
    bool failed;
    bool omitted[OMISSION_COUNT];
} Report;

// `node` gives the file and line. It is NULL if the message names the place itself.
void report_failure(Report *report, const xmlNode *node, const char *format, ...) PRINTF_LIKE(3);
// For `return REFUSE(report, ...)`, as FAIL is for an Error.
#define REFUSE(report, ...) (report_failure(report, __VA_ARGS__), false)

void report_warning(Report *report, const xmlNode *node, const char *format, ...) PRINTF_LIKE(3);
// Warns at the first place only, since a map may have thousands.
void report_omission(Report *report, const xmlNode *node, Omission omission);

// The file that a node was read from. The parser keeps its name in the document.
static inline const char *xml_path(const xmlNode *node) { return node->doc->_private; }
