#include "server/cook/summary.h"

#include <malloc.h>

#include "server/cook/cooker.h"
#include "server/script/source.h"
#include "shared/level/cook_process.h"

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

static void print_area(const Log *log, const char *kind, const ObjectTag *tag, Area area,
                       const char *state) {
    log_line(log, "  %-9s '%s' (object %u) at cell %d, %d, %d x %d%s", kind, tag->name, tag->id,
             area.x_cell, area.y_cell, area.width_cells, area.height_cells, state);
}

// All that a script can act on by name.
static void print_scripted(const Log *log, const CookedMap *map) {
    const Level *level = map->level;
    if (level->has_mode) log_line(log, "  mode      %s", GAME_MODE_NAMES[level->mode]);
    if (map->script.text[0] != '\0') log_line(log, "  script    %s", map->script.text);
    for (const Door *door = level->doors; door < level->doors + level->door_count; door++)
        print_area(log, "door", &door->tag, door->area, door->starts_open ? ", open" : ", shut");
    for (uint16_t i = 0; i < level->trigger_count; i++)
        print_area(log, "trigger", &level->triggers[i].tag, level->triggers[i].area, "");
    for (const Marker *at = level->markers; at < level->markers + level->marker_count; at++)
        if (at->dormant || (at->kind != MARKER_SPAWN && at->tag.name[0] != '\0'))
            log_line(log, "  %-9s '%s' (object %u) at cell %d, %d%s", marker_class(at->kind),
                     at->tag.name, at->tag.id, at->x_cell, at->y_cell,
                     at->dormant ? ", dormant" : "");
}

static void print_art(const Log *log, const LevelArt *art, const PackageSet *packages) {
    log_line(log, "  layers    %d", art->layer_count);
    log_line(log, "  tiles     %u, with %u frames of animation and %u placed as objects",
             art->tile_count, art->frame_count, art->prop_count);
    log_line(log, "  images    %d", art->texture_count);
    const size_t size = package_set_size(packages);
    log_line(log, "  packages  %d, of %.1f kB in all", packages->count, (double)size / 1e3);
}

bool cook_and_summarise(const CookDesc *desc, const char *map, Error *error) {
    CookedMap cooked;
    if (!cook_and_load(desc, map, &cooked, error)) return false;
    print_play(desc->log, cooked.level);
    print_scripted(desc->log, &cooked);
    print_art(desc->log, &cooked.level->art, &cooked.packages);
    const char *script = cooked.script.text;
    const bool sound = *script == '\0' || script_check(desc->content, script, error);
    cooked_map_free(&cooked);
    return sound;
}

bool cook_to_stream(const CookDesc *desc, const char *map, FILE *out, Error *error) {
    // This process ends after one map, so it keeps the memory that it frees. Mapping zstd's tables
    // afresh for each block, as memory_prepare() would have it, takes longer than starting a
    // process.
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    PackageSet packages;
    Path script;
    if (!cook_map_and_script(desc, map, &packages, &script, error)) return false;
    const bool written = cook_process_write(out, &packages, &script, error);
    package_set_free(&packages);
    return written;
}
