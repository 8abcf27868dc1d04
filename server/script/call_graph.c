#include "server/script/call_graph.h"

#include <string.h>

#include "shared/base/memory.h"
#include "shared/base/text.h"

// The open calls of a thread lie on top of those of the thread that resumed it.
struct OpenCall {
    const lua_State *thread; // NULL for the cause.
    const void *closure;
    uint16_t function, caller_index, stack;
    bool is_tail; // A tail call, whose return also ends the call below it.
    int64_t began_us;
};

CallGraph *call_graph_create(Clock *clock) {
    CallGraph *graph = NEW(CallGraph, 1);
    graph->clock = clock;
    graph->stack_count = 1;
    return graph;
}

void call_graph_destroy(CallGraph *graph) {
    if (!graph) return;
    for (uint16_t i = 0; i < graph->function_count; i++)
        memory_free(graph->functions[i].callers);
    memory_free(graph->open);
    memory_free(graph);
}

// A script function is identified by file and line, because its name depends on the caller.
static uint16_t find_function(CallGraph *graph, const char *name, const char *file, int line) {
    GraphFunction *function = graph->functions, *end = function + graph->function_count;
    while (function < end &&
           (function->line != line || strcmp(function->file, file) != 0 ||
            (!*file && strncmp(function->name, name, sizeof function->name - 1) != 0)))
        function++;
    if (function == end && graph->function_count >= GRAPH_FUNCTIONS_MAX - 1) {
        graph->function_count = GRAPH_FUNCTIONS_MAX;
        function = &graph->functions[GRAPH_FUNCTIONS_MAX - 1];
        name = "(others)";
    } else if (function == end) {
        graph->function_count++;
        function->line = line;
        text_copy(function->file, sizeof function->file, file);
    }
    if (!*function->name) text_copy(function->name, sizeof function->name, name);
    return (uint16_t)(function - graph->functions);
}

static uint16_t find_caller(GraphFunction *callee, uint16_t function) {
    for (uint16_t i = 0; i < callee->caller_count; i++)
        if (callee->callers[i].function == function) return i;
    callee->callers = memory_resize(callee->callers, callee->caller_count + 1u, sizeof(Caller));
    callee->callers[callee->caller_count] = (Caller){.function = function};
    return callee->caller_count++;
}

static uint16_t find_stack(CallGraph *graph, uint16_t parent, uint16_t function) {
    if (graph->open_count >= GRAPH_DEPTH_MAX) return parent;
    uint16_t *link = &graph->stacks[parent].first_child;
    for (; *link != 0; link = &graph->stacks[*link].next_sibling)
        if (graph->stacks[*link].function == function) return *link;
    if (graph->stack_count == GRAPH_STACKS_MAX) return parent;
    graph->stacks[graph->stack_count] = (GraphStack){.function = function, .parent = parent};
    return *link = graph->stack_count++;
}

static OpenCall *top(const CallGraph *graph) { return &graph->open[graph->open_count - 1]; }

// Gives the function's total tally and, unless the call is a cause, the tally for its caller.
// Returns how many tallies it gave.
static int tallies_of(CallGraph *graph, const OpenCall *call, Tally *tallies[2]) {
    GraphFunction *function = &graph->functions[call->function];
    tallies[0] = &function->tally;
    if (!call->thread) return 1;
    tallies[1] = &function->callers[call->caller_index].tally;
    return 2;
}

static void push(CallGraph *graph, OpenCall call, bool is_new) {
    if (graph->open_count == graph->open_capacity) {
        graph->open_capacity = 2 * graph->open_capacity + 64;
        graph->open = memory_resize(graph->open, graph->open_capacity, sizeof call);
    }
    call.stack = find_stack(graph, call.thread ? top(graph)->stack : 0, call.function);
    call.began_us = graph->script_us;
    graph->open[graph->open_count++] = call;
    Tally *tallies[2];
    for (int i = tallies_of(graph, &call, tallies); i-- > 0;) {
        tallies[i]->calls += is_new;
        tallies[i]->open_count++;
    }
}

static void pop_to(CallGraph *graph, size_t count) {
    for (; graph->open_count > count; graph->open_count--) {
        Tally *tallies[2];
        for (int i = tallies_of(graph, top(graph), tallies); i-- > 0;)
            if (--tallies[i]->open_count == 0)
                tallies[i]->inclusive_us += graph->script_us - top(graph)->began_us;
    }
}

static void charge_time(CallGraph *graph) {
    const int64_t spent_us = clock_now_us(graph->clock) - graph->read_us;
    graph->script_us += spent_us;
    graph->stacks[top(graph)->stack].exclusive_us += spent_us;
    Tally *tallies[2];
    for (int i = tallies_of(graph, top(graph), tallies); i-- > 0;)
        tallies[i]->exclusive_us += spent_us;
}

static const void *closure_of(lua_State *thread, lua_Debug *call) {
    lua_getinfo(thread, "f", call);
    const void *closure = lua_topointer(thread, -1);
    lua_pop(thread, 1);
    return closure;
}

// Describes `call` as made by the open call on top of the stack.
static OpenCall describe(CallGraph *graph, lua_State *thread, lua_Debug *call) {
    lua_getinfo(thread, "Sn", call);
    const bool is_library = *call->what == 'C';
    const char *name = *call->what == 'm' ? "main chunk" : call->name ? call->name : "";
    const uint16_t function =
        find_function(graph, is_library && !*name ? "(library)" : name,
                      is_library ? "" : call->short_src, MAX(call->linedefined, 0));
    return (OpenCall){.thread = thread,
                      .closure = closure_of(thread, call),
                      .function = function,
                      .caller_index =
                          find_caller(&graph->functions[function], top(graph)->function)};
}

// Lua reports neither the calls that an error or a yield leaves, nor those that a thread has open
// when it is resumed. This puts the call at `level` of the thread's real stack on top of ours.
static void align(CallGraph *graph, lua_State *thread, int level) {
    lua_Debug call;
    if (!lua_getstack(thread, level, &call)) return;
    const void *closure = closure_of(thread, &call);
    for (size_t count = graph->open_count; count > 0; count--) {
        if (graph->open[count - 1].thread != thread || graph->open[count - 1].closure != closure)
            continue;
        pop_to(graph, count);
        return;
    }
    int outermost = level;
    while (outermost < GRAPH_DEPTH_MAX && lua_getstack(thread, outermost + 1, &call))
        outermost++;
    for (; outermost >= level; outermost--) {
        lua_getstack(thread, outermost, &call);
        push(graph, describe(graph, thread, &call), false);
    }
}

// The index of the call that began the chain of tail calls on top of the stack.
static size_t tail_chain_start(const CallGraph *graph) {
    size_t index = graph->open_count - 1;
    while (graph->open[index].is_tail)
        index--;
    return index;
}

// A loop of tail calls can go on for ever. Its first iteration stays open, so that inclusive times
// are right, and each later iteration replaces the one before.
static void push_tail_call(CallGraph *graph, OpenCall call) {
    call.is_tail = true;
    int round = 0;
    for (size_t index = tail_chain_start(graph); index < graph->open_count; index++)
        if (graph->open[index].function == call.function && ++round == 2) pop_to(graph, index);
    push(graph, call, true);
}

void call_graph_record(CallGraph *graph, lua_State *thread, lua_Debug *event) {
    charge_time(graph);
    if (event->event == LUA_HOOKRET) {
        align(graph, thread, 0);
        pop_to(graph, tail_chain_start(graph));
    } else if (event->event == LUA_HOOKTAILCALL) {
        push_tail_call(graph, describe(graph, thread, event));
    } else {
        align(graph, thread, 1);
        push(graph, describe(graph, thread, event), true);
    }
    graph->read_us = clock_now_us(graph->clock);
}

void call_graph_begin(CallGraph *graph, const char *cause) {
    push(graph, (OpenCall){.function = find_function(graph, cause, "", -1)}, true);
    graph->read_us = clock_now_us(graph->clock);
}

void call_graph_end(CallGraph *graph) {
    charge_time(graph);
    pop_to(graph, 0);
}
