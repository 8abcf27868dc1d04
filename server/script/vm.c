#include "server/script/vm.h"

#include <stdlib.h>
#include <string.h>

#include "shared/base/files.h"
#include "shared/base/text.h"

enum { POLL_STEPS = 100, STRING_HEADER_BYTES = 32, COLLECT_MIN_BYTES = 256 << 10 };
// Steps differ in cost, so processor time is the backstop. Unlike the wall clock, it does not run
// while the server is stopped or kept waiting.
#define CPU_PER_TICK_US (8 * MILLISECOND_US)
#define CPU_MAX_US (500 * MILLISECOND_US)
enum { PROFILED_CPU_FACTOR = 8 }; // Taking a profile must not be what stops a script.

static void settle_cpu(Vm *vm) {
    const int64_t now_us = clock_thread_cpu_us();
    vm->cpu_left_us -= (now_us - vm->cpu_read_us) / (vm->graph ? PROFILED_CPU_FACTOR : 1);
    vm->cpu_read_us = now_us;
}

// The first cause is the one that is reported.
#define FAIL_SCRIPT(vm, ...)                                                                       \
    ((vm)->failed ? (void)0 : ((vm)->failed = true, error_format(&(vm)->failure, __VA_ARGS__)))

static void fail_for_memory(Vm *vm) {
    FAIL_SCRIPT(vm, "it uses over %d MB of memory", VM_MEMORY_MAX_BYTES >> 20);
}

// Lua answers a refusal with a collection.
static void *refuse_memory(const Vm *vm) {
    collector_disarm(vm->collector);
    return NULL;
}

// Garbage may take as much again as the limit, until poll() collects it.
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    Vm *vm = context;
    const bool is_string = !block && old_size == LUA_TSTRING;
    if (!block) old_size = 0;
    if (size == 0) {
        free(block);
        vm->memory_bytes -= old_size;
        return NULL;
    }
    if (is_string && size > VM_STRING_MAX_BYTES + STRING_HEADER_BYTES) {
        FAIL_SCRIPT(vm, "it makes a string of over %d kB", VM_STRING_MAX_BYTES >> 10);
        return refuse_memory(vm);
    }
    if (size > old_size && size - old_size > 2 * (size_t)VM_MEMORY_MAX_BYTES - vm->memory_bytes) {
        fail_for_memory(vm);
        return refuse_memory(vm);
    }
    void *resized = realloc(block, size);
    if (resized) vm->memory_bytes += size - old_size;
    return resized;
}

Vm *vm_of(lua_State *lua) {
    void *vm;
    lua_getallocf(lua, &vm);
    return vm;
}

static void note_line(Vm *vm, lua_State *thread) {
    lua_Debug frame;
    for (int level = 0; vm->failed_line == 0 && lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "l", &frame);
        vm->failed_line = MAX(frame.currentline, 0);
    }
}

static void raise_if_failed(Vm *vm, lua_State *lua) {
    if (!vm->failed) return;
    note_line(vm, lua);
    lua_pushboolean(lua, false); // Needs no memory.
    lua_error(lua);
}

static void poll(Vm *vm, lua_State *lua) {
    vm->unpolled_steps = 0;
    if (vm->memory_bytes > vm->collect_at_bytes) {
        collector_run(vm->collector, lua);
        vm->collect_at_bytes = CLAMP(2 * vm->memory_bytes, COLLECT_MIN_BYTES, VM_MEMORY_MAX_BYTES);
    }
    if (vm->memory_bytes > VM_MEMORY_MAX_BYTES) fail_for_memory(vm);
    settle_cpu(vm);
    if (vm->cpu_left_us < 0) FAIL_SCRIPT(vm, "it takes too much processor time");
}

void vm_charge(lua_State *lua, int64_t steps) {
    Vm *vm = vm_of(lua);
    steps = MIN(steps, VM_STEPS_MAX + 1);
    vm->steps_left -= steps;
    vm->unpolled_steps += steps;
    if (vm->steps_left < 0)
        FAIL_SCRIPT(vm, "it is over its budget of instructions; a long loop needs a wait() in it");
    if (!vm->failed && vm->unpolled_steps >= POLL_STEPS) poll(vm, lua);
    raise_if_failed(vm, lua);
}

// Calls are charged too, since the library makes them with no instruction in between. So a script
// that has failed can call nothing, and pcall cannot keep it going.
static void hook(lua_State *lua, lua_Debug *event) {
    const Vm *vm = vm_of(lua);
    if (event->event != LUA_HOOKRET) vm_charge(lua, event->event == LUA_HOOKCOUNT ? POLL_STEPS : 1);
    if (vm->graph && event->event != LUA_HOOKCOUNT) call_graph_hear(vm->graph, lua, event);
}

Vm *vm_create(const char *file, void *owner) {
    Vm *vm = NEW(Vm, 1);
    *vm = (Vm){.file = file, .owner = owner, .steps_left = VM_STEPS_MAX, .cpu_left_us = CPU_MAX_US};
    vm->lua = lua_newstate(allocate, vm);
    if (!vm->lua) abort(); // Out of memory.
    vm->collector = collector_open(vm->lua);
    return vm;
}

void vm_destroy(Vm *vm) {
    if (vm) lua_close(vm->lua);
    memory_free(vm);
}

void vm_refill(Vm *vm) {
    vm->steps_left = MIN(vm->steps_left + VM_STEPS_PER_TICK, VM_STEPS_MAX);
    vm->cpu_left_us = MIN(vm->cpu_left_us + CPU_PER_TICK_US, CPU_MAX_US);
}

// Takes the error on top of the stack. It is not converted, since __tostring is the script's code.
static void fail_for_error(Vm *vm, lua_State *thread) {
    if (vm->failed) return;
    if (lua_type(thread, -1) != LUA_TSTRING) {
        FAIL_SCRIPT(vm, "error() was given a %s, not a message", luaL_typename(thread, -1));
        return;
    }
    const char *text = lua_tostring(thread, -1);
    const size_t file_length = strlen(vm->file);
    if (strncmp(text, vm->file, file_length) == 0 && text[file_length] == ':') {
        char *rest;
        const long line = strtol(text + file_length + 1, &rest, 10);
        if (line > 0 && line <= INT_MAX && strncmp(rest, ": ", 2) == 0) {
            vm->failed_line = (int)line;
            text = rest + 2;
        }
    }
    FAIL_SCRIPT(vm, "%s", text);
}

typedef struct {
    VmJob *job;
    void *context;
} Entry;

static int run_entry(lua_State *lua) {
    const Entry *entry = lua_touserdata(lua, 1);
    lua_pop(lua, 1);
    entry->job(lua, entry->context);
    return 0;
}

bool vm_enter(Vm *vm, VmJob *job, void *context) {
    const bool had_failed = vm->failed;
    Entry entry = {job, context};
    vm->cpu_read_us = clock_thread_cpu_us();
    lua_pushcfunction(vm->lua, run_entry);
    lua_pushlightuserdata(vm->lua, &entry);
    if (lua_pcall(vm->lua, 1, 0, 0) != LUA_OK) fail_for_error(vm, vm->lua);
    lua_settop(vm->lua, 0);
    settle_cpu(vm);
    if (had_failed || !vm->failed) return !vm->failed;
    if (vm->failed_line > 0)
        error_format(&vm->failure, "%s:%d: %s", vm->file, vm->failed_line, vm->failure.text);
    else
        error_format(&vm->failure, "%s: %s", vm->file, vm->failure.text);
    text_make_plain(vm->failure.text);
    return false;
}

void vm_load(lua_State *lua, Bytes text) {
    const Path chunk_name = path_format("=%s", vm_of(lua)->file);
    if (luaL_loadbufferx(lua, (const char *)text.data, text.size, chunk_name.text, "t") != LUA_OK)
        lua_error(lua);
}

// A thread counts its instructions afresh, so it pays in advance for those before its first count.
lua_State *vm_new_thread(lua_State *lua) {
    vm_charge(lua, POLL_STEPS);
    lua_State *thread = lua_newthread(lua);
    lua_sethook(thread, hook, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, POLL_STEPS);
    return thread;
}

bool vm_resume(lua_State *lua, lua_State *thread, int argument_count, const char *cause) {
    Vm *vm = vm_of(lua);
    int result_count;
    if (vm->graph) call_graph_begin(vm->graph, cause);
    const int status = lua_resume(thread, lua, argument_count, &result_count);
    if (vm->graph) call_graph_end(vm->graph);
    if (status == LUA_OK || status == LUA_YIELD)
        lua_pop(thread, result_count);
    else
        fail_for_error(vm, thread);
    if (vm->failed) note_line(vm, thread);
    raise_if_failed(vm, lua);
    return status == LUA_YIELD;
}
