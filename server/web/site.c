#include "server/web/site.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum { FILE_SIZE_MAX = 64 << 20 };

static const struct {
    const char *path, *name, *type;
} FILES[SITE_FILE_COUNT] = {
    {"/", "index.html", "text/html; charset=utf-8"},
    {"/page.css", "page.css", "text/css"},
    {"/page.js", "page.js", "text/javascript"},
    {"/client.wasm", "client.wasm", "application/wasm"},
    {"/content.tar", "content.tar", "application/x-tar"},
    {"/licences.txt", "licences.txt", "text/plain; charset=utf-8"},
};

bool site_load(Site *site, const char *folder, Error *error) {
    *site = (Site){0};
    for (size_t i = 0; i < SITE_FILE_COUNT; i++) {
        SiteFile *file = &site->files[i];
        *file = (SiteFile){.path = FILES[i].path, .type = FILES[i].type};
        const Path path = path_format("%s/%s", folder, FILES[i].name);
        if (file_is_missing(path.text))
            return FAIL(error,
                        "the browser client is not built: run `make web-client`, and then `make "
                        "install` again if this server is an installed one");
        if (!file_read(path.text, FILE_SIZE_MAX, &file->plain, error) ||
            !file_read(path_format("%s.gz", path.text).text, FILE_SIZE_MAX, &file->gzipped, error))
            return false;
        snprintf(file->etag, sizeof file->etag, "W/\"%016" PRIx64 "\"",
                 (uint64_t)XXH3_64bits(file->plain.data, file->plain.size));
    }
    return true;
}

void site_free(Site *site) {
    for (SiteFile *file = site->files; file < site->files + SITE_FILE_COUNT; file++) {
        bytes_free(&file->plain);
        bytes_free(&file->gzipped);
    }
}

const SiteFile *site_find(const Site *site, const char *path) {
    for (const SiteFile *file = site->files; file < site->files + SITE_FILE_COUNT; file++)
        if (strcmp(file->path, path) == 0) return file;
    return NULL;
}
