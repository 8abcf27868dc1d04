#include "server/cook/linked_file.h"

#include <string.h>

Path linked_name(const char *name) {
    Path path = path_format("%s", name);
    for (char *at = path.text; (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

Path linked_file(const char *file, const char *name) {
    const Path path = path_beside(file, linked_name(name).text);
    if (path.text[0] == '\0' || file_exists(path.text)) return path;
    return path_ignoring_case(path.text, strlen(name));
}
