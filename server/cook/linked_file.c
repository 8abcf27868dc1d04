#include "server/cook/linked_file.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>

Path linked_name(const char *name) {
    Path path = path_format("%s", name);
    for (char *at = path.text; (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

// A pattern for glob() that matches `path`, with its letters from `loose` on in either case.
static Bytes pattern_for(const char *path, const char *loose) {
    const Bytes pattern = bytes_alloc(4 * strlen(path) + 1);
    uint8_t *out = pattern.data;
    for (const char *at = path; *at; at++) {
        const uint8_t byte = (uint8_t)*at;
        if (at >= loose && isalpha(byte)) {
            const uint8_t either[] = {'[', (uint8_t)tolower(byte), (uint8_t)toupper(byte), ']'};
            out = mempcpy(out, either, sizeof either);
            continue;
        }
        if (strchr("\\*?[", byte)) *out++ = '\\';
        *out++ = byte;
    }
    return pattern;
}

Path linked_file(const char *file, const char *name) {
    Path path = path_beside(file, linked_name(name).text);
    if (path.text[0] == '\0' || file_exists(path.text)) return path;
    Bytes pattern = pattern_for(path.text, strchr(path.text, '\0') - strlen(name));
    glob_t found = {0};
    if (glob((const char *)pattern.data, 0, NULL, &found) == 0 && found.gl_pathc == 1)
        path = path_format("%s", found.gl_pathv[0]);
    globfree(&found);
    bytes_free(&pattern);
    return path;
}
