#include "server/script/library.h"

#include <lualib.h>
#include <string.h>

#include "server/script/pattern_cost.h"

enum { UNWATCHED_ACCESSES_MAX = 16 };
// Worst cases: a float written with 99 decimals, and control characters written with %q.
enum { FORMATTED_VALUE_US = 8, FORMATTED_BYTES_PER_US = 16 };
enum { COPIES_PER_US = 128 }; // Of a short piece of text.
// From Lua 5.4.6, resetting a thread resets its count of C calls, so Lua no longer limits how
// deeply such resets can be nested.
enum { CLOSING_DEPTH_MAX = 4 };
enum { BYTES_PER_STEP = 16, COMPARED_BYTES_PER_STEP = 1024 };

// A guard replaces a library function, which is its upvalue. It calls that directly from C, so that
// messages and profiles show one call and not two.
static int call_original(lua_State *lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

// Proxies -----------------------------------------------------------------------------------------

// One access to a table with a metatable may walk a chain of 2,000 more, unseen by the hook. A
// proxy turns each access into a call, which the hook sees. Its functions have the table as their
// upvalue.
static int proxy_get(lua_State *lua) {
    lua_gettable(lua, lua_upvalueindex(1));
    return 1;
}

static int proxy_set(lua_State *lua) {
    lua_settable(lua, lua_upvalueindex(1));
    return 0;
}

static int proxy_length(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, lua_upvalueindex(1)));
    return 1;
}

static bool has_metatable(lua_State *lua, int index) {
    if (index > lua_gettop(lua) || !lua_getmetatable(lua, index)) return false;
    lua_pop(lua, 1);
    return true;
}

// Replaces an argument that has a metatable with a proxy for it.
static void use_proxy(lua_State *lua, int index, int64_t access_count) {
    static const luaL_Reg METHODS[] = {
        {"__index", proxy_get}, {"__newindex", proxy_set}, {"__len", proxy_length}, {NULL, NULL}};
    if (access_count <= UNWATCHED_ACCESSES_MAX || !has_metatable(lua, index)) return;
    lua_newtable(lua);
    luaL_newlibtable(lua, METHODS);
    lua_pushvalue(lua, index);
    luaL_setfuncs(lua, METHODS, 1);
    lua_setmetatable(lua, -2);
    lua_replace(lua, index);
}

// Strings -----------------------------------------------------------------------------------------

static TextRange check_text(lua_State *lua, int index) {
    size_t size;
    const char *text = luaL_checklstring(lua, index, &size);
    return (TextRange){text, text + size};
}

static int64_t size_of(TextRange text) { return text.end - text.start; }

static int64_t charge_for_search(lua_State *lua, SearchKind kind, lua_Integer position,
                                 lua_Integer matches_max) {
    const TextRange text = check_text(lua, 1);
    const lua_Integer from = position < 0 ? position + size_of(text) : position - 1;
    const PatternCost cost =
        pattern_cost(&(PatternSearch){kind, text, check_text(lua, 2), (size_t)MAX(from, 0),
                                      matches_max, vm_affordable_steps(vm_of(lua))});
    vm_charge(lua, cost.steps);
    return cost.matches;
}

static int guard_match(lua_State *lua) {
    charge_for_search(lua, SEARCH_FIRST, luaL_optinteger(lua, 3, 1), 1);
    return call_original(lua);
}

static bool has_special_characters(TextRange pattern) {
    for (const char *at = pattern.start; at < pattern.end; at++)
        if (*at != '\0' && strchr("^$*+?.([%-", *at)) return true;
    return false;
}

static int guard_find(lua_State *lua) {
    const TextRange text = check_text(lua, 1), pattern = check_text(lua, 2);
    if (!lua_toboolean(lua, 4) && has_special_characters(pattern)) return guard_match(lua);
    vm_charge(lua, size_of(text) * size_of(pattern) / COMPARED_BYTES_PER_STEP);
    return call_original(lua);
}

// An iterator that has run out would search the rest of the text again each time it is called.
static int next_match(lua_State *lua) {
    if (lua_isnil(lua, lua_upvalueindex(1))) return 0;
    lua_settop(lua, 0);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushnil(lua);
    lua_replace(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_call(lua, 0, LUA_MULTRET);
    if (lua_gettop(lua) > 1) lua_copy(lua, 1, lua_upvalueindex(1));
    return lua_gettop(lua) - 1;
}

static int guard_gmatch(lua_State *lua) {
    charge_for_search(lua, SEARCH_ITERATE, luaL_optinteger(lua, 3, 1), LUA_MAXINTEGER);
    call_original(lua);
    lua_pushcclosure(lua, next_match, 1);
    return 1;
}

static void charge_for_copies(lua_State *lua, int64_t count) {
    vm_charge(lua, count / BYTES_PER_STEP);
    vm_require_time(lua, count / COPIES_PER_US);
}

static int guard_gsub(lua_State *lua) {
    const int64_t matches =
        charge_for_search(lua, SEARCH_REPLACE, 1, luaL_optinteger(lua, 4, LUA_MAXINTEGER));
    if (lua_type(lua, 3) == LUA_TSTRING)
        charge_for_copies(lua, matches * size_of(check_text(lua, 3)));
    if (lua_istable(lua, 3)) use_proxy(lua, 3, matches);
    return call_original(lua);
}

static int guard_format(lua_State *lua) {
    int64_t cost_us = 0;
    for (int index = 2; index <= lua_gettop(lua); index++) {
        const size_t size = lua_type(lua, index) == LUA_TSTRING ? lua_rawlen(lua, index) : 0;
        cost_us += FORMATTED_VALUE_US + (int64_t)size / FORMATTED_BYTES_PER_US;
    }
    vm_require_time(lua, cost_us);
    return call_original(lua);
}

// Repeating an empty string takes no memory, but it does take time.
static int guard_rep(lua_State *lua) {
    const lua_Integer count = luaL_checkinteger(lua, 2);
    charge_for_copies(lua, MAX(count, 0));
    return call_original(lua);
}

// Tables ------------------------------------------------------------------------------------------

// Refuses __len, which could return one length to the guard and another to the library.
static lua_Integer check_length(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argcheck(lua, luaL_getmetafield(lua, 1, "__len") == LUA_TNIL, 1,
                  "a table with __len cannot be used here");
    return (lua_Integer)lua_rawlen(lua, 1);
}

static int64_t charge_for_range(lua_State *lua, lua_Integer first, lua_Integer last) {
    const int64_t count =
        last > first ? (int64_t)MIN((uint64_t)last - (uint64_t)first, INT32_MAX) : 0;
    vm_charge(lua, count);
    return count;
}

static int call_for_range(lua_State *lua, lua_Integer first, lua_Integer last) {
    use_proxy(lua, 1, charge_for_range(lua, first, last));
    return call_original(lua);
}

static int guard_insert(lua_State *lua) {
    const lua_Integer length = check_length(lua);
    return call_for_range(lua, lua_gettop(lua) == 3 ? luaL_checkinteger(lua, 2) : length, length);
}

static int guard_remove(lua_State *lua) {
    const lua_Integer length = check_length(lua);
    return call_for_range(lua, luaL_optinteger(lua, 2, length), length);
}

static int guard_concat(lua_State *lua) {
    const lua_Integer length = check_length(lua);
    return call_for_range(lua, luaL_optinteger(lua, 3, 1), luaL_optinteger(lua, 4, length));
}

static int guard_unpack(lua_State *lua) {
    const lua_Integer length = check_length(lua);
    return call_for_range(lua, luaL_optinteger(lua, 2, 1), luaL_optinteger(lua, 3, length));
}

// table.move returns its destination, which must be the original table and not the proxy.
static int guard_move(lua_State *lua) {
    enum { SOURCE = 1, DESTINATION = 5, RESULT };
    const int64_t count =
        charge_for_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
    luaL_checkinteger(lua, 4);
    lua_settop(lua, DESTINATION);
    // Lua chooses the direction of the copy by whether the two are the same.
    const bool in_place = lua_isnil(lua, DESTINATION) || lua_rawequal(lua, SOURCE, DESTINATION);
    lua_pushvalue(lua, in_place ? SOURCE : DESTINATION);
    use_proxy(lua, SOURCE, count);
    if (in_place)
        lua_copy(lua, SOURCE, DESTINATION);
    else
        use_proxy(lua, DESTINATION, count);
    call_original(lua);
    lua_pushvalue(lua, RESULT);
    return 1;
}

static int is_less(lua_State *lua) {
    lua_pushboolean(lua, lua_compare(lua, 1, 2, LUA_OPLT));
    return 1;
}

// Supplies a comparison function if there is none, so that every comparison triggers the hook.
static int guard_sort(lua_State *lua) {
    check_length(lua);
    if (lua_isnoneornil(lua, 2)) {
        lua_settop(lua, 1);
        lua_pushcfunction(lua, is_less);
    }
    return call_original(lua);
}

// Where Lua turns the hook off --------------------------------------------------------------------

static void refuse_field(lua_State *lua, const char *name) {
    lua_pushstring(lua, name);
    if (lua_rawget(lua, 2) != LUA_TNIL)
        luaL_argerror(lua, 2, lua_pushfstring(lua, "a script cannot use %s", name));
    lua_pop(lua, 1);
}

static int guard_setmetatable(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (lua_istable(lua, 2)) {
        refuse_field(lua, "__gc");
        refuse_field(lua, "__mode");
        collector_watch(lua, 2);
    }
    return call_original(lua);
}

static int handle_unless_failed(lua_State *lua) {
    if (vm_of(lua)->failed) return 1;
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, 1);
    return 1;
}

// The handler is skipped once the script has failed, because it would run inside the hook, where no
// budget applies.
static int guard_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_unless_failed, 1);
    lua_replace(lua, 2);
    return call_original(lua);
}

static int create_coroutine(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_State *thread = vm_new_thread(lua);
    lua_pushvalue(lua, 1);
    lua_xmove(lua, thread, 1);
    return 1;
}

// The function that coroutine.wrap returns. Its upvalues are coroutine.resume and the thread. Lua's
// version would close a thread that the hook has stopped, and so run its __close with the hook off.
static int resume_wrapped(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_insert(lua, 1);
    const int count = call_original(lua);
    if (lua_toboolean(lua, -count)) return count - 1;
    vm_charge(lua, 1);
    lua_State *thread = lua_tothread(lua, lua_upvalueindex(2));
    if (lua_status(thread) > LUA_YIELD) {
        Vm *vm = vm_of(lua);
        if (vm->closing_depth == CLOSING_DEPTH_MAX)
            return luaL_error(lua, "coroutines fail within __close over %d deep",
                              CLOSING_DEPTH_MAX);
        lua_pushvalue(lua, -1);
        lua_xmove(lua, thread, 1);
        vm->closing_depth++;
        lua_resetthread(thread);
        vm->closing_depth--;
        lua_xmove(thread, lua, 1);
    }
    return lua_error(lua);
}

static int wrap_coroutine(lua_State *lua) {
    create_coroutine(lua);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, -2);
    lua_pushcclosure(lua, resume_wrapped, 2);
    return 1;
}

// -------------------------------------------------------------------------------------------------

static const struct {
    const char *library, *name;
    lua_CFunction guard;  // NULL removes the function.
    const char *original; // The function to wrap, if that is not `name`.
} CHANGES[] = {
    {LUA_GNAME, "collectgarbage", NULL, NULL},
    {LUA_GNAME, "dofile", NULL, NULL},
    {LUA_GNAME, "load", NULL, NULL},
    {LUA_GNAME, "loadfile", NULL, NULL},
    {LUA_GNAME, "print", NULL, NULL},
    {LUA_GNAME, "warn", NULL, NULL},
    {LUA_GNAME, "setmetatable", guard_setmetatable, NULL},
    {LUA_GNAME, "xpcall", guard_xpcall, NULL},
    {LUA_COLIBNAME, "close", NULL, NULL}, // In Lua 5.4.4, a chain of them overflows the C stack.
    {LUA_COLIBNAME, "create", create_coroutine, NULL},
    {LUA_COLIBNAME, "running", NULL, NULL}, // A script could resume a task with it.
    {LUA_COLIBNAME, "wrap", wrap_coroutine, "resume"},
    {LUA_STRLIBNAME, "dump", NULL, NULL},
    {LUA_STRLIBNAME, "find", guard_find, NULL},
    {LUA_STRLIBNAME, "format", guard_format, NULL},
    {LUA_STRLIBNAME, "gmatch", guard_gmatch, NULL},
    {LUA_STRLIBNAME, "gsub", guard_gsub, NULL},
    {LUA_STRLIBNAME, "match", guard_match, NULL},
    {LUA_STRLIBNAME, "rep", guard_rep, NULL},
    {LUA_TABLIBNAME, "concat", guard_concat, NULL},
    {LUA_TABLIBNAME, "insert", guard_insert, NULL},
    {LUA_TABLIBNAME, "move", guard_move, NULL},
    {LUA_TABLIBNAME, "remove", guard_remove, NULL},
    {LUA_TABLIBNAME, "sort", guard_sort, NULL},
    {LUA_TABLIBNAME, "unpack", guard_unpack, NULL},
};

void library_open(lua_State *lua, uint64_t seed) {
    static const luaL_Reg LIBRARIES[] = {
        {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_MATHLIBNAME, luaopen_math}, {LUA_STRLIBNAME, luaopen_string},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
        luaL_requiref(lua, LIBRARIES[i].name, LIBRARIES[i].func, true);
        lua_pop(lua, 1);
    }
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        lua_getglobal(lua, CHANGES[i].library);
        if (CHANGES[i].guard) {
            lua_getfield(lua, -1, CHANGES[i].original ? CHANGES[i].original : CHANGES[i].name);
            lua_pushcclosure(lua, CHANGES[i].guard, 1);
        } else {
            lua_pushnil(lua);
        }
        lua_setfield(lua, -2, CHANGES[i].name);
        lua_pop(lua, 1);
    }
    lua_getglobal(lua, LUA_MATHLIBNAME);
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, (lua_Integer)(seed >> 1));
    lua_call(lua, 1, 0);
    lua_pop(lua, 1);
}
