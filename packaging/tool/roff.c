// The lists of the man pages.
#include "packaging/tool/reference.h"

#include <string.h>

enum { LINE_LENGTH_MAX = 70 }; // Before escapes; mandoc wants 80 after them.

// Whatever may be typed must not turn into a typographer's hyphen or quote, nor start a request.
static void write_character(FILE *out, char character, size_t column) {
    if (character == '-')
        fputs("\\-", out);
    else if (character == '\\')
        fputs("\\e", out);
    else if (character == '\'')
        fputs("\\(aq", out);
    else
        fprintf(out, "%s%c", character == '.' && column == 0 ? "\\&" : "", character);
}

static void write_line(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    for (size_t column = 0; *text; text++) {
        const bool wraps = *text == ' ' && column + strcspn(text + 1, " ") >= LINE_LENGTH_MAX;
        if (wraps)
            fputc('\n', out);
        else
            write_character(out, *text, column);
        column = wraps ? 0 : column + 1;
    }
    fprintf(out, "%s\n", after);
}

static void write_item(FILE *out, const char *term, const char *meaning) {
    write_line(out, ".TP\n\\fB", term, "\\fR");
    write_line(out, "", meaning, "");
}

static void write_options(FILE *out, Program program) {
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        if (!(setting->programs & program) || !setting->option) continue;
        write_item(out, phrase_of_usage("--", setting->option, setting->argument).text,
                   setting->help);
        write_line(out, ".br\nSets \\fB", setting->name, "\\fR.");
        if (setting->argument) write_line(out, "", phrase_of_facts(setting).text, "");
    }
    for (const FixedOption *it = FIXED_OPTIONS; it < FIXED_OPTIONS + FIXED_OPTION_COUNT; it++)
        write_item(out, phrase_of_usage("--", it->option, it->argument).text, it->help);
}

static void write_settings(FILE *out, Program program) {
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        if (!(setting->programs & program) || setting->option) continue;
        write_item(out, setting->name, setting->help);
        write_line(out, ".br\n", phrase_of_facts(setting).text, "");
    }
}

static void write_commands(FILE *out, Program program) {
    for (const CommandInfo *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        if (command->programs & program)
            write_item(out, phrase_of_usage("", command->name, command->argument).text,
                       phrase_of_command(command).text);
}

const Format ROFF = {write_options, write_settings, write_commands};
