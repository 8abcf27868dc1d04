// tickwarp-server: chooses from the options what to do, which is usually to host a match.
#include "protocol/shell_call.h"
#include "server/cook/summary.h"
#include "server/host.h"
#include "server/sync_test/sync_test.h"
#include "shared/base/text.h"
#include "shared/level/url_settings.h"
#include "shared/record/verify.h"
#include "shared/settings/run_mode.h"
#include "shared/sim/game.h"

static bool read_url(Settings *settings, Url *url, Error *error) {
    if (!url_parse(settings->url, url, error) ||
        !url_check_argument(url, URL_USE_SERVER, settings, error))
        return false;
    settings_set_game(settings, url_game(url, settings));
    if (!url_check_match(url, settings, error)) return false;
    const char *password = url_option(url, "password");
    if (password) text_copy(settings->run.password, sizeof settings->run.password, password);
    return url->host[0] == '\0' ||
           FAIL(error, "'%s' is a host: give a map's name or a .tmx file", url->host);
}

static ExitStatus verify(const App *app) {
    Error error;
    uint32_t tick_count;
    if (!recording_verify(app->settings.server.verify.text, &tick_count, &error))
        return app_fail(app, EXIT_FAILED, &error);
    log_line(&app->log, "All %u ticks match.", tick_count);
    return EXIT_DONE;
}

static ExitStatus test_sync(App *app) {
    Settings *settings = &app->settings;
    Error error;
    Url url;
    if (!read_url(settings, &url, &error) || !url_apply_options(&url, settings, &error) ||
        !host_check_settings(settings, &error))
        return app_fail(app, EXIT_USAGE, &error);
    const Game *game = settings->run.game;
    const Path name = url.map.text[0] != '\0' ? url.map : url_default_map(game);
    CookedMap map;
    if (!cook_and_load(&(CookDesc){game, &app->log, &settings->server.content}, name.text, &map,
                       &error))
        return app_fail(app, EXIT_FAILED, &error);
    const SyncTestDesc desc = sync_test_describe(settings, map.level);
    const bool passed = sync_test_run(&desc, &error);
    if (passed)
        log_line(&app->log, "In sync: %u ticks of %s on %s, with %u players.", desc.tick_count,
                 game->name, map.level->name, desc.world.players_max);
    cooked_map_free(&map);
    return passed ? EXIT_DONE : app_fail(app, EXIT_FAILED, &error);
}

static ExitStatus host(App *app) {
    Error error;
    Url url;
    Fleet *fleet;
    if (!read_url(&app->settings, &url, &error) || !host_check_settings(&app->settings, &error) ||
        !fleet_create(&app->settings, &app->log, &fleet, &error))
        return app_fail(app, EXIT_USAGE, &error);
    const bool hosted = host_run(app, fleet, &url, &error);
    fleet_destroy(fleet);
    return hosted ? EXIT_DONE : app_fail(app, EXIT_FAILED, &error);
}

static ExitStatus cook(const App *app, RunMode mode) {
    const Settings *settings = &app->settings;
    const CookDesc desc = {settings->run.game, &app->log, &settings->server.content};
    Error error;
    const bool done = mode == RUN_COOK
                          ? cook_to_stream(&desc, settings->server.cook.text, stdout, &error)
                          : cook_and_summarise(&desc, settings->server.check.text, &error);
    return done ? EXIT_DONE : app_fail(app, EXIT_FAILED, &error);
}

static ExitStatus start(App *app) {
    const RunMode mode = run_mode_of(&app->settings, PROGRAM_SERVER);
    switch (mode) {
    case RUN_QUERY:
    case RUN_ADMIN:
        return shell_call(app);
    case RUN_VERIFY:
        return verify(app);
    case RUN_SYNC_TEST:
        return test_sync(app);
    case RUN_COOK:
    case RUN_CHECK:
        return cook(app, mode);
    default:
        return host(app);
    }
}

int main(int argc, char **argv) { return (int)app_main(PROGRAM_SERVER, argc, argv, start); }
