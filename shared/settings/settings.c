#include "shared/settings/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/settings/setting_values.h"
#include "shared/sim/game.h"
#include "shared/system/clock.h"

const char *const CATCH_UP_MODE_NAMES[] = {"fast-forward", "instant", "skip", "none", NULL};
const char *const LAB_SCENE_NAMES[] = {"stall", "slow-drawing", "travel", "lag", NULL};
static const char *const STALL_ON_NAMES[] = {"minimise", "focus", "never", NULL};
static const char *const PREDICTION_NAMES[] = {"off", "extrapolate", "interpolate", NULL};
static const char *const TEAM_CHOICES[] = {"auto", "blue", "red", NULL};
static const char *const BOT_STYLE_NAMES[] = {"fighter", "load", NULL};

#define DAY_US (24 * 60 * MINUTE_US)
#define FIELD(member, parser)                                                                      \
    .offset = offsetof(Settings, member), .size = sizeof(((Settings *)0)->member), .parse = (parser)

// clang-format off
static const Setting FIXED_SETTINGS[] = {
    {"server.name", "name", "NAME", "Tickwarp", "this server's name on the Join page and in --query",
     PROGRAM_SERVER, FIELD(server.name, parse_name), .live = true},
    {"server.map", NULL, "MAP-URL", NULL, "the first map, unless the command line names one; otherwise the rotation's first",
     PROGRAM_SERVER, FIELD(server.map, parse_text), .paths = PATHS_NAME_OR_FILE,
     .modes = RUN_DEDICATED | RUN_SYNC_TEST},
    {"server.bind", "bind", "ADDR", "::", "the address to listen on; :: is all of IPv4 and IPv6, and 0.0.0.0 all of IPv4",
     PROGRAM_SERVER, FIELD(server.bind, parse_text), .modes = RUN_DEDICATED | RUN_ANY_CALL},
    {"server.port", "port", "N", "7777", "the UDP port; 0 picks a free one",
     PROGRAM_SERVER, FIELD(server.port, parse_integer), .max = UINT16_MAX,
     .modes = RUN_DEDICATED | RUN_ANY_CALL},
    {"server.lan", NULL, "BOOL", "on", "appear on the Join page of players on this machine and its LAN",
     PROGRAM_SERVER, FIELD(server.lan, parse_switch)},
    {"server.content", "content", "DIR", NULL, "a further folder of maps (repeatable)",
     PROGRAM_SERVER, FIELD(server.content, parse_folder), .paths = PATHS_READ,
     .modes = RUN_DEDICATED | RUN_CHECK | RUN_COOK | RUN_SYNC_TEST},
    {"server.check", "check", "MAP", NULL, "cook the map, print what it holds or what is wrong, and exit",
     PROGRAM_SERVER, FIELD(server.check, parse_text), .paths = PATHS_NAME_OR_FILE,
     .modes = RUN_DEDICATED | RUN_CHECK},
    {"server.cook", "cook", "MAP", NULL, "write the map's packages to standard output, and exit",
     PROGRAM_SERVER, FIELD(server.cook, parse_text), .modes = RUN_DEDICATED | RUN_CHECK | RUN_COOK},
    {"server.verify", "verify", "FILE", NULL, "simulate a recording's inputs, name the first tick and field that differ, and exit",
     PROGRAM_SERVER, FIELD(server.verify, parse_text), .paths = PATHS_READ, .modes = RUN_DEDICATED | RUN_VERIFY},
    {"server.sync_test", "sync-test", NULL, "off", "let bots play with no network, check determinism on every tick, and exit",
     PROGRAM_SERVER, FIELD(server.sync_test, parse_switch), .modes = RUN_DEDICATED | RUN_SYNC_TEST},
    {"server.max_players", "max-players", "N", "64", "seats, up to 1024",
     PROGRAM_SERVER, FIELD(server.max_players, parse_integer), .min = 1, .max = 1024,
     .modes = RUN_DEDICATED | RUN_SYNC_TEST},
    {"server.bots", "bots", "N", "0", "bots, which give their seats up to people",
     PROGRAM_SERVER, FIELD(server.bots, parse_integer), .max = 1024, .live = true,
     .modes = RUN_DEDICATED | RUN_SYNC_TEST},
    {"server.bot_skill", NULL, "SKILL", "hard", "easy, medium or hard; in co-op, bots are always hard",
     PROGRAM_SERVER, FIELD(server.bot_skill, parse_choice), .choices = BOT_SKILL_NAMES, .live = true},
    {"server.max_spectators", NULL, "N", "16", "people who only watch, beside the seats",
     PROGRAM_SERVER, FIELD(server.max_spectators, parse_integer), .max = 256},
    {"server.max_per_address", NULL, "N", "0",
     "seats, and spectators' places, for one address; 0 to limit it only when full",
     PROGRAM_SERVER, FIELD(server.max_per_address, parse_integer), .max = 1024, .live = true},
    {"server.mode", NULL, "MODE", "ffa", "ffa (each for themselves), teams or coop",
     PROGRAM_SERVER, FIELD(server.mode, parse_choice), .choices = GAME_MODE_NAMES,
     .modes = RUN_DEDICATED | RUN_SYNC_TEST},
    {"server.time_limit", NULL, "TIME", "10m", "the length of a match; 0 for no end",
     PROGRAM_SERVER, FIELD(server.time_limit_us, parse_time), .max = DAY_US,
     .modes = RUN_DEDICATED | RUN_SYNC_TEST},
    {"server.script", NULL, "SCRIPT", NULL, "a level script's name or .lua file, in place of the map's own",
     PROGRAM_SERVER, FIELD(server.script, parse_text), .paths = PATHS_NAME_OR_FILE, .live = true},
    {"server.resume", "resume", NULL, "off", "carry on from the newest save",
     PROGRAM_SERVER, FIELD(server.resume, parse_switch)},
    {"server.fresh", "fresh", NULL, "off", "start a new match, even if the last one was interrupted",
     PROGRAM_SERVER, FIELD(server.fresh, parse_switch)},
    {"server.autosave", NULL, "TIME", "30s", "how often the match is saved; 0 for only at exit and before a load",
     PROGRAM_SERVER, FIELD(server.autosave_us, parse_time), .max = DAY_US, .live = true},
    {"server.fleet_idle", NULL, "TIME", "1m", "under Agones, how long a server with no player and no reservation stays allocated; 0 for ever",
     PROGRAM_SERVER, FIELD(server.fleet_idle_us, parse_time), .max = DAY_US},
    {"server.seat_hold", NULL, "TIME", "35m", "how long a silent player keeps their seat",
     PROGRAM_SERVER, FIELD(server.seat_hold_us, parse_time), .min = 5 * SECOND_US, .max = DAY_US,
     .live = true},
    {"server.local", NULL, "BOOL", "off", "pause while the only player is stalled",
     PROGRAM_SERVER, FIELD(server.local, parse_switch), .live = true},
    {"server.rotation", NULL, "MAP,MAP", "auto", "which map follows which when a match ends; auto is the game's own list",
     PROGRAM_SERVER, FIELD(server.rotation, parse_text), .paths = PATHS_LIST, .live = true},
    {"server.countdown", NULL, "TIME", "3s", "the warning before a server travel",
     PROGRAM_SERVER, FIELD(server.countdown_us, parse_time), .max = 10 * MINUTE_US, .live = true},
    {"server.travel_wait", NULL, "TIME", "5s", "the longest wait for clients to load a map",
     PROGRAM_SERVER, FIELD(server.travel_wait_us, parse_time), .max = 10 * MINUTE_US, .live = true},
    {"server.log_times", NULL, "BOOL", "on", "start each line of the log with the date and time",
     PROGRAM_SERVER, FIELD(server.log_times, parse_switch)},
    {"server.neighbours", NULL, "MAP=HOST,...", NULL, "servers that portals to these maps lead to",
     PROGRAM_SERVER, FIELD(server.neighbours, parse_neighbours), .live = true},
    {"server.trust", NULL, "KEY,KEY", NULL, "servers that players may carry their state to and from",
     PROGRAM_SERVER, FIELD(server.trust, parse_text)},
    {"server.web", "web", "PORT", "off", "serve the browser client on this TCP port; 0 picks a free one",
     PROGRAM_SERVER, FIELD(server.web_port, parse_optional_port)},
    {"server.web_names", NULL, "NAME,NAME", NULL, "DNS names that browsers may use, besides this machine's own",
     PROGRAM_SERVER, FIELD(server.web_names, parse_host_names)},
    {"server.web_proxies", NULL, "ADDR,ADDR", NULL, "proxies whose X-Forwarded-For header gives the caller's address",
     PROGRAM_SERVER, FIELD(server.web_proxies, parse_addresses)},

    {"client.name", "name", "NAME", "player", "what others call you",
     PROGRAM_CLIENT, FIELD(client.name, parse_name), .live = true},
    {"client.headless", "headless", NULL, "off", "no window or sound, everything else the same",
     PROGRAM_CLIENT, FIELD(client.headless, parse_switch), .modes = RUN_ANY},
    {"client.bot", "bot", NULL, "off", "a bot plays",
     PROGRAM_CLIENT, FIELD(client.bot, parse_switch), .live = true},
    {"client.spectate", "spectate", NULL, "off", "watch, and take no seat",
     PROGRAM_CLIENT, FIELD(client.spectate, parse_switch), .live = true},
    {"client.link", "link", NULL, "off", "the URL is untrusted: use only its host and portal, and send no password",
     PROGRAM_CLIENT, FIELD(client.link, parse_switch)},
    {"client.team", NULL, "TEAM", "auto", "auto, blue or red: granted when the teams can stay even",
     PROGRAM_CLIENT, FIELD(client.team, parse_choice), .choices = TEAM_CHOICES, .live = true},
    {"client.count", "count", "N", "0", "N headless bots, each on its own connection",
     PROGRAM_CLIENT, FIELD(client.count, parse_integer), .max = 1024},
    {"client.bot_style", NULL, "STYLE", "fighter", "fighter, or load: always moving and firing",
     PROGRAM_CLIENT, FIELD(client.bot_style, parse_choice), .choices = BOT_STYLE_NAMES},
    {"client.stall", "stall", "AT:FOR", NULL, "block the main thread, AT after joining (repeatable)",
     PROGRAM_CLIENT, FIELD(client.stalls, parse_stall)},
    {"client.stall_on", "stall-on", "WHEN", "minimise", "when the window stalls: minimise, focus or never",
     PROGRAM_CLIENT, FIELD(client.stall_on, parse_choice), .choices = STALL_ON_NAMES, .live = true,
     .modes = RUN_WINDOW},
    {"client.catch_up", "catch-up", "MODE", "fast-forward", "fast-forward, instant, skip, or none to stay behind",
     PROGRAM_CLIENT, FIELD(client.catch_up, parse_choice), .choices = CATCH_UP_MODE_NAMES,
     .live = true},
    {"client.catch_up_speed", "catch-up-speed", "N", "auto", "fast-forward at N (over 1) times real time",
     PROGRAM_CLIENT, FIELD(client.catch_up_speed, parse_speed), .live = true},
    {"client.prediction", NULL, "MODE", "interpolate",
     "off, extrapolate (guess others ahead) or interpolate (as the game says)",
     PROGRAM_CLIENT, FIELD(client.prediction, parse_choice), .choices = PREDICTION_NAMES,
     .live = true, .modes = RUN_WINDOW | RUN_HEADLESS},
    {"client.frame_skip", NULL, "BOOL", "on", "off draws every tick, so slow drawing slows play down",
     PROGRAM_CLIENT, FIELD(client.frame_skip, parse_switch), .live = true},
    {"client.max_fps", "max-fps", "N", "0", "cap the frame rate; 0 follows the display",
     PROGRAM_CLIENT, FIELD(client.max_fps, parse_integer), .max = 10000, .live = true},
    {"client.min_desired_frame_rate", NULL, "FPS", "35", "drop detail under this; clamped to 1-100",
     PROGRAM_CLIENT, FIELD(client.min_desired_frame_rate, parse_integer), .min = INT32_MIN,
     .max = INT32_MAX, .live = true},
    {"client.volume", NULL, "PERCENT", "70", "how loud the sound is",
     PROGRAM_CLIENT, FIELD(client.volume, parse_integer), .max = 100, .live = true,
     .modes = RUN_WINDOW},
    {"client.draw_cost", "draw-cost", "TIME", "0", "make each draw slower, to watch frame skipping",
     PROGRAM_CLIENT, FIELD(client.draw_cost_us, parse_time), .max = 10 * SECOND_US, .live = true},
    {"client.step_cost", "step-cost", "TIME", "0", "make each tick slower, to play a slow machine",
     PROGRAM_CLIENT, FIELD(client.step_cost_us, parse_time), .max = SECOND_US, .live = true},
    {"client.net_sim", "net-sim", "SPEC", "off", "off, or each way: delay=100ms,jitter=20ms,loss=5%,burst=3,duplicate=1%,rate=2Mbit,queue=100ms",
     PROGRAM_CLIENT, FIELD(client.net_sim, parse_link_faults), .live = true},
    {"client.cache_mb", NULL, "MB", "1000", "the most to keep of downloaded maps; 0 for no limit",
     PROGRAM_CLIENT, FIELD(client.cache_mb, parse_integer), .max = 1000000, .live = true},
    {"client.texture_budget_mb", NULL, "MIB", "128", "memory for the map's art",
     PROGRAM_CLIENT, FIELD(client.texture_budget_mb, parse_integer), .min = 8, .max = 8192,
     .live = true},
    {"client.pad_dead_zone", NULL, "PERCENT", "20", "how far a gamepad's stick tilts before it counts",
     PROGRAM_CLIENT, FIELD(client.pad_dead_zone_percent, parse_integer), .min = 0, .max = 60,
     .live = true, .modes = RUN_WINDOW},
    {"client.trace_anim_usage", "trace-anim-usage", NULL, "off", "write which animations played, as CSV in the state folder",
     PROGRAM_CLIENT, FIELD(client.trace_anim_usage, parse_switch)},
    {"client.render_map", "render-map", "MAP OUT.png", NULL, "draw all of a map's art, and exit",
     PROGRAM_CLIENT, FIELD(client.render_map, parse_text), .modes = RUN_ANY_GAME | RUN_RENDER_MAP},
    {"client.replay", "replay", "FILE", NULL, "play a recording",
     PROGRAM_CLIENT, FIELD(client.replay, parse_text), .paths = PATHS_READ, .modes = RUN_WINDOW | RUN_HEADLESS},
    {"client.hint", NULL, "BOOL", "on", "name the controls in the next match; it then turns itself off",
     PROGRAM_CLIENT, FIELD(client.hint, parse_switch), .live = true, .modes = RUN_WINDOW},
    {"client.key_bar", NULL, "BOOL", "off", "list the keys along the foot of the window",
     PROGRAM_CLIENT, FIELD(client.key_bar, parse_switch), .live = true, .modes = RUN_WINDOW | RUN_HEADLESS},
    {"client.lab", "lab", NULL, "off", "open the stall lab, which compares the catch-up modes side by side",
     PROGRAM_CLIENT, FIELD(client.lab, parse_switch), .live = true, .modes = RUN_WINDOW},
    {"lab.scene", NULL, "SCENE", "stall", "what the lab shows: stall, slow-drawing, travel or lag",
     PROGRAM_CLIENT, FIELD(lab.scene, parse_choice), .choices = LAB_SCENE_NAMES, .live = true, .modes = RUN_WINDOW},
    {"lab.stall", NULL, "TIME", "4s", "how long the lab's clients stall",
     PROGRAM_CLIENT, FIELD(lab.stall_us, parse_time), .min = SECOND_US, .max = MINUTE_US, .live = true, .modes = RUN_WINDOW},
    {"lab.left", NULL, "MODE", "none", "the catch-up mode of the first pane that stalls",
     PROGRAM_CLIENT, FIELD(lab.modes[0], parse_choice), .choices = CATCH_UP_MODE_NAMES, .live = true, .modes = RUN_WINDOW},
    {"lab.middle", NULL, "MODE", "fast-forward", "the catch-up mode of the second",
     PROGRAM_CLIENT, FIELD(lab.modes[1], parse_choice), .choices = CATCH_UP_MODE_NAMES, .live = true, .modes = RUN_WINDOW},
    {"lab.right", NULL, "MODE", "skip", "the catch-up mode of the third",
     PROGRAM_CLIENT, FIELD(lab.modes[2], parse_choice), .choices = CATCH_UP_MODE_NAMES, .live = true, .modes = RUN_WINDOW},
    {"host.bind", NULL, "ADDR", "::", "the IP address that the next hosted game listens on",
     PROGRAM_CLIENT, FIELD(host.bind, parse_text), .live = true},
    {"host.port", NULL, "N", "7777", "the next hosted game's UDP port; if that is taken, or 0, a free one",
     PROGRAM_CLIENT, FIELD(host.port, parse_integer), .max = UINT16_MAX, .live = true},
    {"host.web", NULL, "BOOL", "off", "let browsers join the next hosted game, on the TCP port of the same number",
     PROGRAM_CLIENT, FIELD(host.web, parse_switch), .live = true},
    {"window.width", NULL, "PIXELS", "1280", "the window's width",
     PROGRAM_CLIENT, FIELD(window.width_px, parse_integer), .min = 320, .max = 8192},
    {"window.height", NULL, "PIXELS", "720", "the window's height",
     PROGRAM_CLIENT, FIELD(window.height_px, parse_integer), .min = 200, .max = 8192},
    {"window.x", NULL, "PIXELS", "-1", "the window's left edge; -1 leaves that to the desktop",
     PROGRAM_CLIENT, FIELD(window.x_px, parse_integer), .min = -1, .max = INT16_MAX,
     .modes = RUN_WINDOW},
    {"window.y", NULL, "PIXELS", "-1", "the window's top edge; -1 leaves that to the desktop",
     PROGRAM_CLIENT, FIELD(window.y_px, parse_integer), .min = -1, .max = INT16_MAX,
     .modes = RUN_WINDOW},
    {"window.full_screen", NULL, "BOOL", "off", "fill the screen",
     PROGRAM_CLIENT, FIELD(window.full_screen, parse_switch), .live = true, .modes = RUN_WINDOW},
    {"window.mouse_lock", NULL, "BOOL", "on", "keep the pointer in the window while it aims",
     PROGRAM_CLIENT, FIELD(window.mouse_lock, parse_switch), .live = true, .modes = RUN_WINDOW},

    {"run.game", "game", "NAME", "auto", "the game to host, or to play locally; auto is the first that --version lists",
     PROGRAM_BOTH, FIELD(run.game, parse_game), // NOLINT(bugprone-sizeof-expression): it is a pointer.
     .modes = RUN_ANY_GAME | RUN_CHECK | RUN_COOK | RUN_RENDER_MAP | RUN_SYNC_TEST},
    {"run.exec", "exec", "\"CMD; CMD\"", NULL, "console commands, run once playing or listening",
     PROGRAM_BOTH, FIELD(run.exec, parse_commands)},
    {"run.duration", "duration", "TIME", NULL, "exit this long after launch (250ms, 5s, 10m)",
     PROGRAM_BOTH, FIELD(run.duration_us, parse_time), .max = 365 * DAY_US, .live = true,
     .modes = RUN_ANY_GAME | RUN_ANY_CALL | RUN_SYNC_TEST},
    {"run.password_file", "password-file", "FILE", NULL, "the server's password, on the file's first line",
     PROGRAM_BOTH, FIELD(run.password, parse_secret_file), .paths = PATHS_READ},
    {"run.admin_file", "admin-file", "FILE", NULL, "the secret that a remote admin needs, on the file's first line",
     PROGRAM_BOTH, FIELD(run.admin_secret, parse_secret_file), .paths = PATHS_READ,
     .modes = RUN_ANY_GAME | RUN_ADMIN},
    {"run.admin", "admin", "\"CMD; CMD\"", NULL, "run commands on the server at HOST (or on this machine), and exit",
     PROGRAM_BOTH, FIELD(run.admin, parse_commands), .modes = RUN_ANY},
    {"run.query", "query", NULL, "off", "print what the server at HOST (or on this machine) is playing as JSON, and exit",
     PROGRAM_BOTH, FIELD(run.query, parse_switch), .modes = RUN_ANY},
    {"run.memory_chart", "memory-chart", "INTERVAL", "0", "sample memory use this often, for dumpcharts",
     PROGRAM_BOTH, FIELD(run.memory_chart_us, parse_time), .max = DAY_US, .live = true},
    {"run.record", "record", "FILE", NULL, "record the match to a new .twr file",
     PROGRAM_BOTH, FIELD(run.record, parse_text), .paths = PATHS_WRITTEN},
    {"run.events", "events", "FILE", NULL, "write the event log to FILE, as JSON Lines; the last run's, or a full one, becomes FILE.1",
     PROGRAM_BOTH, FIELD(run.events, parse_text), .paths = PATHS_WRITTEN, .modes = RUN_ANY},
};
// clang-format on
_Static_assert(COUNT_OF(FIXED_SETTINGS) + KEY_SETTINGS_MAX <= SETTINGS_MAX, "raise SETTINGS_MAX");

// list_settings() fills these in before main(), and they never change afterwards.
static Setting all_settings[SETTINGS_MAX];
static struct { char name[64], help[256]; } key_texts[KEY_SETTINGS_MAX];
const Setting *const SETTINGS = all_settings;
size_t SETTING_COUNT;

// An action's place in Settings.keys. If it has no setting yet, the first free place.
static size_t key_index(const Action *action) {
    size_t index = 0;
    while (index < KEY_SETTINGS_MAX && key_texts[index].name[0] &&
           strcmp(key_texts[index].name + strlen(KEYS_PREFIX), action->name) != 0)
        index++;
    return index;
}

static void add_key_setting(const Action *action, size_t index, const char *initial) {
    snprintf(key_texts[index].name, sizeof key_texts->name, KEYS_PREFIX "%s", action->name);
    all_settings[SETTING_COUNT++] =
        (Setting){.name = key_texts[index].name,
                  .argument = "KEY,KEY",
                  .initial = initial,
                  .help = key_texts[index].help,
                  .programs = PROGRAM_CLIENT,
                  .live = true,
                  .parse = parse_binding,
                  .offset = offsetof(Settings, keys) + index * sizeof(Binding),
                  .size = sizeof(Binding),
                  .modes = RUN_WINDOW};
}

static const Action *find_action(const Action *actions, const char *name) {
    for (int i = 0; i < action_count(actions); i++)
        if (strcmp(actions[i].name, name) == 0) return &actions[i];
    return NULL;
}

static bool check_action(const Game *game, const Action *action, Error *error) {
    if (action - game->actions >= GAME_ACTIONS_MAX || key_index(action) == KEY_SETTINGS_MAX)
        return FAIL(error, "there are too many actions");
    if (find_action(ENGINE_ACTIONS, action->name) ||
        find_action(game->actions, action->name) != action)
        return FAIL(error, "its name is taken");
    if (!action->label || !action->keys) return FAIL(error, "it needs a label and keys");
    return binding_parse(action->keys, &(Binding){0}, error);
}

// Games that have an action of the same name share its setting. If their default keys differ, the
// setting starts as "default", and its help lists each game's keys.
static void add_game_key_setting(const Action *action) {
    const size_t index = key_index(action);
    if (key_texts[index].name[0]) return;
    Path defaults = {0};
    bool differ = false;
    for (const Game *const *game = GAMES; *game; game++) {
        const Action *same = find_action((*game)->actions, action->name);
        if (!same) continue;
        differ |= strcmp(same->keys, action->keys) != 0;
        defaults = path_format("%s; in %s %s", defaults.text, (*game)->name, same->keys);
    }
    const Path help = path_format("%s%s", action->label, differ ? defaults.text : "");
    text_copy(key_texts[index].help, sizeof key_texts->help, help.text);
    add_key_setting(action, index, differ ? "default" : action->keys);
}

__attribute__((constructor)) static void list_settings(void) {
    memcpy(all_settings, FIXED_SETTINGS, sizeof FIXED_SETTINGS);
    SETTING_COUNT = COUNT_OF(FIXED_SETTINGS);
    for (size_t key = 0; key < ENGINE_KEY_COUNT; key++) {
        text_copy(key_texts[key].help, sizeof key_texts->help, ENGINE_ACTIONS[key].label);
        add_key_setting(&ENGINE_ACTIONS[key], key, ENGINE_ACTIONS[key].keys);
    }
    for (const Game *const *game = GAMES; *game; game++) {
        for (const Action *action = (*game)->actions; action && action->name; action++) {
            Error error;
            if (check_action(*game, action, &error)) continue;
            fprintf(stderr, "the action '%s' of the game %s is wrong: %s\n", action->name,
                    (*game)->name, error.text);
            exit(EXIT_FAILURE);
        }
    }
    for (const Game *const *game = GAMES; *game; game++)
        for (const Action *action = (*game)->actions; action && action->name; action++)
            add_game_key_setting(action);
}

Binding settings_binding(const Settings *settings, const Action *action) {
    Binding binding = settings->keys[key_index(action)];
    if (binding.is_default) binding_parse(action->keys, &binding, &(Error){0});
    return binding;
}

Path folder_list_game_path(const FolderList *list, const char *name) {
    return path_of_game_content((list && list->game ? list->game : GAMES[0])->name, name);
}

void settings_set_game(Settings *settings, const Game *game) {
    settings->run.game = settings->server.content.game = game;
    if (settings->server.rotation_is_auto)
        text_copy(settings->server.rotation, sizeof settings->server.rotation, game->maps);
}

bool settings_apply(Settings *settings, const Setting *setting, const char *value, Error *error) {
    const Path path = path_from_home(value);
    if (setting->paths != PATHS_NONE && path.text[0] != '\0') value = path.text;
    if (!setting->parse(setting, value, (char *)settings + setting->offset, error)) return false;
    if (setting->offset == offsetof(Settings, server.rotation))
        settings->server.rotation_is_auto = strcasecmp(value, "auto") == 0;
    if (settings->run.game) settings_set_game(settings, settings->run.game);
    return true;
}

bool settings_has_value(const Settings *settings, const Setting *setting, const char *value) {
    Bytes field = bytes_alloc(setting->size);
    const bool same = setting->parse(setting, value, field.data, &(Error){0}) &&
                      memcmp(field.data, (const char *)settings + setting->offset, field.size) == 0;
    bytes_free(&field);
    return same;
}

bool settings_was_given(const Settings *settings, size_t offset) {
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (SETTINGS[i].offset == offset) return settings->given[i];
    return false;
}

bool settings_check_seats(const Settings *settings, int32_t bots, Error *error) {
    return bots <= settings->server.max_players ||
           FAIL(error, "%d bots do not fit in %d seats (server.max_players)", bots,
                settings->server.max_players);
}

bool settings_is_explicit(const Settings *settings, const char *name) {
    const ptrdiff_t index = settings_find(name, &(Error){0}) - SETTINGS;
    return settings->given[index] || settings->in_file[index];
}

bool settings_check_bot_count(const Settings *settings, int32_t bots, Error *error) {
    return bots == 0 || (game_check_has_bots(settings->run.game, error) &&
                         settings_check_seats(settings, bots, error));
}

void settings_init(Settings *settings) {
    *settings = (Settings){0};
    Error error;
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++)
        if (setting->initial && !settings_apply(settings, setting, setting->initial, &error))
            abort();
}

const Setting *settings_find(const char *name, Error *error) {
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (strcasecmp(SETTINGS[i].name, name) == 0) return &SETTINGS[i];
    error_format(error, "there is no setting '%s' (--help lists them)", name);
    return NULL;
}

const Setting *settings_split(const char *assignment, const char **value, Error *error) {
    char name[64];
    const size_t name_length = strcspn(assignment, "= \t");
    text_copy(name, MIN(sizeof name, name_length + 1), assignment);
    const char *rest = assignment + name_length;
    rest += strspn(rest, " \t");
    rest += *rest == '=';
    *value = rest + strspn(rest, " \t");
    const Setting *setting = settings_find(name, error);
    if (!setting || assignment[name_length] != '\0') return setting;
    error_format(error, "%s needs a value: write %s=VALUE", name, name);
    return NULL;
}

bool settings_assign(Settings *settings, Program program, bool running, const char *assignment,
                     Error *error) {
    const char *value;
    const Setting *setting = settings_split(assignment, &value, error);
    if (!setting) return false;
    if (!(setting->programs & program))
        return FAIL(error, "%s is a setting of the other program", setting->name);
    if (running && !setting->live)
        return FAIL(error, "%s can only be set at start-up", setting->name);
    return settings_apply(settings, setting, value, error) ||
           FAIL(error, "%s: %s", setting->name, error->text);
}
