// A profile of a script: calls and time for each function, for each of its callers, and for each
// stack. Lua's hook feeds it. The profiler's own time is left out.
#pragma once

#include <lua.h>

#include "shared/system/clock.h"

enum {
    GRAPH_FUNCTIONS_MAX = 2048, // Further functions are counted together as "(others)".
    GRAPH_STACKS_MAX = 16384,   // A further stack is counted as its parent.
    GRAPH_DEPTH_MAX = 100,      // A deeper stack is counted as its parent.
};

typedef struct {
    uint64_t calls;
    int64_t inclusive_us, exclusive_us;
    uint32_t open_count; // In a recursion, only the outermost call adds to the inclusive time.
} Tally;

typedef struct {
    uint16_t function;
    Tally tally;
} Caller;

typedef struct {
    char name[48], file[LUA_IDSIZE]; // `file` is empty for a library function and for a cause.
    int line;
    Tally tally;
    uint16_t caller_count;
    Caller *callers;
} GraphFunction;

// A stack is its innermost function and its parent. Number 0 is the empty one.
typedef struct {
    uint16_t function, parent, first_child, next_sibling;
    int64_t exclusive_us;
} GraphStack;

typedef struct OpenCall OpenCall;

typedef struct {
    Clock *clock;
    uint16_t function_count, stack_count;
    GraphFunction functions[GRAPH_FUNCTIONS_MAX];
    GraphStack stacks[GRAPH_STACKS_MAX];
    OpenCall *open;
    size_t open_count, open_capacity;
    int64_t script_us; // The script's own time, in all.
    int64_t read_us;   // When the script's code last resumed.
} CallGraph;

CallGraph *call_graph_create(Clock *clock);
void call_graph_destroy(CallGraph *graph);

// Call these around each run of script code. `cause`, such as "on join", is the root of its stacks.
void call_graph_begin(CallGraph *graph, const char *cause);
void call_graph_end(CallGraph *graph);
void call_graph_record(CallGraph *graph, lua_State *thread,
                       lua_Debug *event); // A call or a return.
