#include "tests/support/levels.h"

#include <stdio.h>
#include <string.h>

#include "shared/base/memory.h"
#include "shared/base/random.h"

Level *level_from_text(const char *text) {
    const size_t width = strcspn(text, "\n"), height = strlen(text) / (width + 1);
    Level *level = NEW(Level, 1);
    snprintf(level->name, sizeof level->name, "room-%zux%zu", width, height);
    level->width_cells = (uint16_t)width;
    level->height_cells = (uint16_t)height;
    level->solid = NEW(uint8_t, width * height);
    level->objects = NEW(LevelObject, LEVEL_MARKERS_MAX);
    Random mix = {width};
    for (size_t cell = 0; cell < width * height; cell++) {
        const char symbol = text[cell + cell / width];
        mix.state = mix.state * 31 + (uint8_t)symbol;
        level->solid[cell] = symbol == '#';
        if (symbol == 'S')
            level->objects[level->object_count++] =
                (LevelObject){.class_index = OBJECT_SPAWN,
                              .area = {(uint16_t)(cell % width), (uint16_t)(cell / width), 1, 1}};
    }
    // In place of a package's hash, so that a snapshot can tell these levels apart.
    for (size_t i = 0; i < sizeof level->hash.bytes; i++)
        level->hash.bytes[i] = (uint8_t)random_next(&mix);
    return level;
}

Level *level_of_square(uint16_t side_cells, uint16_t spawn_count) {
    const int32_t last = side_cells - 1, stride = side_cells + 1;
    char *text = NEW(char, (size_t)(stride * side_cells + 1));
    for (int32_t y = 0; y <= last; y++) {
        for (int32_t x = 0; x <= last; x++)
            text[y * stride + x] = x % last == 0 || y % last == 0 ? '#' : '.';
        text[y * stride + side_cells] = '\n';
    }
    Random random = {side_cells};
    for (uint16_t i = 0; i < spawn_count; i++) {
        const int32_t y = random_between(&random, 1, last - 1);
        text[y * stride + random_between(&random, 1, last - 1)] = 'S';
    }
    Level *level = level_from_text(text);
    memory_free(text);
    return level;
}

void level_free(Level *level) {
    memory_free(level->solid);
    memory_free(level->objects);
    memory_free(level);
}
