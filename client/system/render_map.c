#include "client/system/render_map.h"

#include "client/view/scenery/map_picture.h"
#include "shared/level/cook_process.h"
#include "shared/level/level.h"
#include "shared/level/loader.h"
#include "shared/system/files.h"

bool render_map(const Game *game, const char *map, const char *png_path, Error *error) {
    const Path program = path_of_program("tickwarp-server");
    const CookProcessDesc desc = {
        .program = program.text, .game = game, .log = &(Log){.warnings = stderr}};
    PackageSet packages;
    Path script;
    if (!cook_process_run(&desc, map, &packages, &script, error)) return false;
    Level *level = level_load(&packages, error);
    package_set_free(&packages);
    const bool saved = level && map_picture_save(&level->art, png_path, error);
    level_destroy(level);
    return saved;
}
