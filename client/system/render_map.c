#include "client/system/render_map.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/view/scenery/map_picture.h"
#include "shared/base/files.h"
#include "shared/level/bundle.h"
#include "shared/level/level.h"

static bool run_cooker(const char *map, int output, Error *error) {
    Path program = path_of_program("tickwarp-server"), option = path_format("--cook=%s", map);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t cooker;
    const int failure = posix_spawn(&cooker, program.text, &actions, NULL,
                                    (char *[]){program.text, option.text, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure) return FAIL(error, "cannot run %s: %s", program.text, strerror(failure));
    int status;
    return (waitpid(cooker, &status, 0) == cooker && status == 0) ||
           FAIL(error, "%s could not be cooked", map);
}

static bool cook(const char *map, PackageSet *packages, Error *error) {
    const int file = memfd_create("packages", MFD_CLOEXEC);
    if (file < 0) return FAIL(error, "cannot make a file in memory: %s", strerror(errno));
    Bytes bundle = {0};
    const bool cooked =
        run_cooker(map, file, error) &&
        file_read(path_format("/proc/self/fd/%d", file).text, BUNDLE_SIZE_MAX, &bundle, error) &&
        bundle_read(bundle, packages, error);
    bytes_free(&bundle);
    close(file);
    return cooked;
}

bool render_map(const char *map, const char *png_path, Error *error) {
    PackageSet packages;
    if (!cook(map, &packages, error)) return false;
    Level *level = level_load(&packages, error);
    package_set_free(&packages);
    const bool saved = level && map_picture_save(&level->art, png_path, error);
    level_destroy(level);
    return saved;
}
