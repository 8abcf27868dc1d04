#include "server/script/tasks.h"

#include <math.h>

#include "shared/sim/tick_input.h"

enum { WAIT_MAX_SECONDS = 365 * 24 * 60 * 60, TASKS_PER_STEP = 8 };

uint32_t check_ticks(lua_State *lua, int index) {
    const lua_Number seconds = luaL_checknumber(lua, index);
    luaL_argcheck(lua, seconds >= 0 && seconds <= WAIT_MAX_SECONDS, index,
                  "seconds from 0 to a year expected");
    return (uint32_t)MAX(lround(seconds * TICKS_PER_SECOND), 1);
}

static void refuse_more(lua_State *lua) {
    luaL_error(lua, "over %d timers and waiting functions", TASKS_MAX);
}

// Takes the thread or function from the stack.
static void add(Tasks *tasks, lua_State *lua, Task task) {
    if (tasks->count == TASKS_MAX) refuse_more(lua);
    task.reference = luaL_ref(lua, LUA_REGISTRYINDEX);
    tasks->items[tasks->count++] = task;
}

static void drop(lua_State *lua, Task *task) {
    luaL_unref(lua, LUA_REGISTRYINDEX, task->reference);
    task->reference = LUA_NOREF;
}

// Resumes the thread on top of the stack. Returns false if it has ended. Otherwise `tasks->running`
// says when it is next due.
static bool resume(Tasks *tasks, lua_State *lua, Task task, int argument_count) {
    tasks->thread = lua_tothread(lua, -1);
    tasks->running = task;
    tasks->running.due_tick = tasks->tick + 1;
    tasks->running_is_cancelled = false;
    return vm_resume(lua, tasks->thread, argument_count, task.cause) &&
           !tasks->running_is_cancelled;
}

static void begin(Tasks *tasks, lua_State *lua, int argument_count, Task task) {
    lua_State *thread = vm_new_thread(lua);
    lua_insert(lua, -argument_count - 2);
    lua_xmove(lua, thread, argument_count + 1);
    if (resume(tasks, lua, task, argument_count))
        add(tasks, lua, tasks->running);
    else
        lua_pop(lua, 1);
}

void tasks_run(Tasks *tasks, lua_State *lua, int argument_count, const char *cause) {
    begin(tasks, lua, argument_count, (Task){.cause = cause});
}

static void run_due(Tasks *tasks, lua_State *lua, Task *task) {
    if (lua_rawgeti(lua, LUA_REGISTRYINDEX, task->reference) == LUA_TFUNCTION) {
        task->due_tick += task->period_ticks;
        if (task->period_ticks == 0) drop(lua, task);
        begin(tasks, lua, 0, (Task){.id = task->id, .cause = task->cause});
        return;
    }
    if (resume(tasks, lua, *task, 0))
        task->due_tick = tasks->running.due_tick;
    else
        drop(lua, task);
    lua_pop(lua, 1);
}

void tasks_advance(Tasks *tasks) { tasks->tick++; }

void tasks_run_due(Tasks *tasks, lua_State *lua) {
    for (Task *task = tasks->items; task < tasks->items + tasks->count; task++)
        if (task->reference != LUA_NOREF && task->due_tick <= tasks->tick)
            run_due(tasks, lua, task);
    size_t kept = 0;
    for (size_t i = 0; i < tasks->count; i++)
        if (tasks->items[i].reference != LUA_NOREF) tasks->items[kept++] = tasks->items[i];
    tasks->count = kept;
}

// What scripts call -------------------------------------------------------------------------------

static Tasks *tasks_of(lua_State *lua) { return lua_touserdata(lua, lua_upvalueindex(1)); }

static int start_timer(lua_State *lua, bool repeats) {
    Tasks *tasks = tasks_of(lua);
    const uint32_t ticks = check_ticks(lua, 1);
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_settop(lua, 2);
    add(tasks, lua,
        (Task){.id = ++tasks->last_id,
               .due_tick = tasks->tick + ticks,
               .period_ticks = repeats ? ticks : 0,
               .cause = "timer"});
    lua_pushinteger(lua, tasks->last_id);
    return 1;
}

static int call_after(lua_State *lua) { return start_timer(lua, false); }
static int call_every(lua_State *lua) { return start_timer(lua, true); }

static int cancel_timer(lua_State *lua) {
    Tasks *tasks = tasks_of(lua);
    const lua_Integer id = luaL_optinteger(lua, 1, 0);
    if (id == 0) return 0;
    vm_charge(lua, (int64_t)tasks->count / TASKS_PER_STEP);
    for (Task *task = tasks->items; task < tasks->items + tasks->count; task++)
        if (task->id == id) drop(lua, task);
    tasks->running_is_cancelled |= tasks->running.id == id;
    return 0;
}

static int sleep_for(Tasks *tasks, lua_State *lua, uint32_t ticks, lua_KFunction next) {
    if (lua != tasks->thread)
        return luaL_error(lua, "a coroutine cannot wait: start the function with after(0, f)");
    if (!lua_isyieldable(lua))
        return luaL_error(lua, "a condition, or a function that the library calls, cannot wait");
    // A task that waits for the first time needs a free slot. Failing here gives the error a line
    // number.
    if (tasks->count == TASKS_MAX && tasks->running.reference == 0) refuse_more(lua);
    tasks->running.due_tick = tasks->tick + ticks;
    return lua_yieldk(lua, 0, 0, next);
}

int tasks_wait_a_tick(Tasks *tasks, lua_State *lua, lua_KFunction next) {
    return sleep_for(tasks, lua, 1, next);
}

static int wait_for_time(lua_State *lua) {
    return sleep_for(tasks_of(lua), lua, lua_isnoneornil(lua, 1) ? 1 : check_ticks(lua, 1), NULL);
}

// The stack holds the condition and the tick at which to give up.
static int ask_again(lua_State *lua, int status, lua_KContext context) {
    (void)status, (void)context;
    Tasks *tasks = tasks_of(lua);
    lua_settop(lua, 2);
    lua_pushvalue(lua, 1);
    lua_call(lua, 0, 1);
    if (lua_toboolean(lua, -1)) return 1;
    lua_pushboolean(lua, false);
    if ((lua_Integer)tasks->tick >= lua_tointeger(lua, 2)) return 1;
    return tasks_wait_a_tick(tasks, lua, ask_again);
}

static int wait_until(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    const lua_Integer last_tick = lua_isnoneornil(lua, 2)
                                      ? LUA_MAXINTEGER
                                      : (lua_Integer)(tasks_of(lua)->tick + check_ticks(lua, 2));
    lua_settop(lua, 1);
    lua_pushinteger(lua, last_tick);
    return ask_again(lua, LUA_OK, 0);
}

void tasks_open(Tasks *tasks, lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"after", call_after},      {"every", call_every},
                                         {"cancel", cancel_timer},   {"wait", wait_for_time},
                                         {"wait_until", wait_until}, {NULL, NULL}};
    lua_pushglobaltable(lua);
    lua_pushlightuserdata(lua, tasks);
    luaL_setfuncs(lua, FUNCTIONS, 1);
    lua_pop(lua, 1);
}
