#include "games/arena/tests/rig.h"

#include "games/arena/tests/levels.h"

static bool cook(const Game *game, const char *name, CookedMap *map, Error *error) {
    static const struct {
        const char *name;
        ArenaDesc desc;
    } MAPS[] = {{"first", {24, 8, 3, 1, 4, 1}},
                {"second", {32, 8, 2, 2, 3, 2}},
                {"third", {20, 4, 1, 0, 0, 3}}};
    for (size_t i = 0; i < COUNT_OF(MAPS); i++) {
        if (strcmp(name, MAPS[i].name) != 0) continue;
        Level *level = arena_generate(&MAPS[i].desc);
        if (strcmp(name, "second") == 0) arena_chain_balls(level);
        const bool packed = rig_map_pack(game, level, name, map, error);
        arena_destroy(level);
        return packed;
    }
    return rig_map_cook(game, name, map, error);
}

Rig *arena_rig_create(uint64_t seed, const char *server_settings, const char *data_folder) {
    return rig_create_from(&(RigDesc){&arena_game, cook, seed, server_settings, data_folder});
}
