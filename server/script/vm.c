#include "server/script/vm.h"

#include <stdlib.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/system/files.h"

// One instruction can take a millisecond, so the hook runs every few instructions.
enum { HOOK_STEPS = 8, THREAD_STEPS = 100 };
enum { STRING_HEADER_BYTES = 32, COLLECT_MIN_BYTES = 256 << 10 };
enum { COLLECT_URGENT_BYTES = VM_MEMORY_MAX_BYTES / 2 * 3 };
#define COLLECT_SLICE_US (3 * MILLISECOND_US)
// Estimates of work that nothing can interrupt: a library function's, and filling a large block.
enum { STEPS_PER_US = 64, FILLED_BYTES_PER_US = 1024, LARGE_BLOCK_BYTES = 64 << 10 };
// Profiling must not push a script over its budget, so only a fraction of profiled time is charged.
// Only the start of a costly tick is profiled, so that the discount cannot lengthen the tick much.
enum { PROFILED_CPU_FACTOR = 8 };
#define PROFILED_PER_TICK_US (10 * MILLISECOND_US)
enum { COMPILED_BYTES_PER_POLL = 256, JUMPS_MAX = 4096 };

static bool is_profiled(const Vm *vm) { return vm->graph && vm->profiled_left_us > 0; }

static void settle_cpu(Vm *vm, int64_t spent_us) {
    const bool profiled = is_profiled(vm);
    vm->cpu_left_us -= profiled ? spent_us / PROFILED_CPU_FACTOR : spent_us;
    if (profiled) vm->profiled_left_us -= spent_us;
}

// The first cause is the one that is reported.
#define FAIL_SCRIPT(vm, ...)                                                                       \
    ((vm)->failed ? (void)0 : ((vm)->failed = true, error_format(&(vm)->failure, __VA_ARGS__)))

static void fail_for_memory(Vm *vm) {
    FAIL_SCRIPT(vm, "it uses over %d MB of memory", VM_MEMORY_MAX_BYTES >> 20);
}

static bool check_time(Vm *vm, int64_t needed_us) {
    settle_cpu(vm, cpu_timer_poll(&vm->timer));
    if (vm->cpu_left_us >= needed_us) return true;
    FAIL_SCRIPT(vm, "it takes too much processor time; a long loop needs a wait() in it");
    return false;
}

// Lua runs an emergency collection when an allocation fails.
static void *refuse_memory(const Vm *vm) {
    collector_disarm(vm->collector);
    return NULL;
}

// The trial and the rehash itself take about as long, so each may have half of the time left.
static bool can_afford_rehash(Vm *vm, size_t size) {
    const int64_t cost_us = rehash_cost_us(&vm->hash_parts, size, vm->cpu_left_us / 2);
    return cost_us == 0 || (!vm->failed && check_time(vm, cost_us));
}

// Allows twice the memory limit, because garbage counts until collect_if_due() collects it.
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    Vm *vm = context;
    const bool is_string = !block && old_size == LUA_TSTRING;
    const bool is_untyped = !block && old_size == 0;
    if (!block) old_size = 0;
    if (size == 0) {
        hash_parts_remove(&vm->hash_parts, block, old_size);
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
    if (size > old_size + LARGE_BLOCK_BYTES && !vm->failed &&
        !check_time(vm, (int64_t)(size - old_size) / FILLED_BYTES_PER_US))
        return refuse_memory(vm);
    if (is_untyped && !can_afford_rehash(vm, size)) return refuse_memory(vm);
    hash_parts_remove(&vm->hash_parts, block, old_size);
    void *resized = realloc(block, size);
    if (!resized) return NULL;
    vm->memory_bytes += size - old_size;
    if (is_untyped) hash_parts_add(&vm->hash_parts, resized, size);
    return resized;
}

Vm *vm_of(lua_State *lua) {
    void *vm;
    lua_getallocf(lua, &vm);
    return vm;
}

static void note_line(Vm *vm, lua_State *thread) {
    lua_Debug call;
    for (int level = 0; vm->failed_line == 0 && lua_getstack(thread, level, &call); level++) {
        lua_getinfo(thread, "l", &call);
        vm->failed_line = MAX(call.currentline, 0);
    }
}

static void raise_if_failed(Vm *vm, lua_State *lua) {
    if (!vm->failed) return;
    note_line(vm, lua);
    lua_pushboolean(lua, false); // Needs no memory.
    lua_error(lua);
}

// Returns whether the collection is complete. A script may have set __mode since the last slice.
static bool collect_slice(Vm *vm, lua_State *lua, int64_t longest_us) {
    collector_disarm(vm->collector);
    const int64_t until_left_us = vm->cpu_left_us - longest_us;
    while (!collector_step(lua))
        if (!check_time(vm, 0) || vm->cpu_left_us < until_left_us) return false;
    return true;
}

// A long collection is spread over ticks, unless the script is making garbage too fast for that.
static void collect_if_due(Vm *vm, lua_State *lua) {
    const bool urgent = vm->memory_bytes > COLLECT_URGENT_BYTES;
    const bool due = vm->collection == COLLECTION_NONE ? vm->memory_bytes > vm->collect_at_bytes
                                                       : vm->collection == COLLECTION_DUE;
    if (vm->failed || !(due || urgent)) return;
    const bool was_spread = vm->collection != COLLECTION_NONE;
    vm->collection = COLLECTION_WAITING;
    if (!collect_slice(vm, lua, urgent ? NEVER_US : COLLECT_SLICE_US)) return;
    // A collection that was spread over ticks misses the garbage made meanwhile, so collect again
    // before applying the limit.
    if (was_spread && vm->memory_bytes > VM_MEMORY_MAX_BYTES && !collect_slice(vm, lua, NEVER_US))
        return;
    vm->collection = COLLECTION_NONE;
    vm->collect_at_bytes = CLAMP(2 * vm->memory_bytes, COLLECT_MIN_BYTES, VM_MEMORY_MAX_BYTES);
    if (vm->memory_bytes > VM_MEMORY_MAX_BYTES) fail_for_memory(vm);
}

void vm_require_time(lua_State *lua, int64_t cpu_us) {
    Vm *vm = vm_of(lua);
    check_time(vm, cpu_us);
    raise_if_failed(vm, lua);
}

void vm_charge(lua_State *lua, int64_t steps) {
    Vm *vm = vm_of(lua);
    steps = MIN(steps, VM_STEPS_MAX + 1);
    vm->steps_left -= steps;
    if (vm->steps_left < 0)
        FAIL_SCRIPT(vm, "it is over its budget of instructions; a long loop needs a wait() in it");
    collect_if_due(vm, lua);
    vm_require_time(lua, (steps + STEPS_PER_US - 1) / STEPS_PER_US);
}

int64_t vm_affordable_steps(const Vm *vm) {
    return MIN(vm->steps_left, vm->cpu_left_us * STEPS_PER_US);
}

// Calls are charged too, since the library makes them with no instruction in between. So a script
// that has failed can call nothing, and pcall cannot keep it going.
static void hook(lua_State *lua, lua_Debug *event) {
    const Vm *vm = vm_of(lua);
    if (event->event != LUA_HOOKRET) vm_charge(lua, event->event == LUA_HOOKCOUNT ? HOOK_STEPS : 1);
    if (is_profiled(vm) && event->event != LUA_HOOKCOUNT) call_graph_record(vm->graph, lua, event);
}

Vm *vm_create(const char *file, void *owner) {
    Vm *vm = NEW(Vm, 1);
    *vm = (Vm){.file = file,
               .owner = owner,
               .steps_left = VM_STEPS_MAX,
               .cpu_left_us = VM_CPU_MAX_US,
               .profiled_left_us = PROFILED_PER_TICK_US};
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
    // A failed allocation makes Lua collect everything at once, so the budget reserves time for
    // that.
    const int64_t kept_us =
        MIN((int64_t)(vm->memory_bytes >> 20) * MILLISECOND_US, VM_CPU_MAX_US / 2);
    vm->cpu_left_us = MIN(vm->cpu_left_us + VM_CPU_PER_TICK_US, VM_CPU_MAX_US - kept_us);
    if (vm->collection == COLLECTION_WAITING) vm->collection = COLLECTION_DUE;
    vm->profiled_left_us = PROFILED_PER_TICK_US;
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
    vm->timer = cpu_timer_start();
    lua_pushcfunction(vm->lua, run_entry);
    lua_pushlightuserdata(vm->lua, &entry);
    if (lua_pcall(vm->lua, 1, 0, 0) != LUA_OK) fail_for_error(vm, vm->lua);
    lua_settop(vm->lua, 0);
    if (!vm->failed && hash_parts_are_degenerate(&vm->hash_parts))
        FAIL_SCRIPT(vm, "thousands of its number keys share a hash, which makes its tables slow");
    settle_cpu(vm, cpu_timer_read(&vm->timer));
    if (had_failed || !vm->failed) return !vm->failed;
    if (vm->failed_line > 0)
        error_format(&vm->failure, "%s:%d: %s", vm->file, vm->failed_line, vm->failure.text);
    else
        error_format(&vm->failure, "%s: %s", vm->file, vm->failure.text);
    text_make_plain(vm->failure.text);
    return false;
}

// Some source takes quadratic time to compile, so the compiler gets it a piece at a time.
static const char *read_piece(lua_State *lua, void *context, size_t *size) {
    vm_require_time(lua, 0);
    Bytes *unread = context;
    const char *piece = (const char *)unread->data;
    *size = MIN(unread->size, COMPILED_BYTES_PER_POLL);
    unread->data += *size;
    unread->size -= *size;
    return piece;
}

static size_t count_occurrences(Bytes text, const char *word) {
    const size_t length = strlen(word);
    size_t count = 0;
    for (size_t at = 0; at + length <= text.size; at++)
        count += text.data[at] == (uint8_t)*word && memcmp(text.data + at, word, length) == 0;
    return count;
}

void vm_load(lua_State *lua, Bytes text) {
    // Lua resolves all the jumps to one label in a single step, which takes quadratic time.
    if (count_occurrences(text, "goto") + count_occurrences(text, "break") > JUMPS_MAX)
        luaL_error(lua, "it has the words goto and break over %d times", JUMPS_MAX);
    const Path chunk_name = path_format("=%s", vm_of(lua)->file);
    if (lua_load(lua, read_piece, &text, chunk_name.text, "t") != LUA_OK) lua_error(lua);
}

// A new thread starts its instruction count at zero, so those before its first hook are prepaid.
lua_State *vm_new_thread(lua_State *lua) {
    vm_charge(lua, THREAD_STEPS);
    lua_State *thread = lua_newthread(lua);
    lua_sethook(thread, hook, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, HOOK_STEPS);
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
