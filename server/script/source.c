#include "server/script/source.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "server/script/vm.h"
#include "shared/base/text.h"
#include "shared/system/text_file.h"

#define EXTENSION ".lua"

ScriptName script_name(const char *path) {
    const char *slash = strrchr(path, '/');
    ScriptName name;
    text_copy(name.text, sizeof name.text, slash ? slash + 1 : path);
    text_make_plain(name.text);
    return name;
}

bool script_is_path(const char *script) {
    const char *dot = strrchr(script, '.');
    return strchr(script, '/') || (dot && strcasecmp(dot, EXTENSION) == 0);
}

static bool resolve(const char *file, Path *path) {
    *path = path_from_root(file);
    return file_exists(file);
}

static bool is_in_folder(const char *folder, const char *name, Path *path) {
    return resolve(path_format("%s/%s" EXTENSION, folder, name).text, path);
}

bool script_find(const FolderList *content, const char *script, Path *path, Error *error) {
    if (script_is_path(script))
        return resolve(script, path) || FAIL(error, "there is no script file '%s'", script);
    for (int32_t i = 0; content && i < content->count; i++) {
        const char *folder = content->items[i].text;
        if (is_in_folder(folder, script, path) ||
            is_in_folder(path_format("%s/scripts", folder).text, script, path))
            return true;
    }
    return is_in_folder(folder_list_game_path(content, "scripts").text, script, path) ||
           FAIL(error, "there is no script named '%s': no content folder has %s" EXTENSION, script,
                script);
}

bool script_read(const char *path, Bytes *text, Error *error) {
    return text_file_read(path, SCRIPT_SIZE_MAX_BYTES, text, error);
}

static void compile(lua_State *lua, void *text) { vm_load(lua, *(const Bytes *)text); }

bool script_check(const FolderList *content, const char *script, Error *error) {
    Path path;
    Bytes text;
    if (!script_find(content, script, &path, error) || !script_read(path.text, &text, error))
        return false;
    const ScriptName name = script_name(path.text);
    Vm *vm = vm_create(name.text, NULL);
    const bool compiled = vm_enter(vm, compile, &text) || FAIL(error, "%s", vm->failure.text);
    vm_destroy(vm);
    bytes_free(&text);
    return compiled;
}
