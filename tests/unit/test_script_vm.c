// The sandbox, the saved table and the call graph, with no server around them.
#include <lualib.h>

#include "server/script/library.h"
#include "server/script/pattern_cost.h"
#include "server/script/profile.h"
#include "server/script/saved_table.h"
#include "shared/base/random.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static void open_library(lua_State *lua, void *context) {
    (void)context;
    library_open(lua, 1);
}

static Vm *open_vm(void *owner) {
    Vm *vm = vm_create("test.lua", owner);
    vm->cpu_left_us = vm->profiled_left_us = MINUTE_US; // So that a slow machine changes no result.
    assert_true(vm_enter(vm, open_library, NULL));
    return vm;
}

static void run_to_end(lua_State *lua, void *code) {
    lua_State *thread = vm_new_thread(lua);
    vm_load(lua, (Bytes){code, strlen(code)});
    lua_xmove(lua, thread, 1);
    while (vm_resume(lua, thread, 0, "test"))
        continue;
}

static void run(Vm *vm, const char *code) {
    if (!vm_enter(vm, run_to_end, (char *)code)) fail_msg("%s", vm->failure.text);
}

static void assert_stopped(const char *code, const char *reason) {
    Vm *vm = open_vm(NULL);
    if (vm_enter(vm, run_to_end, (char *)code)) fail_msg("this was not stopped: %s", code);
    if (!strstr(vm->failure.text, reason)) fail_msg("%s: %s", code, vm->failure.text);
    vm_destroy(vm);
}

static void the_system_is_out_of_reach(void **state) {
    (void)state;
    Vm *vm = open_vm(NULL);
    run(vm, "assert(not (io or os or debug or package or require or load or loadfile or dofile or "
            "collectgarbage or string.dump or ('').dump or coroutine.running or coroutine.close))");
    vm_destroy(vm);
    assert_stopped(LUA_SIGNATURE "T", "binary chunk");
}

static void the_guarded_library_gives_the_usual_results(void **state) {
    (void)state;
    Vm *vm = open_vm(NULL);
    run(vm,
        "local t = {3, 1, 2} table.sort(t) table.insert(t, 1, 0) table.insert(t, 4)\n"
        "assert(table.remove(t, 2) == 1 and table.concat(t, ',') == '0,2,3,4')\n"
        "assert(select('#', table.unpack(table.move(t, 1, 4, 3))) == 6)\n"
        "assert(('  a b '):match('^%s*(.-)%s*$') == 'a b' and ('a.b'):find('.', 1, true) == 2)\n"
        "assert(('a=1 b=2'):gsub('(%w)=(%w)', '%2=%1') == '1=a 2=b')\n"
        "local lines = 0\n"
        "for a, b in ('key=value\\n'):rep(2000):gmatch('(.-)=(.-)\\n') do\n"
        "  assert(a == 'key' and b == 'value') lines = lines + 1 end\n"
        "assert(lines == 2000)\n"
        "local next = coroutine.wrap(function(a) error(coroutine.yield(a + 1), 0) end)\n"
        "assert(next(1) == 2 and select(2, pcall(next, 'why')) == 'why')\n"
        "assert(select(2, xpcall(error, function(m) return m .. '!' end, 'no', 0)) == 'no!')\n"
        "assert(select(2, xpcall(function(a) coroutine.yield() return a end, error, 7)) == 7)");
    vm_destroy(vm);
}

static void errors_name_the_file_and_line(void **state) {
    (void)state;
    assert_stopped("\r\n\r\nlocal a = b.c", "test.lua:3: attempt to index a nil value");
    assert_stopped("\nif then", "test.lua:2: unexpected symbol");
    assert_stopped("\nerror('bare\\nline', 0)", "test.lua:2: bare?line");
    assert_stopped("\nerror(('x'):rep(60000))", "test.lua:2: xxx");
    assert_stopped("\nerror(setmetatable({}, {__tostring = function() while 1 do end end}))",
                   "test.lua:2: error() was given a table");
    assert_stopped("\nwhile true do end", "test.lua:2: it is over its budget");
    assert_stopped("\nlocal s = ('x'):rep(70000)", "test.lua:2: it makes a string of over 64 kB");
    assert_stopped("\n('x'):rep({})", "test.lua:2: bad argument #1 to 'rep'");
}

#define SPIN "local function spin() while true do end end "
#define CLOSER                                                                                     \
    SPIN "local function hold() local a <close> = setmetatable({}, {__close = spin}) spin() end "

static void nothing_outruns_the_budget(void **state) {
    (void)state;
    static const char *const ENDLESS[] = {
        SPIN "while true do pcall(spin) end",
        SPIN "while true do xpcall(spin, spin) end",
        SPIN "xpcall(error, spin)",
        SPIN "while true do coroutine.resume(coroutine.create(spin)) end",
        "local function f(n) for _ = 1, n > 0 and 4 or 0 do coroutine.wrap(f)(n - 1) end end f(40)",
        CLOSER "hold()",
        CLOSER "pcall(hold)",
        CLOSER "coroutine.wrap(hold)()",
        CLOSER "local c = coroutine.create(hold) coroutine.resume(c) while c do end",
        "string.rep('', 1 << 62)",
        "string.find(('a'):rep(60), ('a*'):rep(20) .. 'b')",
        "string.match(('a'):rep(60), ('a?'):rep(60) .. ('a'):rep(60))",
        "string.gmatch(('('):rep(60000), '%b()')()",
        "string.gsub(('a'):rep(5000), '(.-)(.-)%2b', '')",
        "string.gsub(('a'):rep(60000), '', ('%0'):rep(30000))",
        "table.move({}, 1, 1 << 60, 2)",
        "table.concat(setmetatable({}, {__index = rawlen}), '', math.mininteger, 0)",
        "local t = {} for i = 60, 0, -1 do t[1 << i] = i end table.insert(t, 1, 0)",
    };
    for (size_t i = 0; i < COUNT_OF(ENDLESS); i++)
        assert_stopped(ENDLESS[i], "test.lua:1: it is over its budget");
    static const char *const LISTS[] = {"insert(t, 1, 1)", "remove(t, 1)", "sort(t)", "concat(t)",
                                        "unpack(t)"};
    for (size_t i = 0; i < COUNT_OF(LISTS); i++)
        assert_stopped(path_format("t = setmetatable({}, {__len = function() return 1 << 30 end}) "
                                   "table.%s",
                                   LISTS[i])
                           .text,
                       "__len");
    assert_stopped("setmetatable({}, {__gc = true})", "__gc");
    assert_stopped("local function f() local a <close> = setmetatable({}, {__close = "
                   "function() coroutine.wrap(f)() end}) error() end coroutine.wrap(f)()",
                   "within __close over 4 deep");
}

#define CHAIN "c = {} for _ = 1, 1990 do c = setmetatable({}, {__index = c, __newindex = c}) end "

// Each is within the budget of instructions, and would run to its end if nothing interrupted it.
static void costly_steps_are_stopped_by_processor_time(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"s = ('\\0'):rep(60000) t = s .. 'a'", "for _ = 1, 9000 do local _ = s < t end"},
        {CHAIN, "table.move(c, 1, 300000, 1, {})"},
        {CHAIN, "table.move({}, 1, 300000, 1, c)"},
        {CHAIN, "table.unpack(c, 1, 300000)"},
        {CHAIN, "string.gsub(('a'):rep(60000), '.', c)"},
        {"", "string.gsub(('a'):rep(800), '', ('%0'):rep(14000))"},
        {"", "string.rep('', 20000000)"},
        {"", "string.pack('c30000000', '')"},
        {"t = {} for i = 1, 9000 do t[i] = 1e308 end",
         "string.format(('%.99f'):rep(9000), table.unpack(t))"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Vm *vm = open_vm(NULL);
        run(vm, CASES[i][0]);
        vm->cpu_left_us = VM_CPU_PER_TICK_US;
        assert_false(
            vm_enter(vm, run_to_end, (char *)path_format("%s done = true", CASES[i][1]).text));
        assert_text_contains(vm->failure.text, "processor time");
        assert_int_equal(lua_getglobal(vm->lua, "done"), LUA_TNIL);
        vm_destroy(vm);
    }
}

// Lua's hash of an integer is its remainder by one less than the table's size, a power of two.
static void a_rehash_of_colliding_keys_is_not_begun(void **state) {
    (void)state;
    Vm *colliding = open_vm(NULL);
    run(colliding, "t = {} for i = 1, 16384 do t[i * 32767] = true end");
    colliding->cpu_left_us = VM_CPU_MAX_US;
    assert_false(vm_enter(colliding, run_to_end, "t[-1] = true"));
    assert_text_contains(colliding->failure.text, "processor time");
    lua_getglobal(colliding->lua, "t");
    assert_int_equal(lua_rawgeti(colliding->lua, -1, -1), LUA_TNIL);
    vm_destroy(colliding);
    assert_stopped("t = {} for i = 1, 4000 do t[1 + i * 2^-50] = true end", "share a hash");

    Vm *vm = open_vm(NULL);
    run(vm, "t = {} for i = 1, 30000 do t[i * 2048] = i t['k' .. i] = i end assert(t[4096] == 2)");
    vm_destroy(vm);
}

static void assert_not_compiled(const char *start, const char *piece, const char *end,
                                const char *reason) {
    enum { PIECES = 30000 };
    char *code = NEW(char, PIECES *strlen(piece) + strlen(start) + strlen(end) + 1),
         *at = stpcpy(code, start);
    for (int i = 0; i < PIECES; i++)
        at = stpcpy(at, piece);
    stpcpy(at, end);
    Vm *vm = vm_create("test.lua", NULL);
    assert_false(vm_enter(vm, run_to_end, code));
    assert_text_contains(vm->failure.text, reason);
    vm_destroy(vm);
    memory_free(code);
}

static void source_that_is_slow_to_compile_is_refused(void **state) {
    (void)state;
    assert_not_compiled("a = ", "a or ", "( -- The compiler must not get this far.",
                        "processor time");
    assert_not_compiled("", "goto a ", "::a::", "goto and break over 4096 times");
}

static void long_ranges_honour_metatables(void **state) {
    (void)state;
    Vm *vm = open_vm(NULL);
    run(vm, "local store = {}\n"
            "local t = setmetatable({}, {__index = function(_, i) return i end})\n"
            "local sink = setmetatable({}, {__newindex = store})\n"
            "assert(table.move(t, 1, 40, 2, sink) == sink and store[41] == 40 and #sink == 0)\n"
            "local list = setmetatable({table.unpack(t, 1, 40)}, {})\n"
            "assert(table.move(list, 1, 40, 2) == list and list[41] == 40 and list[3] == 2)\n"
            "table.insert(list, 1, 0) assert(#list == 42 and table.remove(list, 1) == 0)\n"
            "assert(table.concat(list) == '1' .. table.concat(t, '', 1, 40))\n"
            "assert(('ab'):rep(20):gsub('.', t) == ('ab'):rep(20))");
    vm_destroy(vm);
}

static void a_collection_that_is_spread_over_ticks_keeps_what_is_live(void **state) {
    (void)state;
    Vm *vm = open_vm(NULL);
    run(vm, "heap = {} for i = 1, 150000 do heap[i] = {} end t = setmetatable({[{}] = 1}, {})");
    for (int tick = 0; tick < 300; tick++) {
        vm_refill(vm);
        vm->cpu_left_us = MINUTE_US;
        run(vm, "getmetatable(t).__mode = 'k' for _ = 1, 1000 do local garbage = {} end");
        assert_true(vm->memory_bytes < VM_MEMORY_MAX_BYTES / 2 * 3);
    }
    run(vm, "assert(#heap == 150000 and next(t))");
    vm_destroy(vm);
}

static void memory_is_bounded_but_garbage_is_not_counted(void **state) {
    (void)state;
    assert_stopped("local s, t = ('x'):rep(60000), {} "
                   "while true do pcall(function() t[#t + 1] = s .. #t end) end",
                   "test.lua:1: it uses over 16 MB");
    assert_stopped("pcall(string.rep, ('x'):rep(60000), 1e4) while true do end", "over 16 MB");
    assert_stopped("local function f() return 1 + f() end f()", "test.lua:1: ");
    Vm *vm = open_vm(NULL);
    run(vm, "local s, t = ('x'):rep(60000), {} for i = 1, 1000 do t[i % 200] = s .. i end");
    vm_destroy(vm);
}

static void no_table_is_ever_collected_as_weak(void **state) {
    (void)state;
    assert_stopped("setmetatable({}, {__mode = 'k'})", "a script cannot use __mode");
    // One collection is the usual kind, and the other follows a refusal of memory.
    static const char *const COLLECTIONS[] = {"for _ = 1, 50000 do local garbage = {} end",
                                              "local s = ('x'):rep(40000) s = s .. s"};
    for (size_t i = 0; i < COUNT_OF(COLLECTIONS); i++) {
        Vm *vm = open_vm(NULL);
        run(vm, "t = setmetatable({[{}] = true}, {}) getmetatable(t).__mode = 'k'");
        assert_int_equal(vm_enter(vm, run_to_end, (char *)COLLECTIONS[i]), i == 0);
        assert_true(vm->memory_bytes < 1 << 20);
        lua_getglobal(vm->lua, "t");
        lua_pushnil(vm->lua);
        assert_true(lua_next(vm->lua, -2));
        vm_destroy(vm);
    }
}

static void draw_text(Random *random, const char *const *parts, size_t count, char text[64]) {
    int length = 0;
    *text = '\0';
    for (uint32_t i = random_below(random, 8); i > 0; i--)
        length += sprintf(text + length, "%s", parts[random_below(random, (uint32_t)count)]);
}

// If the two went different ways, the rehearsal would say nothing of what the search costs.
static void the_rehearsal_finds_what_lua_finds(void **state) {
    (void)state;
    static const char *const ITEMS[] = {"a", "b", ".", "*",   "+",  "-",    "?",      "(",
                                        ")", "^", "$", "%1",  "%a", "%D",   "[^a]",   "[]-b]",
                                        "[", "]", "%", "(.)", "()", "%b()", "%f[%w]", "[%d(]"};
    static const char *const LETTERS[] = {"a", "b", "aa", "(", ")", "1", "]", "^"};
    lua_State *lua = luaL_newstate();
    luaopen_string(lua);
    Random random = {1};
    int matched_count = 0;
    for (int round = 0; round < 100000; round++, lua_settop(lua, 1)) {
        char pattern[64], text[64];
        draw_text(&random, ITEMS, COUNT_OF(ITEMS), pattern);
        draw_text(&random, LETTERS, COUNT_OF(LETTERS), text);
        const PatternCost cost = pattern_cost(&(PatternSearch){
            SEARCH_REPLACE, {text, strchr(text, 0)}, {pattern, strchr(pattern, 0)}, 0, 99, 100000});
        lua_getfield(lua, 1, "gsub");
        lua_pushstring(lua, text);
        lua_pushstring(lua, pattern);
        lua_pushstring(lua, "");
        if (lua_pcall(lua, 3, 2, 0) != LUA_OK) continue;
        if (cost.matches != lua_tointeger(lua, -1)) fail_msg("'%s' in '%s'", pattern, text);
        matched_count += cost.matches > 0;
    }
    assert_true(matched_count > 10000);
    lua_close(lua);
}

// The saved table ---------------------------------------------------------------------------------

// Through JSON's text, into the global `back`.
static void save_and_restore(lua_State *lua, void *left_out) {
    lua_getglobal(lua, "saved");
    Bytes copy = saved_table_copy(lua, left_out);
    json_t *json = saved_table_to_json(copy);
    bytes_free(&copy);
    char *text = json_dumps(json, 0);
    json_decref(json);
    json = json_loads(text, 0, NULL);
    free(text);
    saved_table_push(lua, json);
    json_decref(json);
    lua_setglobal(lua, "back");
}

static void assert_saved(const char *setup, const char *check, const char *note) {
    Vm *vm = open_vm(NULL);
    Error left_out;
    run(vm, setup);
    assert_true(vm_enter(vm, save_and_restore, &left_out));
    run(vm, check);
    assert_string_equal(left_out.text, note);
    vm_destroy(vm);
}

static void keys_and_numbers_keep_their_types(void **state) {
    (void)state;
    assert_saved(
        "saved = {[5] = 'a', ['5'] = 'b', ['#5'] = 'c', [-1] = false, list = {1, 2.0, {}},"
        "big = math.maxinteger, third = 1 / 3, holes = {[1] = 1, [3] = 3}, [''] = 'é'}",
        "assert(back[5] == 'a' and back['5'] == 'b' and back['#5'] == 'c')\n"
        "assert(back[-1] == false and #back.list == 3 and back[''] == 'é')\n"
        "assert(math.type(back.list[1]) == 'integer' and math.type(back.list[2]) == 'float')\n"
        "assert(back.big == math.maxinteger and back.third == 1 / 3 and back.holes[3] == 3)",
        "");
}

static void what_cannot_be_saved_is_named_and_the_rest_is_kept(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"t[2] = assert", "saved.t[2] is a function"},
        {"t.x = 0 / 0", "saved.t.x is not a finite number"},
        {"t.x = '\\xff'", "saved.t.x is not UTF-8 text"},
        {"t.x = 'a\\0b'", "saved.t.x is not UTF-8 text"},
        {"t.x = '\\u{d800}'", "saved.t.x is not UTF-8 text"},
        {"t.x = '\\u{110000}'", "saved.t.x is not UTF-8 text"},
        {"t.x = 'a\\xc3'", "saved.t.x is not UTF-8 text"},
        {"saved.big = {assert} for i = 2, 50000 do saved.big[i] = i end", "saved.big is too large"},
        {"t[0.5] = 1", "saved.t has a key that is no integer or text"},
        {"t.up = saved", "saved.t.up is a table that it is inside of"},
        {"for _ = 1, 40 do t.x = {} t = t.x end", "saved.t is nested too deeply"},
        {"for _ = 1, 25 do saved.big = {saved.big, saved.big} end", "saved.big is too large"},
        {"local e = {} for i = 1, 100000 do e[i] = 1 end for i = 1, 100000 do e[i] = nil end "
         "saved.big = {} for i = 1, 40000 do saved.big[i] = e end",
         "saved.big is too large"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_saved(
            path_format("local t = {7, 8, 9} saved = {t = t, kept = 1} %s", CASES[i][0]).text,
            "assert(back.kept == 1 and back.t[1] == 7 and back.t[3] == 9)", CASES[i][1]);
    assert_saved("saved = 4", "assert(next(back) == nil)", "saved is not a table");
}

// The call graph ----------------------------------------------------------------------------------

typedef struct {
    Clock base;
    int64_t now_us;
} WorkClock;

static int64_t read_work_clock(Clock *clock) { return ((WorkClock *)clock)->now_us; }

// Time passes only inside work(microseconds).
static int work(lua_State *lua) {
    ((WorkClock *)vm_of(lua)->owner)->now_us += luaL_checkinteger(lua, 1);
    return 0;
}

static CallGraph *profile(const char *code) {
    WorkClock clock = {.base.now_us = read_work_clock};
    Vm *vm = open_vm(&clock);
    lua_register(vm->lua, "work", work);
    CallGraph *graph = vm->graph = call_graph_create(&clock.base);
    run(vm, code);
    vm_destroy(vm);
    assert_int_equal(graph->script_us, clock.now_us);
    return graph;
}

static const GraphFunction *function_at(const CallGraph *graph, int line) {
    uint16_t index = 0;
    while (graph->functions[index].line != line)
        assert_true(++index < graph->function_count);
    return &graph->functions[index];
}

// Of the function at a line: in all, or as called from the one at another.
static void assert_tally(const CallGraph *graph, int line, int caller_line, int calls,
                         int time_us) {
    const GraphFunction *function = function_at(graph, line);
    Tally tally = caller_line ? (Tally){0} : function->tally;
    for (uint16_t i = 0; caller_line && i < function->caller_count; i++)
        if (graph->functions[function->callers[i].function].line == caller_line)
            tally = function->callers[i].tally;
    assert_int_equal(tally.calls, calls);
    assert_int_equal(tally.inclusive_us, time_us);
}

static void recursion_is_timed_once(void **state) {
    (void)state;
    CallGraph *graph = profile("function down(n) work(1) if n > 1 then down(n - 1) end end\n"
                               "function first() down(300) work(5) end\n"
                               "first() down(1)");
    assert_tally(graph, 1, 0, 301, 301);
    assert_tally(graph, 1, 1, 299, 299);
    assert_tally(graph, 1, 2, 1, 300);
    assert_tally(graph, 2, 0, 1, 305);
    assert_int_equal(function_at(graph, 2)->tally.exclusive_us, 0);
    call_graph_destroy(graph);
}

static void tail_calls_belong_to_their_callers(void **state) {
    (void)state;
    CallGraph *graph = profile("function ping(n) work(1) if n > 0 then return pong(n - 1) end end\n"
                               "function pong(n) work(2) return ping(n) end\n"
                               "function first() return ping(1000) end\n"
                               "first() work(50)");
    assert_tally(graph, 3, 0, 1, 3001);
    assert_tally(graph, 1, 3, 1, 3001);
    assert_tally(graph, 2, 1, 1000, 3000);
    assert_tally(graph, 1, 0, 1001, 3001);
    assert_true(graph->stack_count < 20);
    call_graph_destroy(graph);
}

static void errors_and_yields_end_the_time_of_what_they_leave(void **state) {
    CallGraph *graph = profile("function fail() work(3) error('no') end\n"
                               "function produce() work(10) coroutine.yield() work(20) end\n"
                               "function early(c) c() work(100) end\n"
                               "function late(c) c() coroutine.yield() work(200) end\n"
                               "pcall(fail) work(1000) pcall(coroutine.wrap(fail))\n"
                               "local c = coroutine.wrap(produce) early(c) late(c)");
    assert_tally(graph, 1, 0, 2, 6);
    assert_tally(graph, 2, 0, 1, 30);
    assert_tally(graph, 3, 0, 1, 110);
    assert_tally(graph, 4, 0, 1, 220);
    const Path path = scratch_path(*state, "stacks");
    Error error;
    Bytes text;
    assert_true(script_profile_write(graph, path.text, &error));
    assert_true(file_read(path.text, 4096, &text, &error));
    assert_text_contains((char *)text.data, "\ntest;main chunk;work 1000\n");
    assert_text_contains((char *)text.data,
                         "\ntest;main chunk;late (test.lua:4);c;function (test.lua:2);work 20\n");
    bytes_free(&text);
    call_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_system_is_out_of_reach),
        cmocka_unit_test(the_guarded_library_gives_the_usual_results),
        cmocka_unit_test(errors_name_the_file_and_line),
        cmocka_unit_test(nothing_outruns_the_budget),
        cmocka_unit_test(costly_steps_are_stopped_by_processor_time),
        cmocka_unit_test(a_rehash_of_colliding_keys_is_not_begun),
        cmocka_unit_test(source_that_is_slow_to_compile_is_refused),
        cmocka_unit_test(long_ranges_honour_metatables),
        cmocka_unit_test(a_collection_that_is_spread_over_ticks_keeps_what_is_live),
        cmocka_unit_test(memory_is_bounded_but_garbage_is_not_counted),
        cmocka_unit_test(no_table_is_ever_collected_as_weak),
        cmocka_unit_test(the_rehearsal_finds_what_lua_finds),
        cmocka_unit_test(keys_and_numbers_keep_their_types),
        cmocka_unit_test(what_cannot_be_saved_is_named_and_the_rest_is_kept),
        cmocka_unit_test(recursion_is_timed_once),
        cmocka_unit_test(tail_calls_belong_to_their_callers),
        SCRATCH_TEST(errors_and_yields_end_the_time_of_what_they_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
