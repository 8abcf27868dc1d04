#include "tests/fuzz/game.h"

#include "shared/base/text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/worlds.h"
#include "tests/support/game_maps.h"

#define SERVER "url=hub server.max_players=3 server.max_spectators=1 server.bots=1 "

// The prefix spares each run the slow derivation of two keys.
#define PASSWORD RANDOM_SECRET_PREFIX "open"
#define ADMIN_SECRET RANDOM_SECRET_PREFIX "sesame"

static bool refuse_screenshot(Platform *platform, const Scene *scene, const char *path,
                              Error *error) {
    (void)platform, (void)scene;
    return FAIL(error, "there is no picture for %s", path);
}

bool game_cook_map(const Game *game, const char *name, CookedMap *map, Error *error) {
    static Level *sample; // A process fuzzes one game, so the sample is cooked once.
    if (!rig_map_cook(game, name, map, error)) return false;
    if (game_check_level(game, map->level, &(Error){0})) return true;
    cooked_map_free(map);
    if (!sample) sample = game_map_cook_without_art(game, game_sample_map().text);
    return rig_map_pack(game, sample, name, map, error);
}

Rig *game_start(bool with_far_server, const char *folder) {
    Rig *rig = rig_create_from(
        &(RigDesc){fuzzed_game, game_cook_map, 1, SERVER "server.countdown=50ms", folder});
    rig->far_host.identity = rig->host.identity;
    if (with_far_server) rig_start_far_server(rig, SERVER);
    rig_set_secrets(rig, PASSWORD, ADMIN_SECRET);
    RigClient *client =
        rig_add_client(rig, "client.name=ann client.bot=on url=tickwarp://near?password=" PASSWORD);
    client->core->desc.cache_folder = client->core->desc.state_folder = path_format("%s", folder);
    text_copy(client->node.settings.run.admin_secret, SECRET_SIZE, ADMIN_SECRET);
    client->platform.screenshot = refuse_screenshot;
    return rig;
}

void game_finish(Rig *rig) {
    world_destroy(world_reloaded(rig->server->world));
    rig_destroy(rig);
}
