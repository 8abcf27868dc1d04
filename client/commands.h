// The client's console commands.
#pragma once

#include "shared/settings/console.h"

CommandHandler client_run_command; // Its `program` is the Client.
