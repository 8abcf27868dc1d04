// The properties of the map itself that say how it is played.
#include "server/cook/cooker.h"

#include <string.h>
#include <strings.h>

#include "server/cook/map_files.h"
#include "server/script/source.h"
#include "shared/settings/settings.h"

// An unknown mode is only a warning, since a map made for another game may use "mode" otherwise.
static void read_mode(Cooker *cooker, const xmlNode *property) {
    Settings parsed = {0};
    Error error;
    cooker->level->has_mode = settings_apply(&parsed, settings_find("server.mode", &error),
                                             xml_text(property, "value", ""), &error);
    cooker->level->mode = parsed.server.mode;
    if (!cooker->level->has_mode)
        report_warning(cooker->report, property, "the map's mode is left out: %s", error.text);
}

static bool leaves_its_folder(const char *name) {
    return name[0] == '/' || strncmp(name, "../", 3) == 0 || strstr(name, "/../");
}

static bool read_script(Cooker *cooker, const xmlNode *property) {
    const Path value = linked_name(xml_text(property, "value", ""));
    const char *name = value.text, *extension = strrchr(name, '.');
    if (!strpbrk(name, "./")) {
        *cooker->script = path_format("%s", name);
    } else if (!extension || strcasecmp(extension, ".lua") != 0) {
        report_warning(cooker->report, property,
                       "the script '%s' is left out: it is neither a .lua file nor a name", name);
    } else if (leaves_its_folder(name)) {
        return REFUSE(cooker->report, property,
                      "the script '%s' is outside the map's folder; put it beside the map", name);
    } else {
        *cooker->script = linked_file(xml_path(property), name);
        if (!file_exists(cooker->script->text))
            return REFUSE(cooker->report, property, "there is no script '%s'",
                          cooker->script->text);
    }
    return true;
}

// A script name that matches no file is accepted here, and reported when the match starts.
static bool check_script_file(Cooker *cooker, const xmlNode *property) {
    Path path;
    Error missing;
    if (!script_find(cooker->content, cooker->script->text, &path, &missing)) return true;
    return file_is_regular(path.text) ||
           REFUSE(cooker->report, property, "cannot read %s: it is not a regular file", path.text);
}

bool cook_map_properties(Cooker *cooker, const xmlNode *map) {
    const xmlNode *mode = xml_property(map, "mode"), *script = xml_property(map, "script");
    if (mode) read_mode(cooker, mode);
    return !script || (read_script(cooker, script) && check_script_file(cooker, script));
}
