// Chooses the script, and runs it from a match's first tick of play until the next match.
#include "server/script/scripts.h"

#include <string.h>

#include "server/save/json_path.h"
#include "server/script/library.h"
#include "server/script/profile.h"
#include "server/script/saved_table.h"
#include "server/script/script.h"
#include "shared/base/text.h"

// Rebuilding a full `saved` table can take longer than a script's whole budget, so it has its own.
#define RESTORING_MAX_US (500 * MILLISECOND_US)

struct Scripts {
    ScriptsDesc desc;
    Script *script; // NULL if none has started. One that fails stays, so that saves keep its table.
    uint32_t match_number;
    bool start_is_due;
    json_t *offered;            // A save's script data, for the match that starts next.
    json_t *restored;           // The same for this match, until its script has started.
    Path host_file, saved_file; // The only files that server.script may name.
    Error left_out;             // The last save's warning, so that autosaves do not repeat it.
    ScriptProfile profile;
};

static const char *wanted_script(const ScriptsDesc *desc) {
    const char *chosen = desc->settings->server.script.text;
    return *chosen ? chosen : desc->travel->present.script.text;
}

Scripts *scripts_create(const ScriptsDesc *desc, bool resumed, Error *error) {
    const Settings *settings = desc->settings;
    // A resumed server's setting is the save's, and so may be whatever an admin last typed.
    const char *script = resumed ? desc->travel->configured.script.text : wanted_script(desc);
    Path file = {0};
    if (*script && !(script_check(&settings->server.content, script, error) &&
                     script_find(&settings->server.content, script, &file, error)))
        return NULL;
    Scripts *scripts = NEW(Scripts, 1);
    scripts->desc = *desc;
    scripts->start_is_due = true;
    scripts->host_file = file;
    return scripts;
}

static void end_script(Scripts *scripts) {
    if (scripts->script) vm_destroy(scripts->script->vm);
    memory_free(scripts->script);
    scripts->script = NULL;
    json_decref(scripts->restored);
    scripts->restored = NULL;
}

void scripts_destroy(Scripts *scripts) {
    end_script(scripts);
    json_decref(scripts->offered);
    call_graph_destroy(scripts->profile.graph);
    memory_free(scripts);
}

static void report_failure(const Scripts *scripts, const char *script, int line, Error reason) {
    const Log *log = scripts->desc.log;
    text_make_plain(reason.text);
    log_warning(log, "The match goes on without its script: %s", reason.text);
    log_event(log, "script_failed", "{sssiss}", "script", script_name(script).text, "line", line,
              "reason", reason.text);
}

static void run(Scripts *scripts, const World *world, VmJob *job, void *context) {
    Script *script = scripts->script;
    Vm *vm = script->vm;
    if (vm->failed) return;
    script->world = world;
    vm->graph = scripts->profile.running ? scripts->profile.graph : NULL;
    const bool survived = vm_enter(vm, job, context);
    vm->graph = NULL;
    if (survived) return;
    report_failure(scripts, script->path.text, vm->failed_line, vm->failure);
    api_drop_prepared_map(script);
}

// A remote admin can change the setting, and messages quote the file. So it may name only a file
// that the host has already run, and the answer never says whether another exists.
static bool find_chosen(const Scripts *scripts, const char *chosen, Path *path, Error *error) {
    const bool found = script_find(&scripts->desc.settings->server.content, chosen, path, error);
    if (!script_is_path(chosen)) return found;
    return (found && (strcmp(path->text, scripts->host_file.text) == 0 ||
                      strcmp(path->text, scripts->saved_file.text) == 0)) ||
           FAIL(error,
                "a script's file can only be given at start-up: put '%s' in a content "
                "folder, and use its name",
                chosen);
}

// A saved match goes on with the script that it had. That file is assumed to have moved if it is
// gone, or if the server would now run another file of the same name.
static bool follow_save(Scripts *scripts, bool found, Path *path, Error *error) {
    Path saved;
    if (!path_get_from_json(scripts->restored, "file", &saved) || !saved.text[0]) return found;
    const char *file = saved.text;
    ScriptName name = script_name(file);
    if (found && strcmp(script_name(path->text).text, name.text) == 0) return true;
    name.text[strcspn(name.text, ".")] = '\0';
    const char *script = file_exists(file) ? file : name.text;
    return script_find(&scripts->desc.settings->server.content, script, path, error);
}

typedef struct {
    Bytes text;
    json_t *restored;
    uint64_t seed;
} Start;

static void restore_in_lua(lua_State *lua, void *table) {
    if (table)
        saved_table_push(lua, table);
    else
        lua_newtable(lua);
    lua_setglobal(lua, "saved");
}

static void start_in_lua(lua_State *lua, void *context) {
    const Start *start = context;
    Script *script = script_of(lua);
    library_open(lua, start->seed ^ (uint64_t)api_world(lua)->match.number << 32);
    tasks_open(&script->tasks, lua);
    handlers_open(lua);
    lua_newtable(lua);
    api_world_open(lua);
    api_players_open(lua);
    api_travel_open(lua);
    if (script->game_server->functions) luaL_setfuncs(lua, script->game_server->functions, 0);
    lua_setglobal(lua, "game");
    vm_load(lua, start->text);
    tasks_run(&script->tasks, lua, 0, "loading");
    handlers_start(lua, start->restored != NULL);
}

static void start_script(Scripts *scripts, const World *world) {
    const ScriptsDesc *desc = &scripts->desc;
    const Settings *settings = desc->settings;
    const char *chosen = settings->server.script.text;
    const char *wanted = wanted_script(desc);
    if (!*wanted && !scripts->restored) return;
    Path path;
    Error error = {"the save names no script"};
    const bool found =
        *chosen ? find_chosen(scripts, chosen, &path, &error)
                : *wanted && script_find(&settings->server.content, wanted, &path, &error);
    Start start = {.restored = scripts->restored, .seed = desc->seed};
    if (!follow_save(scripts, found, &path, &error) ||
        !script_read(path.text, &start.text, &error)) {
        report_failure(scripts, wanted, 0, error);
        return;
    }
    Script *script = scripts->script = NEW(Script, 1);
    script->log = desc->log;
    script->clock = desc->clock;
    script->travel = desc->travel;
    script->game_server = game_server_of(world->game);
    script->path = path;
    script->name = script_name(path.text);
    script->vm = vm_create(script->name.text, script);
    if (start.restored) scripts->saved_file = path;
    log_event(desc->log, "script", "{sssb}", "script", script->name.text, "resumed",
              start.restored != NULL);
    effects_restore(&script->effects, world, script->game_server->action_names,
                    json_object_get(start.restored, "effects"));
    script->vm->cpu_left_us = RESTORING_MAX_US;
    run(scripts, world, restore_in_lua, json_object_get(start.restored, "table"));
    script->vm->cpu_left_us = VM_CPU_MAX_US;
    run(scripts, world, start_in_lua, &start);
    bytes_free(&start.text);
    if (script->vm->failed) return;
    json_decref(scripts->restored);
    scripts->restored = NULL;
}

void scripts_fill_tick_input(Scripts *scripts, const World *world, TickInput *tick_input) {
    if (scripts->script) effects_fill_tick_input(&scripts->script->effects, world, tick_input);
}

typedef struct {
    const TickInput *tick_input;
    const Events *events;
    bool is_first;
} Tick;

static void tick_in_lua(lua_State *lua, void *context) {
    const Tick *tick = context;
    Tasks *tasks = &script_of(lua)->tasks;
    const bool time_passes = !tick->is_first && !api_world(lua)->paused;
    if (time_passes) tasks_advance(tasks);
    // The `map` event comes before the timers, so that a script can cancel the old map's timers.
    if (tick->tick_input->swap.kind == SWAP_COMMIT) handlers_commit(lua);
    if (time_passes) tasks_run_due(tasks, lua);
    handlers_tick(lua, tick->events);
}

void scripts_tick(Scripts *scripts, const World *world, const TickInput *tick_input,
                  const Events *events) {
    const SwapKind swap = tick_input->swap.kind;
    if (swap == SWAP_TRAVEL || swap == SWAP_SEAMLESS || scripts->offered ||
        world->match.number != scripts->match_number) {
        if (scripts->script) api_drop_prepared_map(scripts->script);
        end_script(scripts);
        scripts->restored = scripts->offered;
        scripts->offered = NULL;
        scripts->match_number = world->match.number;
        scripts->start_is_due = true;
    }
    // A loaded world is paused until all of the save is in it.
    const bool starts = scripts->start_is_due && !world->paused;
    if (starts) {
        scripts->start_is_due = false;
        start_script(scripts, world);
    }
    if (!scripts->script) return;
    if (!starts) vm_refill(scripts->script->vm); // A script starts with a full budget.
    run(scripts, world, tick_in_lua, &(Tick){tick_input, events, starts});
}

typedef struct {
    Bytes table;
    Error left_out;
} Saving;

static void save_in_lua(lua_State *lua, void *context) {
    Saving *saving = context;
    lua_pushglobaltable(lua);
    lua_pushliteral(lua, "saved");
    lua_rawget(lua, -2);
    saving->table = saved_table_copy(lua, &saving->left_out);
}

SavedScript scripts_save(Scripts *scripts, const World *world) {
    Script *script = scripts->script;
    const json_t *unstarted = scripts->offered ? scripts->offered : scripts->restored;
    if (unstarted || !script) return (SavedScript){.json = json_deep_copy(unstarted)};
    Saving saving = {0};
    const int64_t cpu_left_us = script->vm->cpu_left_us;
    vm_enter(script->vm, save_in_lua, &saving);
    script->vm->cpu_left_us = cpu_left_us; // A save is the host's work, and must not stop a script.
    if (*saving.left_out.text && strcmp(saving.left_out.text, scripts->left_out.text) != 0)
        log_warning(scripts->desc.log, "%s: left out of the save: %s", script->name.text,
                    saving.left_out.text);
    scripts->left_out = saving.left_out;
    json_t *json =
        json_pack("{so}", "effects",
                  effects_to_json(&script->effects, world, script->game_server->action_names));
    return (SavedScript){path_put_in_json(json, "file", &script->path), saving.table};
}

void scripts_restore(Scripts *scripts, const SavedScript *saved) {
    json_decref(scripts->offered);
    scripts->offered = saved_script_to_json(saved);
}

void scripts_collect_profile(Scripts *scripts, int64_t now_us) {
    script_profile_collect(&scripts->profile, now_us);
}

bool scripts_run_profile(Scripts *scripts, const char *argument, Error *error) {
    const ScriptsDesc *desc = &scripts->desc;
    return script_profile_run(&scripts->profile, desc->clock, desc->log, argument, error);
}
