// A script's `saved` table, to JSON and back. A list is an array. Any other table is an object, in
// which the integer key 5 is written "#5", and a text key that starts with # gets a second one.
#pragma once

#include <jansson.h>

#include "server/script/vm.h"

enum { SAVED_VALUES_MAX = 50000, SAVED_TEXT_MAX_BYTES = 1 << 20, SAVED_DEPTH_MAX = 32 };

// Building JSON is slow, so the tick thread only makes a flat copy, which any thread can convert.
// This takes the table on top of the stack, and neither raises errors nor runs script code. What
// cannot be saved is left out, and `left_out` then says what and why; otherwise it is empty.
Bytes saved_table_copy(lua_State *lua, Error *left_out);
json_t *saved_table_to_json(Bytes copy);

void saved_table_push(lua_State *lua, json_t *json); // Inside vm_enter().
