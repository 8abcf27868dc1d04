#include "server/host.h"

#include <sodium.h>

#include "protocol/enet_transport.h"
#include "server/cook/cook_thread.h"
#include "server/cook/map_files.h"
#include "server/net/lan_responder.h"
#include "server/server.h"
#include "server/travel/rotation.h"
#include "server/web/web_port.h"
#include "shared/level/url_settings.h"
#include "shared/sim/game.h"

typedef struct {
    App *app;
    Fleet *fleet;
    Address address; // Of the UDP port.
    Transport *enet;
    WebPort web;
    bool is_private; // A client's local game, which only this machine can join.
} Host;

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

static uint64_t random_seed(void) {
    uint64_t seed;
    randombytes_buf(&seed, sizeof seed);
    return seed;
}

static void say_how_to_join(const Host *host, const PublicKey *public_key, const char *map) {
    const App *app = host->app;
    const Address address = host->address;
    web_port_announce(&host->web, &app->settings, address, &app->log);
    const AddressText bound = address_host_text(address);
    const bool everywhere = ip_is_any(address.ip);
    const KeyText key = public_key_text(public_key);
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

static void sleep_until_due(Host *host, const World *world, Wake wake) {
    App *app = host->app;
    const int64_t report_us = fleet_note_pass(host->fleet, world, clock_now_us(&app->clock));
    const int64_t due_us = MIN(wake.at_us, MIN(report_us, app_end_us(app)));
    if (wake.on_packet)
        app_sleep(app, host->web.descriptor, MIN(due_us, enet_transport_due_us(host->enet)));
    else
        app->clock.sleep_until(&app->clock, due_us);
}

// The server's main loop.
static bool serve(Host *host, const ServerDesc *desc, CookedMap *map, Error *error) {
    App *app = host->app;
    Server *server = server_create(desc, map, error);
    if (!server) return false;
    LanResponder *lan = lan_responder_create(host->address, &app->settings, &app->clock, &app->log);
    lan_responder_update(lan, server_world(server), NEVER_US);
    say_how_to_join(host, &desc->identity.public_key, server_world(server)->level->name);
    app->log.dated = app->settings.server.log_times;
    while (app_keep_running(app)) {
        if (server_must_restart(server)) server = server_restart(server, random_seed(), error);
        if (!server) break;
        const Wake wake = server_tick(server);
        lan_responder_update(lan, server_world(server), wake.at_us);
        sleep_until_due(host, server_world(server), wake);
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

bool host_check_settings(const Settings *settings, Error *error) {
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
    if (!resumption_choose(desc, url, resumed, error) || !host_check_settings(settings, error))
        return false;
    return map_list_check(settings, settings->server.rotation, error) ||
           FAIL(error, "server.rotation: %s", error->text);
}

// Call it with the port open. Until then the previous run may still be writing its last save.
static bool run_match(Host *host, Url *url, Error *error) {
    App *app = host->app;
    Settings *settings = &app->settings;
    const Path data = data_folder_of(host->is_private);
    const char *data_folder = data.text[0] ? data.text : NULL;
    // Saves do not tell 0.0.0.0 from ::, so that a match resumes under either.
    const Address saved = {.ip = ip_is_any(host->address.ip) ? IPV6_ANY : host->address.ip,
                           .port = host->address.port};
    Resumption resumed = {0};
    const bool chosen =
        choose_match(&(ResumeDesc){settings, &app->log, data_folder, saved}, url, &resumed, error);
    const Path first_entry = rotation_first_map(settings);
    const bool starts_rotation = url->map.text[0] == '\0' && first_entry.text[0] != '\0';
    if (url->map.text[0] == '\0')
        url->map = starts_rotation ? first_entry : url_default_map(settings->run.game);
    const CookDesc cooking = {settings->run.game, &app->log, &settings->server.content};
    ServerDesc desc = {.game = settings->run.game,
                       .settings = settings,
                       .log = &app->log,
                       .clock = &app->clock,
                       .console = &app->console,
                       .transport = host->web.transport,
                       .cook = cook_thread_create(&cooking),
                       .url = url,
                       .starts_rotation = starts_rotation,
                       .data_folder = data_folder,
                       .resumed = resumed.save ? &resumed : NULL,
                       .ip = saved.ip,
                       .port = saved.port,
                       .seed = random_seed(),
                       .unix_offset_us = clock_unix_us() - clock_now_us(&app->clock)};
    CookedMap map = {0};
    const bool served = chosen && cook_first_map(&cooking, &desc, &map, error) &&
                        load_identity(&app->log, host->is_private, &desc.identity, error) &&
                        serve(host, &desc, &map, error);
    cooked_map_free(&map);
    save_destroy(resumed.save);
    cook_thread_destroy(desc.cook);
    return served;
}

// If the name has both kinds of address, IPv4 is taken, since more players can reach it.
static bool resolve_bind(const Settings *settings, Address *address, Error *error) {
    AddressList found;
    if (!address_resolve(settings->server.bind, (uint16_t)settings->server.port, &found, error))
        return FAIL(error, "--bind: %s", error->text);
    // The list alternates between the kinds, so an IPv4 address is first or second.
    const bool take_second =
        !ip_is_v4(found.items[0].ip) && found.count > 1 && ip_is_v4(found.items[1].ip);
    *address = found.items[take_second ? 1 : 0];
    return true;
}

bool host_run(App *app, Fleet *fleet, Url *url, Error *error) {
    const Settings *settings = &app->settings;
    const uint16_t link_count = server_link_count(settings);
    Host host = {.app = app, .fleet = fleet};
    if (!resolve_bind(settings, &host.address, error)) return false;
    host.enet = enet_transport_listen(&app->clock, &host.address, link_count, error);
    if (!host.enet) return false;
    host.is_private = settings->server.local && address_is_loopback(host.address);
    const bool served = web_port_open(&host.web, settings, &app->clock, host.enet, host.address,
                                      link_count, error) &&
                        run_match(&host, url, error);
    web_port_close(&host.web);
    host.enet->destroy(host.enet);
    return served;
}
