// The browser client's files. They are read once at start-up, so no request ever reaches the disk.
#pragma once

#include "shared/system/files.h"

typedef struct {
    const char *path, *type;
    Bytes plain, gzipped;
    char etag[24];
} SiteFile;

enum { SITE_FILE_COUNT = 6 };

typedef struct {
    SiteFile files[SITE_FILE_COUNT];
} Site;

// `folder` is what `make web-client` writes. The site must be freed after a failure too.
bool site_load(Site *site, const char *folder, Error *error);
void site_free(Site *site);
const SiteFile *site_find(const Site *site, const char *path); // Or NULL.
