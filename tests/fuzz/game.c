#include "tests/fuzz/game.h"

#include "shared/base/text.h"
#include "tests/fuzz/worlds.h"

#define SERVER "url=hub server.max_players=3 server.max_spectators=1 server.bots=1 "

static void share_secret(Node *node) {
    text_copy(node->settings.run.admin_secret, SECRET_SIZE, "sesame");
}

static bool refuse_screenshot(Platform *platform, const Scene *scene, const char *path,
                              Error *error) {
    (void)platform, (void)scene;
    return FAIL(error, "there is no picture for %s", path);
}

Rig *game_start(bool with_far_server, const char *folder) {
    Rig *rig = rig_create_storing(1, SERVER "server.countdown=50ms", folder);
    rig->far_host.identity = rig->host.identity;
    if (with_far_server) rig_start_far_server(rig, SERVER);
    share_secret(&rig->host);
    text_copy(rig->host.settings.run.password, SECRET_SIZE, "open");
    RigClient *client =
        rig_add_client(rig, "client.name=ann client.bot=on url=tickwarp://near?password=open");
    client->core->desc.cache_folder = client->core->desc.state_folder = path_format("%s", folder);
    share_secret(&client->node);
    client->platform.screenshot = refuse_screenshot;
    return rig;
}

void game_finish(Rig *rig) {
    world_destroy(world_reloaded(rig->server->world));
    rig_destroy(rig);
}
