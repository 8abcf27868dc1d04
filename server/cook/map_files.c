#include "server/cook/map_files.h"

#include <stdlib.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/level/url_settings.h"
#include "shared/system/folder.h"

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

// Gives the folder that is searched at place `index`. Returns false once `index` is past the last.
static bool search_folder(const FolderList *content, int32_t index, Path *folder) {
    const int32_t extra_count = content ? 2 * content->count : 0;
    *folder = index < extra_count
                  ? path_format("%s%s", content->items[index / 2].text, index % 2 ? "/maps" : "")
                  : folder_list_game_path(content, "maps");
    return index <= extra_count;
}

static void add_name(MapNames *names, MapName name) {
    names->items = memory_resize(names->items, names->count + 1, sizeof name);
    names->items[names->count++] = name;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const MapName *)a)->text, ((const MapName *)b)->text);
}

static void sort_without_repeats(MapNames *names) {
    qsort(names->items, names->count, sizeof *names->items, compare_names);
    size_t kept_count = MIN(names->count, 1);
    for (size_t i = 1; i < names->count; i++)
        if (compare_names(&names->items[i], &names->items[kept_count - 1]) != 0)
            names->items[kept_count++] = names->items[i];
    names->count = kept_count;
}

MapNames map_names_list(const FolderList *content) {
    MapNames names = {.items = NEW(MapName, 0)};
    Path folder;
    for (int32_t i = 0; search_folder(content, i, &folder); i++) {
        Folder *listing = folder_open(folder.text);
        for (const char *name; (name = folder_next(listing));)
            if (map_is_file(name)) add_name(&names, map_file_name(name));
        folder_close(listing);
    }
    sort_without_repeats(&names);
    return names;
}

void map_names_free(MapNames *names) {
    memory_free(names->items);
    *names = (MapNames){0};
}

bool map_file_find(const FolderList *content, const char *map, Path *path, Error *error) {
    Path folder;
    for (int32_t i = 0; !strpbrk(map, "/\\") && search_folder(content, i, &folder); i++) {
        *path = linked_file(path_format("%s/", folder.text).text,
                            path_format("%s" MAP_EXTENSION, map).text);
        if (file_exists(path->text)) return true;
    }
    // A path need not end in .tmx. If the file is not a map, the parser says what is wrong with it.
    const bool is_path = strpbrk(map, "./") != NULL;
    *path = path_from_home(map);
    if (is_path && file_exists(path->text)) return true;

    error_format(error, "there is no map %s '%s'", is_path ? "file" : "named", map);
    MapNames names = map_names_list(content);
    for (size_t i = 0; i < names.count; i++)
        error_format(error, "%s%s%s", error->text, i == 0 ? "; the maps here are " : ", ",
                     names.items[i].text);
    map_names_free(&names);
    return false;
}

bool map_list_check(const Settings *settings, const char *list, Error *error) {
    Path copy = path_format("%s", list), file;
    Url url;
    for (char *rest = copy.text, *entry; (entry = text_next_item(&rest));) {
        if (!url_parse(entry, &url, error) || !url_check_next_map(&url, settings, error))
            return false;
        if (url.host[0] != '\0') return FAIL(error, "'%s' is a host, not a map", entry);
        if (!map_file_find(&settings->server.content, url.map.text, &file, error)) return false;
    }
    return true;
}

MapName map_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *base = slash ? slash + 1 : path;
    const size_t length = strlen(base) - (map_is_file(base) ? strlen(MAP_EXTENSION) : 0);
    MapName name;
    text_copy(name.text, sizeof name.text, path_format("%.*s", (int)length, base).text);
    text_make_plain(name.text);
    return name;
}
