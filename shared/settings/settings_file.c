#include "shared/settings/settings_file.h"

#include <ctype.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/system/text_file.h"

enum { FILE_SIZE_MAX = 1 << 20 };
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct {
    const char *line, *unread;
    int number;
} Lines;

typedef struct {
    char text[128];
} SettingName;

// inih gets only the start of a long line, which holds the key. take_entry() reads the value from
// the original text. The line never fills inih's buffer, because from r59 on inih reports a full
// buffer as a line that is too long.
static char *next_line(char *line, int capacity, void *user) {
    Lines *lines = user;
    if (*lines->unread == '\0') return NULL;
    lines->line = lines->unread;
    lines->number++;
    text_take_line(&lines->unread, line, (size_t)capacity - 1);
    text_make_spaces_ascii(line);
    return line;
}

static SettingName name_of(const char *section, const char *key) {
    char trimmed[64];
    SettingName name;
    text_copy(trimmed, sizeof trimmed, section);
    snprintf(name.text, sizeof name.text, "%s%s%s", text_trim(trimmed), *section ? "." : "", key);
    return name;
}

static const char *start_of_value(const char *line) { return line + strcspn(line, "=:") + 1; }

// A # starts a comment only with blanks on both sides, since "Player #1" is a name.
static bool ends_value(const char *at) {
    const char *mark = at + text_span_blanks(at);
    return *mark == '\0' || *mark == '\r' || *mark == '\n' ||
           (mark > at && (*mark == ';' || (*mark == '#' && text_span_blanks(mark + 1) > 0)));
}

// Returns where a value ends: before the blanks that precede a comment or the end of the line. A
// quoted value holds no comment.
static const char *end_of_value(const char *at) {
    const char *first = at + text_span_blanks(at), *line_end = at + strcspn(at, "\r\n");
    for (const char *last = first + 1; *first == '"' && last < line_end; last++)
        if (*last == '"' && ends_value(last + 1)) return last + 1;
    while (!ends_value(at))
        at += MAX(text_span_blanks(at), 1);
    return at;
}

typedef struct {
    Lines lines;
    Settings *settings;
    const char *path;
    int refused_line;
    Error error;
} Reading;

// A relative path is resolved against the INI file's folder if a file exists there, and otherwise
// against the working folder.
static Path locate(const char *file, const char *value, SettingPaths paths) {
    const Path given = path_from_home(value);
    const size_t length = paths == PATHS_READ ? strlen(value) : strcspn(value, "?#");
    const Path name = path_format("%.*s", (int)length, value);
    const bool is_file = paths == PATHS_READ ? length > 0 : strpbrk(name.text, "./") != NULL;
    return is_file && file_exists(path_beside(file, name.text).text) ? path_beside(file, value)
                                                                     : given;
}

// Refuses "glacier." while its line is still known. Maps are looked up only after the file has been
// read, and the full stop would then make the name look like a host's.
static bool check_name(const char *value, Error *error) {
    const size_t length = strcspn(value, "?#");
    return length == 0 || value[length - 1] != '.' ||
           FAIL(error, "'%.*s' ends in a stray full stop: remove it", (int)length, value);
}

static bool apply(Reading *reading, const Setting *setting, char *value) {
    Path located = {0};
    if (setting->paths >= PATHS_READ && strlen(value) >= sizeof located.text / 2)
        return FAIL(&reading->error, "it is over %zu bytes long", sizeof located.text / 2 - 1);
    if (setting->paths == PATHS_NAME_OR_FILE && !check_name(value, &reading->error)) return false;
    if (setting->paths == PATHS_LIST) {
        for (const char *item; (item = text_next_item(&value));) {
            if (!check_name(item, &reading->error)) return false;
            located = path_format("%s%s%s", located.text, located.text[0] ? "," : "",
                                  locate(reading->path, item, setting->paths).text);
            if (located.text[0] == '\0') return FAIL(&reading->error, "it is too long");
        }
    } else if (setting->paths >= PATHS_READ) {
        located = locate(reading->path, value, setting->paths);
    }
    reading->settings->in_file[setting - SETTINGS] = true;
    return settings_apply(reading->settings, setting,
                          setting->paths >= PATHS_READ ? located.text : value, &reading->error);
}

static int take_entry(void *user, const char *section, const char *key, const char *cut_value) {
    (void)cut_value;
    Reading *reading = user;
    if (reading->refused_line != 0) return true;
    Error *error = &reading->error;
    const SettingName name = name_of(section, key);
    const Setting *setting = settings_find(name.text, error);
    // An unknown action is no error, because builds with different games share one file.
    if (!setting && strncasecmp(name.text, KEYS_PREFIX, strlen(KEYS_PREFIX)) == 0) {
        fprintf(stderr, "%s:%d: skipped %s, since no game in this build has that action\n",
                reading->path, reading->lines.number, name.text);
        return true;
    }
    const char *start = start_of_value(reading->lines.line);
    const size_t length = (size_t)(end_of_value(start) - start);
    char *copy = memcpy(NEW(char, length + 1), start, length), *value = text_unquote(copy);
    const bool left_unset = setting && !setting->initial && *value == '\0';
    const bool taken =
        left_unset || (setting && (apply(reading, setting, value) ||
                                   FAIL(error, "%s: %s", setting->name, error->text)));
    if (!taken && strstr(value, NO_BREAK_SPACE))
        error_format(error, "%s (it has a no-break space, as text from a web page may)",
                     error->text);
    memory_free(copy);
    if (!taken) reading->refused_line = reading->lines.number;
    return taken;
}

static bool file_binds(const Settings *settings, Button button) {
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const void *field = (const char *)settings + SETTINGS[i].offset;
        if (settings->in_file[i] && SETTINGS[i].parse == parse_binding &&
            binding_has(field, button))
            return true;
    }
    return false;
}

// An action of the engine's that the file leaves at its default gives up any key that the file
// binds. Otherwise the default key of a new action would fire along with what a player had bound to
// it.
static void release_default_keys(Settings *settings) {
    for (EngineKey key = 0; key < ENGINE_KEY_COUNT; key++) {
        const Action *action = &ENGINE_ACTIONS[key];
        if (settings_is_explicit(settings, path_format(KEYS_PREFIX "%s", action->name).text))
            continue;
        Button *buttons = settings->keys[key].buttons, kept[BINDING_BUTTONS_MAX] = {NO_BUTTON};
        for (size_t i = 0, count = 0; i < BINDING_BUTTONS_MAX; i++)
            if (!file_binds(settings, buttons[i])) kept[count++] = buttons[i];
        memcpy(buttons, kept, sizeof kept);
    }
}

bool settings_load_file(Settings *settings, const char *path, Error *error) {
    Bytes text;
    if (!text_file_read(path, FILE_SIZE_MAX, &text, error)) return false;
    Reading reading = {{.unread = (const char *)text.data}, settings, .path = path};
    const int bad_line = ini_parse_stream(next_line, &reading.lines, take_entry, &reading);
    bytes_free(&text);
    release_default_keys(settings);
    return bad_line == 0 ||
           FAIL(error, "%s:%d: %s", path, bad_line,
                bad_line == reading.refused_line ? reading.error.text
                                                 : "expected [section] or key = value");
}

// Where a setting is in a file, or where it should be added.
typedef struct {
    Lines lines;
    const char *name;
    const char *entry;       // The last line that assigns the setting, or NULL.
    const char *section_end; // After the last entry of its section; or NULL.
} Search;

static int note_entry(void *user, const char *section, const char *key, const char *value) {
    (void)value;
    Search *search = user;
    const SettingName name = name_of(section, key);
    if (strcasecmp(name.text, search->name) == 0) search->entry = search->lines.line;
    const size_t prefix_length = strcspn(search->name, ".") + 1;
    if (strlen(name_of(section, "").text) == prefix_length &&
        strncasecmp(name.text, search->name, prefix_length) == 0)
        search->section_end = search->lines.unread;
    return true;
}

static void write_with(FILE *out, const char *text, const char *name, const char *value) {
    Search search = {{.unread = text}, .name = name};
    ini_parse_stream(next_line, &search.lines, note_entry, &search);
    if (search.entry) {
        const char *old = start_of_value(search.entry);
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

static bool rewrite(const char *path, const char *name, const char *value, Error *error) {
    Bytes old = {0};
    if (!file_is_missing(path) && !text_file_read(path, FILE_SIZE_MAX, &old, error)) return false;
    char *text = NULL;
    size_t text_size = 0;
    FILE *out = open_memstream(&text, &text_size);
    if (!out) abort();
    write_with(out, old.data ? (const char *)old.data : "", name, value);
    fclose(out);
    const bool saved = file_write(path, text, text_size, WRITE_DURABLE, error);
    free(text);
    bytes_free(&old);
    return saved;
}

static bool save(const char *path, const char *name, const char *value, Error *error) {
    const bool bare = isalnum((unsigned char)*value) && *end_of_value(value) == '\0' &&
                      strchr(value, '\0')[-1] != '#';
    const Path written = path_format(bare ? "%s" : "\"%s\"", value);
    if (written.text[0] == '\0' || *end_of_value(written.text) != '\0')
        return FAIL(error, "an INI file cannot hold that value");

    const int lock = file_lock_for_edit(path);
    const bool saved = rewrite(path, name, written.text, error);
    file_unlock(lock);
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
