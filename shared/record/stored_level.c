// A layout, and then each table's row count and columns. The names in these schemas are stored in
// recordings. Most ranges are left to level_pack(), which checks them.
#include "shared/record/stored_level.h"

#include "shared/base/text.h"
#include "shared/level/loader.h"
#include "shared/record/columns.h"

static const Field LEVEL_FIELDS[] = {
    FIELD_TEXT(Level, name),
    FIELD_TEXT(Level, game),
    FIELD_INT(Level, width_cells, 1, LEVEL_SIDE_MAX_CELLS),
    FIELD_INT(Level, height_cells, 1, LEVEL_SIDE_MAX_CELLS),
    FIELD_INT(Level, object_count, 0, LEVEL_OBJECTS_MAX),
    FIELD_INT(Level, portal_count, 0, LEVEL_PORTALS_MAX),
    FIELD_BOOL(Level, has_mode),
    FIELD_ANY(Level, mode),
    FIELD_ANY(Level, art.cell_px),
    FIELD_ANY(Level, art.background_rgb),
    FIELD_ANY(Level, art.grid.columns),
    FIELD_ANY(Level, art.grid.rows),
    FIELD_ANY(Level, art.grid.square_width_px),
    FIELD_ANY(Level, art.grid.square_height_px),
    FIELD_BOOL(Level, art.grid.leftwards),
    FIELD_BOOL(Level, art.grid.upwards),
    FIELD_ANY(Level, art.picture_px.left),
    FIELD_ANY(Level, art.picture_px.top),
    FIELD_ANY(Level, art.picture_px.right),
    FIELD_ANY(Level, art.picture_px.bottom),
    FIELD_ANY(Level, art.parallax_origin.x),
    FIELD_ANY(Level, art.parallax_origin.y),
    FIELD_INT(Level, art.texture_count, 0, ART_TEXTURES_MAX),
    FIELD_INT(Level, art.layer_count, 0, ART_LAYERS_MAX),
    FIELD_INT(Level, art.tile_count, 0, ART_TILES_MAX),
    FIELD_INT(Level, art.frame_count, 0, ART_TILE_FRAMES_MAX),
    FIELD_INT(Level, art.prop_count, 0, ART_PROPS_MAX),
    FIELD_INT(Level, art.square_count, 0, ART_SQUARES_MAX),
    FIELD_DERIVED(Level, hash),
    FIELD_DERIVED(Level, sharers),
    FIELD_DERIVED(Level, art.reach_px),
    // These are tables of their own.
    FIELD_DERIVED(Level, solid),
    FIELD_DERIVED(Level, objects),
    FIELD_DERIVED(Level, portals),
    FIELD_DERIVED(Level, art.textures),
    FIELD_DERIVED(Level, art.tiles),
    FIELD_DERIVED(Level, art.frames),
    FIELD_DERIVED(Level, art.props),
    FIELD_DERIVED(Level, art.squares),
    FIELD_DERIVED(Level, art.layers),
    FIELD_END,
};

static const Field BYTE_FIELDS[] = {
    {.name = "value", .size = 1, .length = 1, .range = {0, UINT8_MAX}}, FIELD_END};
static const Field WORD_FIELDS[] = {
    {.name = "value", .size = 4, .length = 1, .range = {0, UINT32_MAX}}, FIELD_END};

static const Field OBJECT_FIELDS[] = {
    FIELD_INT(LevelObject, class_index, 0, OBJECT_CLASS_COUNT - 1),
    FIELD_ANY(LevelObject, area.x_cell),
    FIELD_ANY(LevelObject, area.y_cell),
    FIELD_ANY(LevelObject, area.width_cells),
    FIELD_ANY(LevelObject, area.height_cells),
    FIELD_ARRAY(LevelObject, properties, INT32_MIN, INT32_MAX),
    FIELD_ANY(LevelObject, tag.id),
    FIELD_TEXT(LevelObject, tag.name),
    FIELD_END,
};

static const Field PORTAL_FIELDS[] = {
    FIELD_TEXT(Portal, name),
    FIELD_TEXT(Portal, url),
    FIELD_ANY(Portal, x_cell),
    FIELD_ANY(Portal, y_cell),
    FIELD_END,
};

static const Field TEXTURE_FIELDS[] = {
    FIELD_INT(Texture, width_px, 1, TEXTURE_SIDE_MAX_PX),
    FIELD_INT(Texture, height_px, 1, TEXTURE_SIDE_MAX_PX),
    FIELD_DERIVED(Texture, hash),
    FIELD_DERIVED(Texture, package),
    FIELD_DERIVED(Texture, stand_in),
    FIELD_DERIVED(Texture, page_offsets),
    FIELD_END,
};

static const Field TILE_FIELDS[] = {
    FIELD_ANY(Tile, texture),     FIELD_ANY(Tile, x_px),          FIELD_ANY(Tile, y_px),
    FIELD_ANY(Tile, width_px),    FIELD_ANY(Tile, height_px),     FIELD_ANY(Tile, offset_x_px),
    FIELD_ANY(Tile, offset_y_px), FIELD_BOOL(Tile, fills_square), FIELD_BOOL(Tile, keeps_shape),
    FIELD_ANY(Tile, first_frame), FIELD_ANY(Tile, frame_count),   FIELD_END,
};

static const Field FRAME_FIELDS[] = {FIELD_ANY(TileFrame, tile), FIELD_ANY(TileFrame, duration_ms),
                                     FIELD_END};

static const Field PROP_FIELDS[] = {
    FIELD_ANY(Prop, tile),     FIELD_ANY(Prop, corner.x), FIELD_ANY(Prop, corner.y),
    FIELD_ANY(Prop, across.x), FIELD_ANY(Prop, across.y), FIELD_ANY(Prop, down.x),
    FIELD_ANY(Prop, down.y),   FIELD_ANY(Prop, opacity),  FIELD_END,
};

static const Field LAYER_FIELDS[] = {
    FIELD_ANY(Layer, kind),
    FIELD_ANY(Layer, first),
    FIELD_ANY(Layer, count),
    FIELD_ANY(Layer, offset.x),
    FIELD_ANY(Layer, offset.y),
    FIELD_ANY(Layer, parallax_x),
    FIELD_ANY(Layer, parallax_y),
    FIELD_ANY(Layer, tint_argb),
    FIELD_ANY(Layer, opacity),
    FIELD_BOOL(Layer, above),
    FIELD_BOOL(Layer, repeat_x),
    FIELD_BOOL(Layer, repeat_y),
    FIELD_END,
};

// The name of a class, or of one of its properties.
typedef struct {
    char name[OBJECT_NAME_SIZE];
} Name;

static const Field NAME_FIELDS[] = {FIELD_TEXT(Name, name), FIELD_END};

typedef struct {
    Name classes[OBJECT_CLASS_COUNT];
    Name properties[OBJECT_CLASS_COUNT][OBJECT_PROPERTIES_MAX];
} ClassNames;

#define TABLE(name, fields, rows, count)                                                           \
    ((Table){name, fields, (uint8_t *)(rows), sizeof *(rows), (uint32_t)(count), NULL})

enum { LEVEL_TABLES = 12 };

typedef struct {
    Table items[LEVEL_TABLES];
} LevelTables;

static LevelTables tables_of(const Level *level, const ClassNames *names) {
    const LevelArt *art = &level->art;
    return (LevelTables){{
        TABLE("level", LEVEL_FIELDS, level, 1),
        TABLE("classes", NAME_FIELDS, names->classes, OBJECT_CLASS_COUNT),
        TABLE("properties", NAME_FIELDS, names->properties[0],
              sizeof names->properties / sizeof(Name)),
        TABLE("solid", BYTE_FIELDS, level->solid, level_cell_count(level)),
        TABLE("objects", OBJECT_FIELDS, level->objects, level->object_count),
        TABLE("portals", PORTAL_FIELDS, level->portals, level->portal_count),
        TABLE("textures", TEXTURE_FIELDS, art->textures, art->texture_count),
        TABLE("tiles", TILE_FIELDS, art->tiles, art->tile_count),
        TABLE("frames", FRAME_FIELDS, art->frames, art->frame_count),
        TABLE("props", PROP_FIELDS, art->props, art->prop_count),
        TABLE("squares", WORD_FIELDS, art->squares, art->square_count),
        TABLE("layers", LAYER_FIELDS, art->layers, art->layer_count),
    }};
}

static size_t count_pixels(const LevelArt *art) {
    size_t count = 0;
    for (uint16_t i = 0; i < art->texture_count; i++)
        count += (size_t)art->textures[i].width_px * art->textures[i].height_px;
    return count;
}

// Writing

static ClassNames name_classes(const Game *game) {
    ClassNames names = {0};
    for (size_t i = 0; i < OBJECT_CLASS_COUNT; i++) {
        const ObjectClass *class = object_class_at(game->object_classes, (uint8_t)i);
        if (class) text_copy(names.classes[i].name, OBJECT_NAME_SIZE, class->name);
        for (size_t j = 0; class && j < OBJECT_PROPERTIES_MAX && class->properties[j].name; j++)
            text_copy(names.properties[i][j].name, OBJECT_NAME_SIZE, class->properties[j].name);
    }
    return names;
}

// A portal's URL may hold a host, a path or a password, so only a map's bare name is kept.
static Portal *portals_without_addresses(const Level *level) {
    Portal *portals = NEW(Portal, level->portal_count);
    for (uint8_t i = 0; i < level->portal_count; i++) {
        char *url = portals[i].url;
        portals[i] = level->portals[i];
        url[strcspn(url, "?#")] = '\0';
        if (level->portals[i].url[0] != '\0' && (url[0] == '\0' || strpbrk(url, ".:/@[")))
            text_copy(url, PORTAL_URL_SIZE, "elsewhere");
    }
    return portals;
}

static void put_pixels(const Texture *texture, Buffer *out) {
    const size_t row_size = texture->width_px * sizeof(Pixel);
    uint8_t *pixels = buffer_extend(out, texture->height_px * row_size);
    for (uint32_t top = 0; top < texture->height_px; top += PAGE_SIDE_PX) {
        for (uint32_t left = 0; left < texture->width_px; left += PAGE_SIDE_PX) {
            Page *page = texture_unpack_page(texture, left, top);
            for (size_t y = 0; y < page->height_px; y++)
                memcpy(pixels + (top + y) * row_size + left * sizeof(Pixel),
                       page->pixels + y * page->width_px, page->width_px * sizeof(Pixel));
            memory_free(page);
        }
    }
}

void stored_level_write(const Level *level, const Game *game, Buffer *out) {
    const ClassNames names = name_classes(game);
    Portal *portals = portals_without_addresses(level);
    LevelTables tables = tables_of(level, &names);
    ColumnSet columns = {0};
    for (Table *table = tables.items; table < tables.items + LEVEL_TABLES; table++)
        column_table_fill(columns_add(&columns, table->name, table->fields), table->fields,
                          table->fields == PORTAL_FIELDS ? (uint8_t *)portals : table->rows,
                          table->row_size, table->capacity);
    columns_put_layout(&columns, out);
    for (const ColumnTable *table = columns.tables; table < columns.tables + columns.count;
         table++) {
        buffer_put_number(out, table->row_count);
        for (uint32_t i = 0; i < table->column_count; i++)
            buffer_put(out, table->columns[i].words,
                       table->row_count * column_width(&table->columns[i]) * sizeof(uint32_t));
    }
    for (uint16_t i = 0; i < level->art.texture_count; i++)
        put_pixels(&level->art.textures[i], out);
    columns_free(&columns);
    memory_free(portals);
}

// Reading

static void take_rows(Cursor *cursor, ColumnTable *table) {
    const size_t row_size = MAX(column_table_width(table), 1) * sizeof(uint32_t);
    column_table_resize(table, cursor_number(cursor, (uint32_t)(cursor->left / row_size)));
    for (uint32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const Cursor words =
            cursor_take(cursor, table->row_count * column_width(column) * sizeof(uint32_t));
        memcpy(column->words, words.at, words.left);
    }
}

// The long lists must be in the file, so that a small level cannot ask for much memory.
static bool read_tables(const ColumnSet *columns, Level *level, ClassNames *names) {
    columns_read(columns, "level", &TABLE("level", LEVEL_FIELDS, level, 1), 1, NULL, NULL);
    LevelArt *art = &level->art;
    if (columns_row_count(columns, "solid") != level_cell_count(level) ||
        columns_row_count(columns, "squares") != art->square_count)
        return false;
    level->solid = NEW(uint8_t, level_cell_count(level));
    level->objects = NEW(LevelObject, level->object_count);
    level->portals = NEW(Portal, level->portal_count);
    art->textures = NEW(Texture, art->texture_count);
    art->tiles = NEW(Tile, art->tile_count);
    art->frames = NEW(TileFrame, art->frame_count);
    art->props = NEW(Prop, art->prop_count);
    art->squares = NEW(uint32_t, art->square_count);
    art->layers = NEW(Layer, art->layer_count);
    const LevelTables tables = tables_of(level, names);
    for (const Table *table = tables.items + 1; table < tables.items + LEVEL_TABLES; table++)
        columns_read(columns, table->name, table, table->capacity, NULL, NULL);
    return true;
}

static bool take_textures(Cursor *cursor, LevelArt *art) {
    const size_t pixel_count = count_pixels(art);
    if (pixel_count > ART_PIXELS_MAX || pixel_count * sizeof(Pixel) != cursor->left) return false;
    for (Texture *texture = art->textures; texture < art->textures + art->texture_count;
         texture++) {
        const size_t size = (size_t)texture->width_px * texture->height_px * sizeof(Pixel);
        Bytes aligned = bytes_copy(cursor_take(cursor, size).at, size);
        *texture = texture_pack((const Pixel *)aligned.data, texture->width_px, texture->height_px);
        bytes_free(&aligned);
    }
    return true;
}

// An object of a class that the game has lost becomes a trigger, which the rules and the view
// ignore. It cannot be dropped, since objects are known by their index.
static void adopt_object(LevelObject *object, const ClassNames *names, const Game *game) {
    const LevelObject stored = *object;
    object->class_index = OBJECT_TRIGGER;
    for (size_t i = 0; i < OBJECT_CLASS_COUNT; i++) {
        const ObjectClass *class = object_class_at(game->object_classes, (uint8_t)i);
        if (class && strcmp(class->name, names->classes[stored.class_index].name) == 0)
            object->class_index = (uint8_t)i;
    }
    const ObjectClass *class = object_class_at(game->object_classes, object->class_index);
    for (size_t i = 0; i < OBJECT_PROPERTIES_MAX && class->properties[i].name; i++) {
        const ObjectProperty *property = &class->properties[i];
        int32_t value = property->fallback;
        for (size_t j = 0; j < OBJECT_PROPERTIES_MAX; j++)
            if (strcmp(property->name, names->properties[stored.class_index][j].name) == 0)
                value = stored.properties[j];
        object->properties[i] =
            property->type == PROPERTY_INTEGER ? CLAMP(value, property->min, property->max) : value;
    }
}

static Level *cook_again(Level *draft, const Game *game, Error *error) {
    PackageSet packages;
    if (!level_pack(draft, &packages, error)) return NULL;
    Level *level = level_load(&packages, error);
    package_set_free(&packages);
    if (!level || game_check_level(game, level, error)) return level;
    level_destroy(level);
    return NULL;
}

Level *stored_level_read(Bytes stored, const Game *game, Error *error) {
    Cursor cursor = {stored.data, stored.size, false};
    ColumnSet columns = columns_take_layout(&cursor);
    for (uint32_t i = 0; i < columns.count && !cursor.failed; i++)
        take_rows(&cursor, &columns.tables[i]);
    Level *draft = NEW(Level, 1), *level = NULL;
    ClassNames names = {0};
    const bool whole = !cursor.failed && read_tables(&columns, draft, &names) &&
                       take_textures(&cursor, &draft->art);
    columns_free(&columns);
    for (uint16_t i = 0; whole && i < draft->object_count; i++)
        adopt_object(&draft->objects[i], &names, game);
    if (whole)
        level = cook_again(draft, game, error);
    else
        error_format(error, "its tables are malformed");
    level_destroy(draft);
    return level;
}
