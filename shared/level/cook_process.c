#include "shared/level/cook_process.h"

#include <errno.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/level/bundle.h"
#include "shared/settings/options.h"
#include "shared/sim/game.h"
#include "shared/system/process.h"

static void repeat_warnings(const Log *log, char *lines) {
    for (const char *line; (line = strsep(&lines, "\n"));)
        if (*line != '\0') log_warning(log, "%s", line);
}

// A child that fails prints "NAME: reason" as its last line. This moves the reason into `error`.
static void take_reason(char *lines, Error *error) {
    char *newline = strrchr(text_trim(lines), '\n'), *last = newline ? newline + 1 : lines;
    const char *after_name = strstr(last, ": ");
    error_format(error, "%s", after_name ? after_name + 2 : "the map could not be cooked");
    *last = '\0';
}

static bool run_child(const CookProcessDesc *desc, const char *map, SubprocessResult *result,
                      Error *error) {
    const char *arguments[7 + 2 * FOLDER_LIST_MAX] = {
        program_name(PROGRAM_SERVER), "--config=", "--game", desc->game->name, "--cook", map};
    for (int32_t i = 0, count = 6; desc->content && i < desc->content->count; i++) {
        const char *folder = desc->content->items[i].text;
        if (!file_exists(folder)) continue; // --content would refuse one that has been removed.
        arguments[count++] = "--content";
        arguments[count++] = folder;
    }
    if (!subprocess_run(desc->program, arguments, desc->cancelled, result, error))
        return FAIL(error, "cannot cook %s: %s", map, error->text);

    char *lines = (char *)result->messages.data;
    const bool cooked = result->succeeded && result->output.size > 0;
    if (result->fatal_signal)
        error_format(error, "cannot cook %s: out of memory, most likely (the cook ended with: %s)",
                     map, result->fatal_signal);
    else if (!cooked)
        take_reason(lines, error);
    repeat_warnings(desc->log, lines);
    return cooked;
}

static bool read_output(const char *map, Bytes output, PackageSet *packages, Path *script,
                        Error *error) {
    if (!memory_has_room(output.size)) return FAIL(error, "cannot cook %s: out of memory", map);
    *script = path_format("%s", (const char *)output.data);
    const size_t start = MIN(strlen(script->text) + 1, output.size);
    return bundle_read((Bytes){output.data + start, output.size - start}, packages, error);
}

bool cook_process_run(const CookProcessDesc *desc, const char *map, PackageSet *packages,
                      Path *script, Error *error) {
    // With an empty --cook, the child would host a match.
    if (*map == '\0') return FAIL(error, "the map's name is empty");
    SubprocessResult result;
    const bool cooked = run_child(desc, map, &result, error) &&
                        read_output(map, result.output, packages, script, error);
    bytes_free(&result.output);
    bytes_free(&result.messages);
    return cooked;
}

bool cook_process_write(FILE *out, const PackageSet *packages, const Path *script, Error *error) {
    Bytes bundle = bundle_write(packages);
    const bool written = (fwrite(script->text, strlen(script->text) + 1, 1, out) == 1 &&
                          fwrite(bundle.data, bundle.size, 1, out) == 1 && fflush(out) == 0) ||
                         FAIL(error, "cannot write the packages: %s", strerror(errno));
    bytes_free(&bundle);
    return written;
}
