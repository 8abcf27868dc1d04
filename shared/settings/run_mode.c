#include "shared/settings/run_mode.h"

#include <string.h>

RunMode run_mode_of(const Settings *settings, Program program) {
    if (settings->run.query) return RUN_QUERY;
    if (settings->run.admin[0] != '\0') return RUN_ADMIN;
    if (program == PROGRAM_SERVER) {
        if (settings->server.cook.text[0] != '\0') return RUN_COOK;
        if (settings->server.verify.text[0] != '\0') return RUN_VERIFY;
        if (settings->server.sync_test) return RUN_SYNC_TEST;
        return settings->server.check.text[0] != '\0' ? RUN_CHECK : RUN_DEDICATED;
    }
    if (settings->client.render_map.text[0] != '\0') return RUN_RENDER_MAP;
    if (settings->client.count > 0) return RUN_BOT_COUNT;
    if (settings->client.lab && !settings->client.headless) return RUN_LAB;
    return settings->client.headless ? RUN_HEADLESS : RUN_WINDOW;
}

static const char *describe(RunMode mode) {
    switch (mode) {
    case RUN_DEDICATED:
        return "on a dedicated server";
    case RUN_CHECK:
        return "with --check";
    case RUN_COOK:
        return "with --cook";
    case RUN_VERIFY:
        return "with --verify";
    case RUN_SYNC_TEST:
        return "with --sync-test";
    case RUN_WINDOW:
        return "in a game with a window";
    case RUN_HEADLESS:
        return "with --headless";
    case RUN_BOT_COUNT:
        return "with --count";
    case RUN_RENDER_MAP:
        return "with --render-map";
    case RUN_LAB:
        return "in the lab";
    case RUN_QUERY:
        return "with --query";
    case RUN_ADMIN:
        break;
    }
    return "with --admin";
}

// The lab's clients have settings of their own, apart from those that its controls change.
static bool applies_to_lab(const Setting *setting) {
    static const char *const prefixes[] = {"lab.",
                                           "client.lab",
                                           "client.catch_up_speed",
                                           "client.draw_cost",
                                           "client.step_cost",
                                           "client.net_sim",
                                           "window.width",
                                           "window.height",
                                           "window.x",
                                           "window.y",
                                           "window.full_screen",
                                           "run.game",
                                           "run.exec",
                                           "run.duration",
                                           "run.events"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(setting->name, prefixes[i], strlen(prefixes[i])) == 0) return true;
    return false;
}

bool run_mode_check_setting(const Settings *settings, Program program, const Setting *setting,
                            Error *error) {
    const RunMode mode = run_mode_of(settings, program);
    const unsigned modes = setting->modes != 0 ? setting->modes : RUN_ANY_GAME;
    return (modes & mode) != 0 || (mode == RUN_LAB && applies_to_lab(setting)) ||
           FAIL(error, "it has no effect %s", describe(mode));
}

// Options that apply to this kind of run, but that another part of the command line overrides.
static bool check_conflicts(const Settings *settings, RunMode mode, bool has_argument,
                            Error *error) {
    if (has_argument &&
        (mode == RUN_CHECK || mode == RUN_COOK || mode == RUN_VERIFY || mode == RUN_LAB))
        return FAIL(error, "unexpected argument '%s' %s", settings->url, describe(mode));
    if (has_argument && SETTING_WAS_GIVEN(settings, server.map))
        return FAIL(error, "server.map and the argument both name the first map: give one");
    if (has_argument && settings_call_a_server(settings) &&
        (SETTING_WAS_GIVEN(settings, server.bind) || SETTING_WAS_GIVEN(settings, server.port)))
        return FAIL(error,
                    "--bind and --port have no effect %s when a host is named: write "
                    "HOST:PORT",
                    describe(mode));
    if (mode == RUN_BOT_COUNT &&
        ((SETTING_WAS_GIVEN(settings, client.headless) && !settings->client.headless) ||
         (SETTING_WAS_GIVEN(settings, client.bot) && !settings->client.bot)))
        return FAIL(error, "--count runs headless bots: client.headless and client.bot cannot be "
                           "off");
    if (SETTING_WAS_GIVEN(settings, client.replay) &&
        (has_argument || SETTING_WAS_GIVEN(settings, run.record) ||
         SETTING_WAS_GIVEN(settings, run.game) || SETTING_WAS_GIVEN(settings, client.bot) ||
         SETTING_WAS_GIVEN(settings, client.stalls)))
        return FAIL(
            error,
            "--replay plays no match, so it takes no URL, --record, --game, --bot or --stall");
    if (SETTING_WAS_GIVEN(settings, server.bots) &&
        !settings_check_seats(settings, settings->server.bots, error))
        return FAIL(error, "--bots: %s", error->text);
    return true;
}

bool run_mode_check_options(const Settings *settings, Program program, bool has_argument,
                            Error *error) {
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const Setting *setting = &SETTINGS[i];
        // A run with no window never stalls for one, so it obeys `--stall-on never`.
        const bool obeyed = setting->offset == offsetof(Settings, client.stall_on) &&
                            settings->client.stall_on == STALL_ON_NEVER;
        if (!settings->given[i] || obeyed ||
            run_mode_check_setting(settings, program, setting, error))
            continue;
        return setting->option ? FAIL(error, "--%s: %s", setting->option, error->text)
                               : FAIL(error, "%s: %s", setting->name, error->text);
    }
    return check_conflicts(settings, run_mode_of(settings, program), has_argument, error);
}
