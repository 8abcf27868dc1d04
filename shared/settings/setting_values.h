// How each kind of setting is written. Each parser fills `field`, or leaves it and says why not.
#pragma once

#include "shared/settings/settings.h"

typedef bool SettingParser(const Setting *setting, const char *text, void *field, Error *error);

SettingParser parse_switch, parse_integer, parse_time, parse_choice, parse_text, parse_name;
SettingParser parse_secret_file, parse_speed, parse_link_faults, parse_binding, parse_neighbours;
SettingParser parse_game;
SettingParser parse_stall, parse_folder, parse_commands; // These add to what is there.
