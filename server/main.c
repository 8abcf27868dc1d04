// tickwarp-server: opens the port, cooks the map and runs the server on the real clock.
#include <sodium.h>

#include "protocol/enet_transport.h"
#include "protocol/shell_call.h"
#include "server/cook/cook_thread.h"
#include "server/cook/map_files.h"
#include "server/cook/summary.h"
#include "server/fleet/fleet.h"
#include "server/net/lan_responder.h"
#include "server/server.h"
#include "server/sync_test/sync_test.h"
#include "server/web/web_port.h"
#include "shared/base/text.h"
#include "shared/level/url_settings.h"
#include "shared/record/verify.h"
#include "shared/settings/run_mode.h"
#include "shared/sim/game.h"
#include "shared/system/app.h"

// A private game has its own saves and bans. Empty if there is no home folder.
static Path data_folder_of(bool is_private) {
    const Path data = path_of_user_folder(FOLDER_DATA);
    return is_private && data.text[0] ? path_format("%s/local-game", data.text) : data;
}

// An unreadable key file is an error, because clients that know the old key would refuse a new one.
static bool load_identity(const Log *log, bool is_private, Identity *identity, Error *error) {
    *identity = identity_generate();
    // With the usual key, a score from a game against bots would carry to the user's real server.
    if (is_private) return true;
    const Path folder = path_of_user_folder(FOLDER_DATA);
    const Path file = path_format("%s/server.key", folder.text);
    error_format(error, "there is no home folder");
    if (folder.text[0] && identity_load(file.text, identity, error)) return true;
    if (folder.text[0] && !file_is_missing(file.text)) return false;
    log_warning(log, "The server's key lasts for this run only: %s", error->text);
    return true;
}

static void say_how_to_join(const App *app, const ServerDesc *desc, const char *map,
                            Address address) {
    const AddressText bound = address_host_text(address);
    const bool everywhere = ip_is_any(address.ip);
    const KeyText key = public_key_text(&desc->identity.public_key);
    log_line(&app->log, "Hosting %s for up to %d players on %s, UDP port %u. Its key is %s", map,
             app->settings.server.max_players,
             ip_equal(address.ip, IPV6_ANY) ? "all IPv4 and IPv6 addresses" : bound.text,
             address.port, key.text);
    if (everywhere)
        log_line(&app->log, "To join from this machine: tickwarp localhost:%u", address.port);
    else // A shell would take an IPv6 address's brackets for a pattern.
        log_line(&app->log,
                 ip_is_v4(address.ip) ? "To join: tickwarp %s" : "To join: tickwarp '%s'",
                 address_text(address).text);
    if (everywhere)
        log_line(&app->log, "Others use this machine's address. Open UDP port %u to let them in.",
                 address.port);
    log_event(&app->log, "listening", "{sssiss}", "address", bound.text, "port", address.port,
              "key", key.text);
}

static uint64_t random_seed(void) {
    uint64_t seed;
    randombytes_buf(&seed, sizeof seed);
    return seed;
}

static bool serve(App *app, Fleet *fleet, const ServerDesc *desc, Transport *enet,
                  const WebPort *web, Address address, CookedMap *map, Error *error) {
    Server *server = server_create(desc, map, error);
    if (!server) return false;
    LanResponder *lan = lan_responder_create(address, &app->settings, &app->clock, &app->log);
    lan_responder_update(lan, server_world(server), NEVER_US);
    web_port_announce(web, desc->settings, address, &app->log);
    say_how_to_join(app, desc, server_world(server)->level->name, address);
    while (app_keep_running(app)) {
        if (server_must_restart(server)) server = server_restart(server, random_seed(), error);
        if (!server) break;
        Wake wake = server_tick(server);
        lan_responder_update(lan, server_world(server), wake.at_us);
        const int64_t fleet_us =
            fleet_note_pass(fleet, server_world(server), clock_now_us(&app->clock));
        wake.at_us = MIN(wake.at_us, MIN(fleet_us, app_end_us(app)));
        if (wake.on_packet)
            app_sleep(app, web->descriptor, MIN(wake.at_us, enet_transport_due_us(enet)));
        else
            app->clock.sleep_until(&app->clock, wake.at_us);
    }
    lan_responder_destroy(lan);
    if (!server) return false;
    const bool signalled = !app->console.quit && clock_now_us(&app->clock) < app_end_us(app);
    if (signalled) server_announce_restart(server);
    server_destroy(server);
    return true;
}

static bool cook_first_map(const CookDesc *cooking, const ServerDesc *desc, CookedMap *map,
                           Error *error) {
    if (cook_and_load(cooking, desc->url->map.text, map, error)) return true;
    return desc->resumed &&
           FAIL(error,
                "cannot resume %s: give its map's new path, or start a new match with --fresh: %s",
                desc->resumed->name.text, error->text);
}

static bool check_settings(const Settings *settings, Error *error) {
    if (settings->server.fresh && settings->server.resume)
        return FAIL(error,
                    "--fresh and --resume (server.fresh and server.resume) cannot both be on");
    if (settings->server.bots > 0 && !game_check_has_bots(settings->run.game, error))
        return FAIL(error, "server.bots: %s", error->text);
    const bool has_mode =
        SETTING_WAS_GIVEN(settings, server.mode) || settings->server.mode != MODE_FREE_FOR_ALL;
    return !has_mode || game_check_mode(settings->run.game, settings->server.mode, error) ||
           FAIL(error, "server.mode: %s", error->text);
}

// A resumed save may change the game, so the settings are checked against the game afterwards.
static bool choose_match(const ResumeDesc *desc, Url *url, Resumption *resumed, Error *error) {
    const Settings *settings = desc->settings;
    if (!resumption_choose(desc, url, resumed, error) || !check_settings(settings, error))
        return false;
    if (url->map.text[0] == '\0') url->map = url_default_map(settings->run.game);
    return map_list_check(settings, settings->server.rotation, error) ||
           FAIL(error, "server.rotation: %s", error->text);
}

// The port is opened before a save is chosen: once it is free, the previous run has stopped saving.
static bool host(App *app, Fleet *fleet, Url *url, Error *error) {
    Settings *settings = &app->settings;
    AddressList found;
    if (!address_resolve(settings->server.bind, (uint16_t)settings->server.port, &found, error))
        return FAIL(error, "--bind: %s", error->text);
    // Of a name with both kinds of address, IPv4 is taken, since more players can reach it.
    Address address =
        found.items[found.count > 1 && ip_is_v4(found.items[1].ip) && !ip_is_v4(found.items[0].ip)];
    Transport *transport =
        enet_transport_listen(&app->clock, &address, server_link_count(settings), error);
    if (!transport) return false;

    const bool is_private = settings->server.local && address_is_loopback(address);
    const Path data = data_folder_of(is_private);
    const char *data_folder = data.text[0] ? data.text : NULL;
    // Saves do not tell 0.0.0.0 from ::, so that a match resumes under either.
    const Address saved = {.ip = ip_is_any(address.ip) ? IPV6_ANY : address.ip,
                           .port = address.port};
    Resumption resumed = {0};
    WebPort web;
    bool served =
        web_port_open(&web, settings, &app->clock, transport, address, server_link_count(settings),
                      error) &&
        choose_match(&(ResumeDesc){settings, &app->log, data_folder, saved}, url, &resumed, error);
    const CookDesc cooking = {settings->run.game, &app->log, &settings->server.content};
    ServerDesc desc = {.game = settings->run.game,
                       .settings = settings,
                       .log = &app->log,
                       .clock = &app->clock,
                       .console = &app->console,
                       .transport = web.transport,
                       .cook = cook_thread_create(&cooking),
                       .url = url,
                       .data_folder = data_folder,
                       .resumed = resumed.save ? &resumed : NULL,
                       .ip = saved.ip,
                       .port = address.port,
                       .seed = random_seed(),
                       .unix_offset_us = clock_unix_us() - clock_now_us(&app->clock)};
    CookedMap map = {0};
    served = served && cook_first_map(&cooking, &desc, &map, error) &&
             load_identity(&app->log, is_private, &desc.identity, error) &&
             serve(app, fleet, &desc, transport, &web, address, &map, error);
    cooked_map_free(&map);
    save_destroy(resumed.save);
    cook_thread_destroy(desc.cook);
    web_port_close(&web);
    transport->destroy(transport);
    return served;
}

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
        !check_settings(settings, &error))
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

static ExitStatus run(App *app) {
    Error error;
    Url url;
    Fleet *fleet;
    if (!read_url(&app->settings, &url, &error) || !check_settings(&app->settings, &error) ||
        !fleet_create(&app->settings, &app->log, &fleet, &error))
        return app_fail(app, EXIT_USAGE, &error);
    const bool hosted = host(app, fleet, &url, &error);
    fleet_destroy(fleet);
    return hosted ? EXIT_DONE : app_fail(app, EXIT_FAILED, &error);
}

static ExitStatus start(App *app) {
    if (settings_call_a_server(&app->settings)) return shell_call(app);
    const RunMode mode = run_mode_of(&app->settings, PROGRAM_SERVER);
    if (mode == RUN_VERIFY) return verify(app);
    if (mode == RUN_SYNC_TEST) return test_sync(app);
    const char *check = app->settings.server.check.text, *cook = app->settings.server.cook.text;
    if (!*check && !*cook) return run(app);
    const CookDesc desc = {app->settings.run.game, &app->log, &app->settings.server.content};
    Error error;
    const bool done = *cook ? cook_to_stream(&desc, cook, stdout, &error)
                            : cook_and_summarise(&desc, check, &error);
    return done ? EXIT_DONE : app_fail(app, EXIT_FAILED, &error);
}

int main(int argc, char **argv) { return (int)app_main(PROGRAM_SERVER, argc, argv, start); }
