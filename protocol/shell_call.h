// --query and --admin: one visit to a server from the shell, which takes no seat. Both programs
// offer them, so that a machine with only the server can look after it.
#pragma once

#include "shared/system/app.h"

ExitStatus shell_call(App *app);
