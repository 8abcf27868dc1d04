// tickwarp-server: cooks the map, opens the port and runs the server on the real clock.
#include <sodium.h>

#include "protocol/enet_transport.h"
#include "server/cook/cook.h"
#include "server/cook/summary.h"
#include "server/server.h"
#include "shared/base/app.h"
#include "shared/level/url_settings.h"

static Identity load_identity(const Log *log) {
    const Path folder = path_of_user_folder(FOLDER_DATA);
    Identity identity;
    Error error = {"there is no home folder"};
    if (folder.text[0] &&
        identity_load(path_format("%s/server.key", folder.text).text, &identity, &error))
        return identity;
    log_warning(log, "The server's key lasts for this run only: %s", error.text);
    return identity_generate();
}

static void say_how_to_join(const App *app, const Level *level, Address address) {
    const AddressText bound = address_host_text(address);
    const bool everywhere = address.ipv4 == 0;
    log_line(&app->log, "Hosting %s for up to %d players on %s, UDP port %u.", level->name,
             app->settings.server.max_players, bound.text, address.port);
    log_line(&app->log, "To join%s: tickwarp %s:%u", everywhere ? " from this machine" : "",
             everywhere ? "localhost" : bound.text, address.port);
    if (everywhere)
        log_line(&app->log, "Others use this machine's address. Open UDP port %u to let them in.",
                 address.port);
    log_event(&app->log, "listening", "{sssi}", "address", bound.text, "port", address.port);
}

static bool host(App *app, const PackageSet *packages, const Level *level, Error *error) {
    Settings *settings = &app->settings;
    Address address;
    if (!address_resolve(settings->server.bind, (uint16_t)settings->server.port, &address, error))
        return FAIL(error, "--bind: %s", error->text);
    Transport *transport =
        enet_transport_listen(&app->clock, &address, server_link_count(settings), error);
    if (!transport) return false;

    ServerDesc desc = {settings,  &app->log, &app->clock, &app->console,
                       transport, packages,  level,       load_identity(&app->log),
                       0};
    randombytes_buf(&desc.seed, sizeof desc.seed);
    say_how_to_join(app, level, address);
    Server *server = server_create(&desc);
    while (app_keep_running(app)) {
        Wake wake = server_tick(server);
        wake.at_us = MIN(wake.at_us, app_end_us(app));
        transport_sleep(transport, &app->clock, wake);
    }
    server_destroy(server);
    transport->destroy(transport);
    return true;
}

static ExitStatus run(App *app) {
    Error error;
    Url url;
    if (!url_from_settings(&app->settings, PROGRAM_SERVER, &url, &error))
        return app_fail(app, EXIT_USAGE, &error);

    PackageSet packages;
    const CookDesc cooking = {&app->log, &app->settings.server.content};
    if (!cook_map(&cooking, url.map.text[0] ? url.map.text : DEFAULT_MAP, &packages, &error))
        return app_fail(app, EXIT_FAILED, &error);
    Level *level = level_load(&packages, &error);
    const bool hosted = level && host(app, &packages, level, &error);
    level_destroy(level);
    package_set_free(&packages);
    return hosted ? EXIT_DONE : app_fail(app, EXIT_FAILED, &error);
}

static ExitStatus start(App *app) {
    const char *check = app->settings.server.check.text, *cook = app->settings.server.cook.text;
    if (!*check && !*cook) return run(app);
    const CookDesc desc = {&app->log, &app->settings.server.content};
    Error error;
    const bool done = *cook ? cook_to_stream(&desc, cook, stdout, &error)
                            : cook_and_summarise(&desc, check, &error);
    return done ? EXIT_DONE : app_fail(app, EXIT_FAILED, &error);
}

int main(int argc, char **argv) { return (int)app_main(PROGRAM_SERVER, argc, argv, start); }
