#include "tests/support/rasterizer.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <spawn.h>
#include <stb_image.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "tests/support/testing.h"

enum { ROUNDING_MAX = 4 }; // Of 255, in a channel that is multiplied by alpha.

static void run_tiled(const Scratch *scratch, char *const arguments[]) {
    Path home = path_format("HOME=%s", scratch->folder.text);
    Path runtime = path_format("XDG_RUNTIME_DIR=%s", scratch->folder.text);
    char *environment[] = {"QT_QPA_PLATFORM=offscreen", "QT_LOGGING_RULES=*=false", home.text,
                           runtime.text, NULL};
    pid_t id;
    int status;
    if (posix_spawnp(&id, arguments[0], NULL, NULL, arguments, environment) != 0)
        fail_msg("cannot run %s; install Debian's package 'tiled'", arguments[0]);
    assert_int_equal(waitpid(id, &status, 0), id);
    assert_int_equal(status, 0);
}

typedef void Edit(xmlNode *node, const char *map_path);

// Returns how many nodes matched. `edit` may be NULL.
static int edit_all(xmlDoc *map, const char *xpath, Edit *edit, const char *map_path) {
    xmlXPathContext *context = xmlXPathNewContext(map);
    xmlXPathObject *found = xmlXPathEval((const xmlChar *)xpath, context);
    const int count = xmlXPathNodeSetGetLength(found->nodesetval);
    for (int i = 0; edit && i < count; i++)
        edit(found->nodesetval->nodeTab[i], map_path);
    xmlXPathFreeObject(found);
    xmlXPathFreeContext(context);
    return count;
}

static void hide(xmlNode *object, const char *map_path) {
    (void)map_path;
    xmlSetProp(object, (const xmlChar *)"visible", (const xmlChar *)"0");
}

static void make_absolute(xmlNode *attribute, const char *map_path) {
    const Path path = path_beside(map_path, (const char *)attribute->children->content);
    xmlNodeSetContent(attribute->children, (const xmlChar *)path.text);
}

// tmxrasterizer reads no templates, and has no option to leave the editor's shapes out.
static void write_plain_copy(const Scratch *scratch, const char *map_path, Path *copy) {
    Path source;
    assert_non_null(realpath(map_path, source.text));
    xmlDoc *map = xmlReadFile(source.text, NULL, XML_PARSE_NONET);
    assert_non_null(map);
    if (edit_all(map, "//@template", NULL, NULL) > 0) {
        run_tiled(scratch, (char *[]){"tiled", "--export-map", "tmx", "--detach-templates",
                                      source.text, copy->text, NULL});
        source = *copy;
        xmlFreeDoc(map);
        map = xmlReadFile(source.text, NULL, XML_PARSE_NONET);
    }
    edit_all(map, "//object[not(@gid)]", hide, source.text);
    edit_all(map, "//@source", make_absolute, source.text);
    assert_true(xmlSaveFile(copy->text, map) > 0);
    xmlFreeDoc(map);
}

Path rasterizer_draw(const Scratch *scratch, const char *map_path) {
    Path copy = scratch_path(scratch, "copy.tmx"), png = scratch_path(scratch, "tiled.png");
    write_plain_copy(scratch, map_path, &copy);
    run_tiled(scratch,
              (char *[]){"tmxrasterizer", "--hide-layer", "collision", copy.text, png.text, NULL});
    return png;
}

static bool pixels_differ(const uint8_t *a, const uint8_t *b) {
    bool differ = abs(a[3] - b[3]) > ROUNDING_MAX;
    for (int channel = 0; channel < 3; channel++)
        differ |= abs(a[channel] * a[3] - b[channel] * b[3]) > ROUNDING_MAX * 255;
    return differ;
}

size_t pictures_compare(const char *png_path, const char *other_png_path, size_t *drawn_count) {
    int width, height, other_width, other_height;
    uint8_t *rgba = stbi_load(png_path, &width, &height, NULL, 4);
    uint8_t *other = stbi_load(other_png_path, &other_width, &other_height, NULL, 4);
    assert_true(rgba && other);
    assert_int_equal(width, other_width);
    assert_int_equal(height, other_height);
    size_t count = *drawn_count = 0;
    for (size_t at = 0; rgba && other && at < (size_t)width * (size_t)height * 4; at += 4) {
        if (rgba[at + 3] == 0 && other[at + 3] == 0) continue;
        *drawn_count += 1;
        count += pixels_differ(rgba + at, other + at);
    }
    stbi_image_free(rgba);
    stbi_image_free(other);
    return count;
}
