#include "shared/base/settings_file.h"

#include <ctype.h>
#include <ini.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "shared/base/text.h"

// Where a setting is in a file, or would go.
typedef struct {
    const char *name;
    const char *line, *unread;
    const char *entry;       // The line of the last that sets it; or NULL.
    const char *section_end; // After the last entry of its section; or NULL.
} Search;

static char *next_line(char *line, int capacity, void *user) {
    Search *search = user;
    if (*search->unread == '\0') return NULL;
    search->line = search->unread;
    text_take_line(&search->unread, line, (size_t)capacity);
    return line;
}

static int note_entry(void *user, const char *section, const char *key, const char *value) {
    (void)value;
    Search *search = user;
    const SettingName name = settings_name_in_file(section, key);
    if (strcasecmp(name.text, search->name) == 0) search->entry = search->line;
    if (*section && strncasecmp(name.text, search->name, strcspn(search->name, ".") + 1) == 0)
        search->section_end = search->unread;
    return true;
}

// The blanks before a comment, or else the end of the line.
static const char *end_of_value(const char *at) {
    for (; *at && !strchr("\r\n", *at); at++) {
        if (!isblank((unsigned char)*at)) continue;
        const char *mark = at + strspn(at, " \t");
        if (*mark == ';' || (*mark == '#' && isblank((unsigned char)mark[1]))) break;
    }
    return at;
}

static void write_with(FILE *out, const char *text, const char *name, const char *value) {
    Search search = {.name = name, .unread = text};
    ini_parse_stream(next_line, &search, note_entry, &search);
    if (search.entry) {
        const char *old = search.entry + strcspn(search.entry, "=:") + 1;
        fprintf(out, "%.*s %s%s", (int)(old - text), text, value, end_of_value(old));
        return;
    }
    const char *at = search.section_end ? search.section_end : strchr(text, '\0');
    const char *newline = strstr(text, "\r\n") ? "\r\n" : "\n";
    const int section_length = (int)strcspn(name, ".");
    fprintf(out, "%.*s%s", (int)(at - text), text, at > text && at[-1] != '\n' ? newline : "");
    if (!search.section_end)
        fprintf(out, "%s[%.*s]%s", *text ? newline : "", section_length, name, newline);
    fprintf(out, "%s = %s%s%s", name + section_length + 1, value, newline, at);
}

static bool save(const char *file, const char *name, const char *value, Error *error) {
    char written[SETTING_LINE_SIZE_MAX / 2];
    const bool bare =
        isalnum((unsigned char)*value) && !isblank((unsigned char)strchr(value, 0)[-1]);
    const int size = snprintf(written, sizeof written, bare ? "%s" : "\"%s\"", value);
    if ((size_t)size >= sizeof written || *end_of_value(written) != '\0')
        return FAIL(error, "an INI file cannot hold that value");

    char target[PATH_MAX]; // A link, as into a folder of dotfiles, stays a link.
    const char *path = realpath(file, target) ? target : file;
    Bytes old = {0};
    if (file_exists(path) && !file_read(path, SETTINGS_FILE_SIZE_MAX, &old, error)) return false;
    char *text = NULL;
    size_t text_size = 0;
    FILE *out = open_memstream(&text, &text_size);
    if (!out) abort();
    write_with(out, old.data ? (const char *)old.data : "", name, written);
    fclose(out);
    const bool saved = file_write(path, text, text_size, WRITE_REPLACE, error);
    free(text);
    bytes_free(&old);
    return saved;
}

bool settings_keep(Settings *settings, Program program, const char *assignment, Error *error) {
    const char *value;
    const Setting *setting = settings_split(assignment, &value, error);
    if (!setting || !settings_assign(settings, program, true, assignment, error)) return false;
    return settings->file.text[0] == '\0' ||
           save(settings->file.text, setting->name, value, error) ||
           FAIL(error, "%s is changed for this run only: %s", setting->name, error->text);
}
