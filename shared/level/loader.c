#include "shared/level/loader.h"

struct LevelLoader {
    PackageSet packages;
};

LevelLoader *level_loader_create(PackageSet *packages) {
    LevelLoader *loader = NEW(LevelLoader, 1);
    loader->packages = *packages;
    *packages = (PackageSet){0};
    return loader;
}

void level_loader_destroy(LevelLoader *loader) {
    if (!loader) return;
    package_set_free(&loader->packages);
    memory_free(loader);
}

LoadState level_loader_step(LevelLoader *loader, Level **level, Error *error) {
    *level = level_load(&loader->packages, error);
    return *level ? LOAD_DONE : LOAD_FAILED;
}
