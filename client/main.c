// tickwarp: finds the server, opens the window and runs the client on the real clock.
#include <sodium.h>

#include "client/client.h"
#include "client/lab/lab.h"
#include "client/load_generator.h"
#include "client/net/identities.h"
#include "client/system/net_thread.h"
#include "client/system/render_map.h"
#include "client/system/system_locator.h"
#include "client/view/view.h"
#include "protocol/secret.h"
#include "protocol/shell_call.h"
#include "shared/level/url_settings.h"
#include "shared/sim/game.h"
#include "shared/system/app.h"

// The lab uses the client's window, and the client waits until the lab closes.
static bool visit_lab(App *app, Platform *platform) {
    Error error;
    if (lab_run(app, view_window(platform), &error)) return true;
    app_fail(app, EXIT_FAILED, &error);
    return false;
}

static bool play(App *app, ClientDesc desc) {
    Error error;
    const char *replay = desc.settings->client.replay.text;
    if (*replay != '\0' && !(desc.replay = recording_open(replay, &error)))
        return app_fail(app, EXIT_FAILED, &error) == EXIT_DONE;
    const char *record = desc.settings->run.record.text;
    if (*record != '\0' && !recorder_slot_start(&desc.recorder, record, NULL, desc.log, &error))
        return app_fail(app, EXIT_FAILED, &error) == EXIT_DONE;
    const IdentityUser user = identity_user(desc.settings->client.name, desc.url);
    Identities identities = identities_take(&desc.data_folder, &user, desc.player_count, &app->log);
    const RandomSecret random_secret = secret_generate();
    const char *chosen_secret = desc.settings->run.admin_secret;
    desc.identities = identities.items;
    desc.local_secret = *chosen_secret != '\0' ? chosen_secret : random_secret.text;
    desc.locator = system_locator_create(desc.settings, desc.local_secret);
    Client *client = client_create(&desc);
    net_thread_set_stats(desc.transport, client_stats(client));
    bool lab_succeeded = true;
    while (client_running(client) && app_keep_running(app)) {
        if (desc.settings->client.lab) {
            if (!(lab_succeeded = visit_lab(app, desc.platform))) break;
            continue; // The program may have been told to end meanwhile.
        }
        Wake wake =
            desc.settings->client.count > 0 ? load_generator_tick(client) : client_tick(client);
        identities_note_name(&identities, desc.settings->client.name);
        if (client_is_banned(client)) identities_note_ban(&identities);
        wake.at_us = MIN(wake.at_us, app_end_us(app));
        transport_sleep(desc.transport, &app->clock, wake);
    }
    const bool all_joined = load_generator_check_joined(client, &error);
    if (!all_joined) app_fail(app, EXIT_FAILED, &error);
    for (Wake wake; client_wind_down(client, &wake);)
        transport_sleep(desc.transport, &app->clock, wake);
    net_thread_set_stats(desc.transport, NULL);
    const bool succeeded = client_destroy(client);
    system_locator_destroy(desc.locator);
    identities_release(&identities);
    return succeeded && lab_succeeded && all_joined;
}

static ExitStatus join(App *app, const Url *url) {
    Settings *settings = &app->settings;
    ClientDesc desc = {.settings = settings,
                       .log = &app->log,
                       .clock = &app->clock,
                       .console = &app->console,
                       .url = url,
                       .player_count = 1,
                       .cache_folder = path_of_user_folder(FOLDER_CACHE),
                       .state_folder = path_of_user_folder(FOLDER_STATE),
                       .data_folder = path_of_user_folder(FOLDER_DATA)};
    if (settings->client.count > 0) load_generator_describe(&desc);
    randombytes_buf(&desc.seed, sizeof desc.seed);
    Error error;
    if (!(desc.platform = view_create(settings, &error))) return app_fail(app, EXIT_FAILED, &error);
    ExitStatus status;
    desc.transport = net_thread_dial(&app->clock, client_link_count(&desc),
                                     &settings->client.net_sim, desc.seed, &error);
    if (desc.transport) {
        status = play(app, desc) ? EXIT_DONE : EXIT_FAILED;
        desc.transport->destroy(desc.transport);
    } else {
        status = app_fail(app, EXIT_FAILED, &error);
    }
    view_destroy(desc.platform);
    return status;
}

static bool read_url(Settings *settings, Url *url, Error *error) {
    // Any web page can make a link, so a link must not open a file or a port, or be sent a
    // password.
    if (settings->client.link && settings->url[0] != '\0')
        return url_parse_foreign(settings->url, url, error);
    const char *password = settings->run.password;
    return url_parse(settings->url, url, error) &&
           url_check_argument(url, url_use_by_client(url), settings, error) &&
           url_apply_options(url, settings, error) &&
           (*password == '\0' || url_option(url, "password") ||
            url_set_option(url, "password", password, error));
}

// A server chooses its own game, so when joining, --game refuses a server that plays another.
static bool require_game(const Settings *settings, Url *url, Error *error) {
    return url->host[0] == '\0' || !SETTING_WAS_GIVEN(settings, run.game) ||
           url_set_option(url, "game", settings->run.game->name, error);
}

static ExitStatus run(App *app) {
    Settings *settings = &app->settings;
    if (settings->client.count > 0) settings->client.headless = settings->client.bot = true;
    Error error;
    Url url;
    if (!read_url(settings, &url, &error) || !require_game(settings, &url, &error))
        return app_fail(app, EXIT_USAGE, &error);
    if (!load_generator_check_file_limit(settings->client.count, &error))
        return app_fail(app, EXIT_FAILED, &error);
    const bool wants_menu = settings->url[0] == '\0' &&
                            (!settings->client.headless || settings->client.replay.text[0] != '\0');
    app->log.tail = NEW(LogTail, 1);
    const ExitStatus status = join(app, wants_menu ? NULL : &url);
    memory_free(app->log.tail);
    app->log.tail = NULL;
    return status;
}

static ExitStatus start(App *app) {
    if (settings_call_a_server(&app->settings)) return shell_call(app);
    const char *map = app->settings.client.render_map.text, *png_path = app->settings.url;
    if (!*map) return run(app);
    Error error = {"--render-map takes a map, and then the PNG file to write"};
    if (!*png_path) return app_fail(app, EXIT_USAGE, &error);
    return render_map(app->settings.run.game, map, png_path, &error)
               ? EXIT_DONE
               : app_fail(app, EXIT_FAILED, &error);
}

int main(int argc, char **argv) { return (int)app_main(PROGRAM_CLIENT, argc, argv, start); }
