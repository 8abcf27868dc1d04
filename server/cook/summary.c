#include "server/cook/summary.h"

#include <errno.h>
#include <string.h>

#include "server/cook/cooker.h"
#include "shared/level/bundle.h"

static void print_play(const Log *log, const Level *level) {
    size_t wall_count = 0;
    for (size_t cell = 0; cell < level_cell_count(level); cell++)
        wall_count += level->solid[cell];
    log_line(log, "%s: %d x %d cells of %d pixels, of which %zu are walls", level->name,
             level->width_cells, level->height_cells, level->art.cell_px, wall_count);
    for (MarkerKind kind = 0; kind < MARKER_KIND_COUNT; kind++) {
        int count = 0;
        for (uint16_t i = 0; i < level->marker_count; i++)
            count += level->markers[i].kind == kind;
        log_line(log, "  %-9s %d", marker_class(kind), count);
    }
    int ball_count = 0;
    for (uint8_t i = 0; i < level->tether_end_count; i++)
        ball_count += tether_end_is_ball(&level->tether_ends[i]);
    log_line(log, "  ball      %d", ball_count);
    for (const Portal *portal = level->portals; portal < level->portals + level->portal_count;
         portal++)
        log_line(log, "  portal    '%s' at cell %d, %d, %s%s", portal->name, portal->x_cell,
                 portal->y_cell, portal->url[0] ? "to " : "for arrivals only", portal->url);
}

static void print_art(const Log *log, const LevelArt *art, const PackageSet *packages) {
    log_line(log, "  layers    %d", art->layer_count);
    log_line(log, "  tiles     %u, with %u frames of animation and %u placed as objects",
             art->tile_count, art->frame_count, art->prop_count);
    log_line(log, "  images    %d", art->texture_count);
    size_t size = 0;
    for (uint16_t i = 0; i < packages->count; i++)
        size += packages->items[i].bytes.size;
    log_line(log, "  packages  %d, of %.1f kB in all", packages->count, (double)size / 1e3);
}

bool cook_and_summarise(const CookDesc *desc, const char *map, Error *error) {
    PackageSet packages;
    if (!cook_map(desc, map, &packages, error)) return false;
    Level *level = level_load(&packages, error);
    const bool loaded = level != NULL;
    if (loaded) {
        print_play(desc->log, level);
        print_art(desc->log, &level->art, &packages);
    }
    level_destroy(level);
    package_set_free(&packages);
    return loaded;
}

bool cook_to_stream(const CookDesc *desc, const char *map, FILE *out, Error *error) {
    PackageSet packages;
    if (!cook_map(desc, map, &packages, error)) return false;
    Bytes bundle = bundle_write(&packages);
    package_set_free(&packages);
    const bool written = (fwrite(bundle.data, bundle.size, 1, out) == 1 && fflush(out) == 0) ||
                         FAIL(error, "cannot write the packages: %s", strerror(errno));
    bytes_free(&bundle);
    return written;
}
