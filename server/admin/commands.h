// The server's console commands, whether typed, given by --exec or sent by an admin.
#pragma once

#include "shared/settings/console.h"

// For both, `program` is the Server.
CommandHandler server_run_command, server_run_admin_command;
SettingCheck server_check_setting;
