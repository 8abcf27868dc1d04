// A Lua state on a budget. Script code runs only in threads that vm_resume() drives, and the host
// touches the state only inside vm_enter(), so no error can reach Lua's panic.
#pragma once

#include <lauxlib.h>

#include "server/script/call_graph.h"
#include "server/script/collector.h"
#include "server/script/cpu_timer.h"
#include "server/script/rehash_cost.h"
#include "shared/base/error.h"
#include "shared/base/memory.h"

enum {
    VM_MEMORY_MAX_BYTES = 16 << 20,
    VM_STRING_MAX_BYTES = 64 << 10, // This bounds the cost of one instruction.
    VM_STEPS_PER_TICK = 100000,     // A step is one instruction, or equal work inside the library.
    VM_STEPS_MAX = 2000000,         // Unused steps accumulate up to this many.
};

// Steps differ in cost, so processor time has a budget too. Unlike the wall clock, it does not run
// while the server is stopped or kept waiting.
#define VM_CPU_PER_TICK_US (8 * MILLISECOND_US)
#define VM_CPU_MAX_US (25 * MILLISECOND_US) // Unused time accumulates up to this much.

typedef enum {
    COLLECTION_NONE,
    COLLECTION_WAITING, // Under way, and has had its slice of this tick.
    COLLECTION_DUE,     // Under way, and goes on when the script next runs.
} Collection;

typedef struct {
    lua_State *lua;
    const char *file; // The name in error messages.
    void *owner;
    CallGraph *graph; // NULL unless a profile is being taken.

    Collector collector;
    Collection collection;
    size_t memory_bytes, collect_at_bytes;
    HashParts hash_parts;
    int closing_depth; // Of wrapped coroutines that have failed.
    int64_t steps_left;
    CpuTimer timer;
    int64_t cpu_left_us;
    int64_t profiled_left_us; // How much more of this tick a profile may time.

    // A failure is final: pcall cannot catch it.
    bool failed;
    int failed_line; // 0 if none is known.
    Error failure;
} Vm;

Vm *vm_create(const char *file, void *owner); // Both must outlive it.
void vm_destroy(Vm *vm);
Vm *vm_of(lua_State *lua);
void vm_refill(Vm *vm); // Once a tick.

// Runs host code that may raise errors. False if the script has failed, now or before.
typedef void VmJob(lua_State *lua, void *context);
bool vm_enter(Vm *vm, VmJob *job, void *context);

// These are for inside vm_enter(). They raise an error if the script fails.
void vm_load(lua_State *lua, Bytes text); // Pushes it as a function.
lua_State *vm_new_thread(lua_State *lua); // Pushes it too.
// True if the thread has yielded, and false if it has ended. `cause` is its root in a profile.
bool vm_resume(lua_State *lua, lua_State *thread, int argument_count, const char *cause);
// Charges the budget before work is done. The script fails if it lacks the steps or the time.
void vm_charge(lua_State *lua, int64_t steps);
int64_t vm_affordable_steps(const Vm *vm); // The most that vm_charge() would accept.
// Before work that nothing can interrupt. The script fails unless it has this much time left.
void vm_require_time(lua_State *lua, int64_t cpu_us);
