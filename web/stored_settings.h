// The browser's settings, which are kept in its storage in place of an INI file.
#pragma once

#include "shared/log/log.h"
#include "shared/settings/settings.h"

// `stored` has one SECTION.KEY=VALUE on each line. A line that is refused is skipped with a
// warning.
void stored_settings_load(Settings *settings, const char *stored, const Log *log);
// A SettingCheck, which refuses the settings that could have no effect in a browser.
bool stored_settings_check(const void *program, const Settings *settings, const Setting *setting,
                           const char *value, Error *error);
