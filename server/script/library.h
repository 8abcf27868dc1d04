// The part of Lua's standard library that a script gets. A function that could run long in C, or
// with the hook off, is wrapped so that it charges the script's budget first.
#pragma once

#include "server/script/vm.h"

void library_open(lua_State *lua, uint64_t seed); // Inside vm_enter(). The seed is math.random's.
