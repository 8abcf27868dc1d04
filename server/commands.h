// The command dispatcher. It hands each console command to the module that carries it out, whether
// the command was typed, given by --exec or sent by an admin.
#pragma once

#include "shared/settings/console.h"

// For both, `program` is the Server.
CommandHandler server_run_command, server_run_admin_command;
SettingCheck server_check_setting; // Refuses a `set` that this server could not obey.
