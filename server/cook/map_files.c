#include "server/cook/map_files.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/level/level.h"
#include "shared/level/url.h"

static int is_map_entry(const struct dirent *entry) { return map_is_file(entry->d_name); }

static void append_map_names(const char *folder, Error *error) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_map_entry, alphasort);
    if (count <= 0) error_format(error, "%s; there are no maps in %s", error->text, folder);
    for (int i = 0; i < count; i++) {
        char name[LEVEL_NAME_SIZE];
        map_file_name(entries[i]->d_name, name, sizeof name);
        error_format(error, "%s%s%s", error->text, i == 0 ? "; the maps here are " : ", ", name);
        free(entries[i]);
    }
    free(entries);
}

bool map_file_find(const char *map, Path *path, Error *error) {
    const Path folder = path_of_content("maps");
    // A file of any other kind counts too, so that the parser can say what is wrong with it.
    const bool is_path = strpbrk(map, "./") != NULL;
    *path = is_path ? path_format("%s", map) : path_format("%s/%s" MAP_EXTENSION, folder.text, map);
    if (file_exists(path->text)) return true;
    error_format(error, "there is no map %s '%s'", is_path ? "file" : "named", map);
    append_map_names(folder.text, error);
    return false;
}

void map_file_name(const char *path, char *name, size_t capacity) {
    const char *slash = strrchr(path, '/');
    const char *base = slash ? slash + 1 : path;
    const size_t length = strlen(base) - (map_is_file(base) ? strlen(MAP_EXTENSION) : 0);
    const Path stem = path_format("%.*s", (int)length, base);
    text_copy(name, capacity, stem.text);
    text_make_plain(name);
}
