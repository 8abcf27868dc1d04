#include "server/cook/xml.h"

#include <libxml/parser.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "shared/base/base64.h"
#include "shared/base/text.h"
#include "shared/system/files.h"

enum { XML_SIZE_MAX = 256 << 20 };

typedef struct {
    Report *report;
    const char *path;
} Parse;

// libxml2 reads on after an error, and only the first one points at the cause. The report keeps
// that one.
static void note_error(void *context, const char *format, ...) {
    (void)format;
    xmlParserCtxt *parser = context;
    const Parse *parse = parser->_private;
    const xmlError *error = xmlCtxtGetLastError(parser);
    const char *message = error && error->message ? error->message : "";
    if (error && error->code == XML_ERR_NO_MEMORY)
        report_failure(parse->report, NULL, "%s: out of memory while reading it", parse->path);
    report_failure(parse->report, NULL, "%s:%d: broken XML (%.*s); mend it, or save it from Tiled",
                   parse->path, xmlSAX2GetLineNumber(parser), (int)strcspn(message, "\n"), message);
}

// Entities can name other files and grow without bound, and Tiled writes none.
static void stop_at_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                           const xmlChar *system_id, xmlChar *content) {
    (void)type, (void)public_id, (void)system_id, (void)content;
    xmlParserCtxt *parser = context;
    const Parse *parse = parser->_private;
    report_failure(parse->report, NULL, "%s:%d: XML entities are not allowed; remove '%s'",
                   parse->path, xmlSAX2GetLineNumber(parser), (const char *)name);
    xmlStopParser(parser);
}

static xmlDoc *parse_document(Report *report, const char *path, Bytes bytes) {
    const char *text = (const char *)bytes.data;
    const char first = text[strspn(text, " \t\r\n")];
    if (first == '{' || bytes.size == 0) {
        report_failure(report, NULL, "%s: the file is %s; save it from Tiled as .tmx, .tsx or .tx",
                       path, first == '{' ? "JSON, which is not supported" : "empty");
        return NULL;
    }
    xmlInitParser(); // Thread-safe, and does nothing after the first call.
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser) return NULL;
    Parse parse = {report, path};
    parser->_private = &parse;
    parser->sax->error = note_error;
    parser->sax->entityDecl = stop_at_entity;
    // XML_PARSE_HUGE is needed because a large layer exceeds the default limit of 10 MB for one
    // text.
    xmlDoc *document = xmlCtxtReadMemory(parser, text, (int)bytes.size, NULL, NULL,
                                         XML_PARSE_NONET | XML_PARSE_NOWARNING | XML_PARSE_HUGE |
                                             XML_PARSE_BIG_LINES);
    xmlFreeParserCtxt(parser);
    return document;
}

static void set_trimmed(xmlNode *node, const char *name, xmlChar *text) {
    if (text) xmlSetProp(node, (const xmlChar *)name, (const xmlChar *)text_trim((char *)text));
    xmlFree(text);
}

// Trims the attributes that an author types, since Tiled keeps their stray spaces. Tiled writes a
// property's value of several lines as the element's text, which is moved to `value` here.
static void tidy_element(xmlNode *node) {
    static const char *const TYPED[] = {"name", "type", "class", "value"};
    for (size_t i = 0; i < COUNT_OF(TYPED); i++)
        set_trimmed(node, TYPED[i], xmlGetProp(node, (const xmlChar *)TYPED[i]));
    if (xml_is(node, "property") && !xml_has(node, "value") && !xmlFirstElementChild(node))
        set_trimmed(node, "value", xmlNodeGetContent(node));
}

// Iterative, because the tree may have any depth.
static void tidy(xmlNode *root) {
    for (xmlNode *node = root; node;) {
        tidy_element(node);
        xmlNode *next = xmlFirstElementChild(node);
        for (; !next && node != root; node = node->parent)
            next = xmlNextElementSibling(node);
        node = next;
    }
}

xmlNode *xml_open(Report *report, const xmlNode *referrer, const char *path,
                  const char *root_name) {
    if (report->failed) return NULL;
    Bytes bytes;
    Error error;
    if (!file_read(path, XML_SIZE_MAX, &bytes, &error)) {
        report_failure(report, referrer, "%s%s", error.text,
                       referrer ? "; put the file there, or correct its path" : "");
        return NULL;
    }
    xmlDoc *document = parse_document(report, path, bytes);
    bytes_free(&bytes);
    xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    if (!root || !xml_is(root, root_name))
        report_failure(report, NULL, "%s: this is not a Tiled %s", path, root_name);
    if (!root || report->failed) {
        xmlFreeDoc(document);
        return NULL;
    }
    tidy(root);
    // xml_path() reads this copy, because the document's own URL field writes a space as %20.
    document->_private = bytes_copy(path, strlen(path) + 1).data;
    return root;
}

void xml_close(xmlNode *root) {
    if (!root) return;
    memory_free(root->doc->_private);
    xmlFreeDoc(root->doc);
}

bool xml_is(const xmlNode *node, const char *name) {
    return node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

static const xmlNode *first_named(const xmlNode *node, const char *name) {
    while (node && !xml_is(node, name))
        node = node->next;
    return node;
}

const xmlNode *xml_child(const xmlNode *parent, const char *name) {
    return parent ? first_named(parent->children, name) : NULL;
}

const xmlNode *xml_next(const xmlNode *node, const char *name) {
    return first_named(node->next, name);
}

size_t xml_child_count(const xmlNode *parent, const char *name) {
    size_t count = 0;
    for (const xmlNode *node = xml_child(parent, name); node; node = xml_next(node, name))
        count++;
    return count;
}

bool xml_base64(const xmlNode *node, Bytes *bytes) {
    char *text = (char *)xmlNodeGetContent(node);
    const size_t length = text ? strlen(text) : 0;
    *bytes = bytes_alloc(length);
    const bool decoded = text && base64_decode(text, bytes->data, length, &bytes->size);
    xmlFree(text);
    return decoded;
}

bool xml_has(const xmlNode *node, const char *name) { return xml_text(node, name, "")[0] != '\0'; }

const xmlNode *xml_holder(const xmlNode *node, const xmlNode *base, const char *name) {
    return xml_has(node, name) ? node : base;
}

const char *xml_text(const xmlNode *node, const char *name, const char *fallback) {
    const xmlAttr *attribute = xmlHasProp(node, (const xmlChar *)name);
    // Without entities a value is a single text node, so it is read in place, with no copy.
    const bool present = attribute && attribute->type == XML_ATTRIBUTE_NODE &&
                         attribute->children && attribute->children->content;
    return present ? (const char *)attribute->children->content : fallback;
}

double xml_real(Report *report, const xmlNode *node, const char *name, double fallback) {
    if (!xml_has(node, name)) return fallback;
    const char *text = xml_text(node, name, "");
    char *end;
    const double value = strtod(text, &end);
    if (*end == '\0' && isfinite(value)) return CLAMP(value, -XML_REAL_MAX, XML_REAL_MAX);
    report_failure(report, node, "%s '%s' is not a number", name, text);
    return fallback;
}

double xml_opacity(Report *report, const xmlNode *node) {
    const double opacity = xml_real(report, node, "opacity", 1);
    return CLAMP(opacity, 0, 1);
}

bool xml_flag(Report *report, const xmlNode *node, const char *name, bool fallback) {
    Error error;
    if (xml_has(node, name) && !text_parse_switch(xml_text(node, name, ""), &fallback, &error))
        report_failure(report, node, "%s %s", name, error.text);
    return fallback;
}

static int64_t read_integer(Report *report, const xmlNode *node, const char *name, int64_t fallback,
                            int64_t min, int64_t max) {
    Error error;
    if (xml_has(node, name) &&
        !text_parse_integer(xml_text(node, name, ""), min, max, &fallback, &error))
        report_failure(report, node, "%s %s", name, error.text);
    if (fallback != XML_REQUIRED) return fallback;
    report_failure(report, node, "<%s> has no '%s'", (const char *)node->name, name);
    return min;
}

uint32_t xml_integer(Report *report, const xmlNode *node, const char *name, int64_t fallback,
                     uint32_t min, uint32_t max) {
    return (uint32_t)read_integer(report, node, name, fallback, min, max);
}

int32_t xml_signed(Report *report, const xmlNode *node, const char *name, int64_t fallback,
                   int32_t min, int32_t max) {
    return (int32_t)read_integer(report, node, name, fallback, min, max);
}

uint32_t xml_argb(Report *report, const xmlNode *node, const char *name, uint32_t fallback) {
    if (!xml_has(node, name)) return fallback;
    const char *text = xml_text(node, name, "");
    const char *digits = text + (text[0] == '#');
    const size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[length] == '\0' && (length == 6 || length == 8))
        return (uint32_t)strtoul(digits, NULL, 16) | (length == 6 ? 0xff000000 : 0);
    report_failure(report, node, "%s '%s' is not a colour such as #20a0ff", name, text);
    return fallback;
}

const xmlNode *xml_property(const xmlNode *owner, const char *name) {
    const xmlNode *property = xml_child(xml_child(owner, "properties"), "property");
    while (property && strcasecmp(xml_text(property, "name", ""), name) != 0)
        property = xml_next(property, "property");
    return property;
}

bool xml_bool_value(Report *report, const xmlNode *property, bool fallback) {
    Error error;
    if (property && !text_parse_switch(xml_text(property, "value", ""), &fallback, &error))
        report_omission(report, property, OMITTED_PROPERTY);
    return fallback;
}
