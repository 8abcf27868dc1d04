#include "web/stored_settings.h"

#include <string.h>

#include "shared/base/text.h"
#include "shared/settings/settings_file.h"
#include "web/browser.h"

// The function keys belong to the browser, so their actions move to other keys or lose them. The
// whole cache is read into memory when the page loads, so it is kept small.
static const struct {
    const char *name, *value;
} DEFAULTS[] = {
    {"keys.catch_up", "6"},       {"keys.slower", "7"},
    {"keys.faster", "8"},         {"keys.stall", "9"},
    {"keys.stat_pacing", "O"},    {"keys.stat_net", "P"},
    {"keys.full_screen", "none"}, {"keys.server_travel", "none"},
    {"keys.map_change", "none"},  {"keys.seamless_travel", "none"},
    {"keys.open_next", "none"},   {"client.cache_mb", "64"},
};

// Replaces each of the native client's defaults that does not suit a browser.
static void apply_defaults(Settings *settings) {
    Error error;
    for (size_t i = 0; i < COUNT_OF(DEFAULTS); i++) {
        const Setting *setting = settings_find(DEFAULTS[i].name, &error);
        if (setting && settings_has_value(settings, setting, setting->initial))
            settings_apply(settings, setting, DEFAULTS[i].value, &error);
    }
}

void stored_settings_load(Settings *settings, const char *stored, const Log *log) {
    settings_init(settings);
    for (Path line; *stored != '\0';) {
        Error error;
        text_take_line(&stored, line.text, sizeof line.text);
        if (!settings_assign(settings, PROGRAM_CLIENT, false, line.text, &error))
            log_warning(log, "Skipped a stored setting: %s", error.text);
    }
    apply_defaults(settings);
}

bool stored_settings_check(const void *program, const Settings *settings, const Setting *setting,
                           const char *value, Error *error) {
    static const char *const native_only[] = {"host.",      "window.",        "run.duration",
                                              "client.lab", "client.net_sim", "client.stall_on"};
    (void)program, (void)settings, (void)value;
    for (size_t i = 0; i < COUNT_OF(native_only); i++)
        if (strncmp(setting->name, native_only[i], strlen(native_only[i])) == 0)
            return FAIL(error, "it needs the native client");
    return true;
}

// Stands in for shared/settings/settings_file.c.
bool settings_keep(Settings *settings, Program program, const char *assignment, Error *error) {
    const char *value;
    const Setting *setting = settings_split(assignment, &value, error);
    if (!setting || !settings_assign(settings, program, true, assignment, error)) return false;
    apply_defaults(settings);
    browser_keep_setting(setting->name, value);
    return true;
}
