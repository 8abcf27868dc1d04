// Every setting of both programs. One table (settings.c) feeds the options, the INI file, --help
// and the `set` command.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/settings/keys.h"
#include "shared/settings/setting_values.h"
#include "shared/sim/modes.h"
#include "shared/system/files.h"

// What one run of a program does. Each is a bit, so that a setting can list those it applies to.
typedef enum {
    RUN_DEDICATED = 1 << 0,
    RUN_CHECK = 1 << 1,
    RUN_COOK = 1 << 2,
    RUN_WINDOW = 1 << 3,
    RUN_HEADLESS = 1 << 4,
    RUN_BOT_COUNT = 1 << 5,
    RUN_RENDER_MAP = 1 << 6,
    RUN_QUERY = 1 << 7,
    RUN_ADMIN = 1 << 8,
    RUN_VERIFY = 1 << 12,
    RUN_SYNC_TEST = 1 << 13,
    RUN_LAB = 1 << 15, // run_mode.c lists its settings.
} RunMode;

enum {
    RUN_ANY_GAME = RUN_DEDICATED | RUN_WINDOW | RUN_HEADLESS | RUN_BOT_COUNT,
    RUN_ANY_CALL = RUN_QUERY | RUN_ADMIN,
    RUN_ANY = RUN_ANY_GAME | RUN_ANY_CALL | RUN_VERIFY | RUN_SYNC_TEST | RUN_CHECK | RUN_COOK |
              RUN_RENDER_MAP,
};

// How a client hides its latency.
typedef enum {
    PREDICTION_OFF,         // It draws the confirmed world.
    PREDICTION_EXTRAPOLATE, // It predicts every body, so other players are guessed ahead.
    PREDICTION_INTERPOLATE, // It predicts all but the bodies that the game's schema interpolates.
} PredictionMode;
typedef enum { CATCH_UP_FAST_FORWARD, CATCH_UP_INSTANT, CATCH_UP_SKIP, CATCH_UP_NONE } CatchUpMode;
typedef enum { STALL_ON_MINIMISE, STALL_ON_FOCUS, STALL_ON_NEVER } StallOn;
extern const char *const CATCH_UP_MODE_NAMES[]; // It ends with NULL.

typedef enum { LAB_STALL, LAB_SLOW_DRAWING, LAB_TRAVEL, LAB_LAG, LAB_SCENE_COUNT } LabSceneId;
extern const char *const LAB_SCENE_NAMES[];

enum { SETTINGS_MAX = 256 };

// The path of a file in the game's own content. The default game is used if `list` names none.
Path folder_list_game_path(const FolderList *list, const char *name);

typedef struct {
    char url[4096]; // The one argument that is not an option.
    Path file;      // The INI file, which need not exist yet; empty for none.
    struct {
        const Game *game; // To host, or to play locally. A joining client plays the server's.
        Path events, record;
        char exec[4096];
        char password[SECRET_SIZE], admin_secret[SECRET_SIZE]; // Empty for none.
        char admin[4096];        // Commands to send to a server, instead of playing or hosting.
        bool query;              // Query a server, instead of playing or hosting.
        int64_t duration_us;     // 0 runs until told to stop.
        int64_t memory_chart_us; // 0 takes no samples.
    } run;
    struct {
        char name[NAME_SIZE], bind[256];
        char map[4096];
        bool log_times;
        FolderList content;
        Path check, cook; // The map to check or to cook, instead of hosting.
        Path verify;      // The recording to verify, instead of hosting.
        bool sync_test;
        int32_t port, max_players, bots;
        int64_t time_limit_us, seat_hold_us;
        int64_t fleet_idle_us;
        GameMode mode;
        BotSkill bot_skill;
        int32_t max_spectators, max_per_address;
        bool local, resume, fresh, lan;
        Path script;         // Empty uses the map's own script.
        int64_t autosave_us; // 0 for none.
        int64_t countdown_us, travel_wait_us;
        char rotation[1024], neighbours[1024], trust[2048];
        bool rotation_is_auto; // Whether `rotation` follows `run.game`.
        int32_t web_port;      // Or PORT_OFF.
        char web_names[1024], web_proxies[1024];
    } server;
    struct {
        char name[NAME_SIZE];
        bool headless, bot, hint;
        BotStyle bot_style;
        bool spectate, link;
        bool lab, key_bar;
        Team team;
        int32_t count;
        StallPlan stalls;
        StallOn stall_on;
        CatchUpMode catch_up;
        double catch_up_speed; // 0 fits the speed to the backlog.
        PredictionMode prediction;
        bool frame_skip;
        int32_t max_fps; // 0 follows the display.
        int64_t draw_cost_us, step_cost_us;
        LinkFaults net_sim;
        int32_t texture_budget_mb;
        int32_t pad_dead_zone_percent;
        int32_t volume, min_desired_frame_rate;
        bool trace_anim_usage;
        Path render_map;
        Path replay;
        int32_t cache_mb; // 0 sets no limit.
    } client;
    struct {
        LabSceneId scene;
        int64_t stall_us;
        CatchUpMode modes[3]; // Of the panes that stall, from left to right.
    } lab;
    struct {
        char bind[256];
        int32_t port;
        bool web;
    } host;
    struct {
        int32_t width_px, height_px;
        int32_t x_px, y_px; // -1 leaves it to the window manager.
        bool full_screen, mouse_lock;
    } window;
    Binding keys[KEY_SETTINGS_MAX]; // By EngineKey, then the games'. See settings_binding().
    bool given[SETTINGS_MAX];       // By index in SETTINGS: whether the command line set it.
    bool in_file[SETTINGS_MAX];     // By index in SETTINGS: whether the INI file set it.
} Settings;

static inline bool settings_call_a_server(const Settings *settings) {
    return settings->run.query || settings->run.admin[0] != '\0';
}

// The engine's settings, and one for each action of the games in this build.
extern const Setting *const SETTINGS;
extern size_t SETTING_COUNT;

#define KEYS_PREFIX "keys."

// The keys that are bound to one of ENGINE_ACTIONS, or to an action of one of GAMES.
Binding settings_binding(const Settings *settings, const Action *action);

void settings_init(Settings *settings);
const Setting *settings_find(const char *name, Error *error);
// A value that is refused changes nothing.
bool settings_apply(Settings *settings, const Setting *setting, const char *value, Error *error);
bool settings_has_value(const Settings *settings, const Setting *setting, const char *value);
// Also switches the content folder and an automatic rotation.
void settings_set_game(Settings *settings, const Game *game);
// Whether the command line set a member of Settings, such as `server.port`.
#define SETTING_WAS_GIVEN(settings, member) settings_was_given(settings, offsetof(Settings, member))
bool settings_was_given(const Settings *settings, size_t offset);
// Whether the command line or the INI file set the setting of that name, even to its default.
bool settings_is_explicit(const Settings *settings, const char *name);
// Refuses more bots than the server has seats.
bool settings_check_seats(const Settings *settings, int32_t bots, Error *error);
// Also refuses any bot in a game that has none.
bool settings_check_bot_count(const Settings *settings, int32_t bots, Error *error);
// Takes "section.key=value" or "section.key value". Once `running`, only live settings change.
bool settings_assign(Settings *settings, Program program, bool running, const char *assignment,
                     Error *error);
// The setting that such an assignment names, and where its value starts.
const Setting *settings_split(const char *assignment, const char **value, Error *error);
