#include "shared/level/cook_process.h"

#include <errno.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/base/wire.h"
#include "shared/settings/options.h"
#include "shared/sim/game.h"
#include "shared/system/process.h"

enum { HEADER_SIZE_MAX = PACKAGE_NAME_SIZE + 8 }; // Of the bundle, or of a package in it.

Bytes bundle_write(const PackageSet *packages) {
    size_t capacity = HEADER_SIZE_MAX;
    for (uint16_t i = 0; i < packages->count; i++)
        capacity += HEADER_SIZE_MAX + packages->items[i].bytes.size;
    const Bytes bundle = bytes_alloc(capacity);
    Wire wire = wire_writer(bundle.data, bundle.size);
    wire_range(&wire, packages->count, 1, PACKAGES_MAX);
    for (uint16_t i = 0; i < packages->count; i++) {
        Package package = packages->items[i];
        wire_text(&wire, package.name, sizeof package.name);
        wire_range(&wire, (uint32_t)package.bytes.size, 1, PACKAGE_SIZE_MAX);
        wire_bytes(&wire, package.bytes.data, package.bytes.size);
    }
    return (Bytes){bundle.data, wire_size(&wire)};
}

bool bundle_read(Bytes bundle, PackageSet *packages, Error *error) {
    Wire wire = wire_reader(bundle.data, bundle.size);
    const uint32_t count = wire_range(&wire, 0, 1, PACKAGES_MAX);
    *packages = (PackageSet){.items = NEW(Package, count)};
    while (packages->count < count) {
        char name[PACKAGE_NAME_SIZE];
        wire_text(&wire, name, sizeof name);
        const size_t size = wire_range(&wire, 0, 1, PACKAGE_SIZE_MAX);
        const uint8_t *data = NULL;
        wire_span(&wire, &data, size);
        if (wire.failed) break;
        packages->items[packages->count++] = package_make(name, bytes_copy(data, size));
    }
    if (wire_done(&wire)) return true;
    package_set_free(packages);
    return FAIL(error, "the cooked map is cut short or damaged");
}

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
    // An empty --cook would make the child host a match.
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
