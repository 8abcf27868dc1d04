// The server's console commands, whether typed, given by --exec or sent by an admin.
#pragma once

#include "shared/settings/console.h"

CommandHandler server_run_command; // Its `program` is the Server.
SettingCheck server_check_setting;
