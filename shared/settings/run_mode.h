// Derives the kind of run from the settings, and checks that each option has an effect in it.
#pragma once

#include "shared/settings/settings.h"

RunMode run_mode_of(const Settings *settings, Program program);
// Refuses a setting that has no effect in this run. The message leaves out the setting's name.
bool run_mode_check_setting(const Settings *settings, Program program, const Setting *setting,
                            Error *error);
// Refuses any option of the command line that this run would ignore. The INI file is shared by
// all kinds of run, so its values are not checked.
bool run_mode_check_options(const Settings *settings, Program program, bool has_argument,
                            Error *error);
