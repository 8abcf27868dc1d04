#include "server/cook/summary.h"

#include "server/script/source.h"
#include "shared/level/cook_process.h"

static void print_play(const Log *log, const ObjectClass *classes, const Level *level) {
    size_t wall_count = 0;
    for (size_t cell = 0; cell < level_cell_count(level); cell++)
        wall_count += level->solid[cell];
    log_line(log, "%s: %d x %d cells of %d pixels, of which %zu are walls", level->name,
             level->width_cells, level->height_cells, level->art.cell_px, wall_count);
    log_line(log, "  spawn     %d", level_count_objects(level, OBJECT_SPAWN));
    for (uint8_t i = 0; classes && classes[i].name; i++)
        log_line(log, "  %-9s %d", classes[i].name, level_count_objects(level, i));
    for (const Portal *portal = level->portals; portal < level->portals + level->portal_count;
         portal++)
        log_line(log, "  portal    '%s' at cell %d, %d, %s%s", portal->name, portal->x_cell,
                 portal->y_cell, portal->url[0] ? "to " : "for arrivals only", portal->url);
}

// Prints an area, or a point that has a name or a bool property to show.
static void print_object(const Log *log, const ObjectClass *class, const LevelObject *object) {
    const Area area = object->area;
    Error details = {""};
    if (object_class_is_area(class))
        error_format(&details, ", %d x %d", area.width_cells, area.height_cells);
    for (size_t i = 0; i < OBJECT_PROPERTIES_MAX; i++) {
        const ObjectProperty *property = &class->properties[i];
        const char *word = object->properties[i] ? property->name : property->false_name;
        if (property->type == PROPERTY_BOOL && word)
            error_format(&details, "%s, %s", details.text, word);
    }
    if (details.text[0] != '\0' || object->tag.name[0] != '\0')
        log_line(log, "  %-9s '%s' (object %u) at cell %d, %d%s", class->name, object->tag.name,
                 object->tag.id, area.x_cell, area.y_cell, details.text);
}

// Prints the mode, the script, and the objects that a script can refer to by name.
static void print_scripted(const Log *log, const ObjectClass *classes, const CookedMap *map) {
    const Level *level = map->level;
    if (level->has_mode) log_line(log, "  mode      %s", GAME_MODE_NAMES[level->mode]);
    if (map->script.text[0] != '\0') log_line(log, "  script    %s", map->script.text);
    for (const LevelObject *at = level->objects; at < level->objects + level->object_count; at++)
        if (at->class_index != OBJECT_SPAWN)
            print_object(log, object_class_at(classes, at->class_index), at);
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
    print_play(desc->log, desc->game->object_classes, cooked.level);
    print_scripted(desc->log, desc->game->object_classes, &cooked);
    print_art(desc->log, &cooked.level->art, &cooked.packages);
    const char *script = cooked.script.text;
    const bool sound = *script == '\0' || script_check(desc->content, script, error);
    cooked_map_free(&cooked);
    return sound;
}

bool cook_to_stream(const CookDesc *desc, const char *map, FILE *out, Error *error) {
    // This process ends after one map, so it keeps the memory that it frees. Otherwise zstd's
    // tables would be mapped afresh for each block, which takes longer than starting the process.
    memory_keep_freed();
    PackageSet packages;
    Path script;
    if (!cook_map(desc, map, &packages, &script, error)) return false;
    const bool written = cook_process_write(out, &packages, &script, error);
    package_set_free(&packages);
    return written;
}
