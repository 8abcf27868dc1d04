#include "server/cook/report.h"

#include <stdarg.h>
#include <stdio.h>

static const char *const OMISSION_TEXTS[OMISSION_COUNT] = {
    [OMITTED_TEXT] = "text objects are not drawn; put the words in an image",
    [OMITTED_BLEND_MODE] = "blend modes are not applied; set the mode to Normal",
    [OMITTED_UNKNOWN_TILE] = "tiles that no tileset has are not drawn; has an image shrunk?",
    [OMITTED_PROPERTY] = "this property is neither true nor false, and is ignored; make it a bool",
    [OMITTED_PARALLAX] = "there are too many changes of parallax, so this layer's is ignored",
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
