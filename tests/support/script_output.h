// What a rig's level script has printed. The script's file must be named level.lua.
#pragma once

#include "tests/support/rig.h"

Path script_output(Rig *rig); // With | after each line.
void script_run_until_printed(Rig *rig, const char *text);
