// --query and --admin: one short connection to a server from the shell, which takes no seat. Both
// programs have these options, so that a machine that runs a server needs no client.
#pragma once

#include "shared/system/app.h"

ExitStatus shell_call(App *app);
