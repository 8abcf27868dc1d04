// The part of Lua's standard library that a script gets. Whatever could run long in C, or with the
// hook off, is made to pay into the budget first.
#pragma once

#include "server/script/vm.h"

void library_open(lua_State *lua, uint64_t seed); // Inside vm_enter(). The seed is math.random's.
