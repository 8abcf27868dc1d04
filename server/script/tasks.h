// Every handler and timer runs as a task: a thread of its own, which may wait.
#pragma once

#include "server/script/vm.h"

enum { TASKS_MAX = 4096 }; // The limit on timers plus waiting tasks.

typedef struct {
    int reference; // In Lua's registry: a thread, or a timer's function. LUA_NOREF once it is over.
    lua_Integer id; // A timer's, which its runs share; otherwise 0.
    uint64_t due_tick;
    uint32_t period_ticks; // Of a timer that repeats.
    const char *cause;
} Task;

// All zeros is empty.
typedef struct {
    uint64_t tick; // Counts ticks of play, and stops during a pause.
    lua_Integer last_id;
    size_t count;
    Task items[TASKS_MAX]; // In the order in which they began to wait.
    lua_State *thread;     // The thread that is running.
    Task running;          // The task that the running thread becomes if it waits.
    bool running_is_cancelled;
} Tasks;

// These three are for inside vm_enter().
void tasks_open(Tasks *tasks, lua_State *lua); // Adds after, every, cancel, wait and wait_until.
// Takes a function and its arguments from the stack, and runs it until it waits or ends.
void tasks_run(Tasks *tasks, lua_State *lua, int argument_count, const char *cause);
// Counts one tick. A wait that begins afterwards is due in the next tick at the earliest.
void tasks_advance(Tasks *tasks);
void tasks_run_due(Tasks *tasks, lua_State *lua);

// Yields from an API function, which continues as `next` in the next tick. Return its result.
int tasks_wait_a_tick(Tasks *tasks, lua_State *lua, lua_KFunction next);
uint32_t check_ticks(lua_State *lua, int index); // An argument in seconds. At least one tick.
