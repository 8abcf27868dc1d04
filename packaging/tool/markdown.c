// The tables of docs/settings.md.
#include "packaging/tool/reference.h"

#include <string.h>

// Null leaves a cell empty.
static void write_cell(FILE *out, const char *text, const char *quote, const char *special) {
    fputs("| ", out);
    if (!text) return;
    fputs(quote, out);
    for (; *text; text++)
        fprintf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    fprintf(out, "%s ", quote);
}

static void text_cell(FILE *out, const char *text) { write_cell(out, text, "", "|\\`*_<["); }
static void code_cell(FILE *out, const char *text) { write_cell(out, text, "`", "|"); }

static const char *name_of(Program programs) {
    return programs == PROGRAM_BOTH ? "both" : programs == PROGRAM_SERVER ? "server" : "client";
}

static void write_options(FILE *out, Program program) {
    (void)program;
    fputs("| Option | Meaning |\n|---|---|\n", out);
    for (const FixedOption *it = FIXED_OPTIONS; it < FIXED_OPTIONS + FIXED_OPTION_COUNT; it++) {
        code_cell(out, phrase_of_usage("--", it->option, it->argument).text);
        text_cell(out, it->help);
        fputs("|\n", out);
    }
}

static void write_setting(FILE *out, const Setting *setting) {
    code_cell(out, setting->name);
    code_cell(out, setting->option ? phrase_format("--%s", setting->option).text : NULL);
    text_cell(out, name_of(setting->programs));
    text_cell(out, phrase_of_values(setting).text);
    code_cell(out, setting->initial);
    text_cell(out, setting->live ? "yes" : NULL);
    text_cell(out, setting->help);
    fputs("|\n", out);
}

static void write_settings(FILE *out, Program program) {
    for (const Setting *first = SETTINGS; first < SETTINGS + SETTING_COUNT; first++) {
        if (!opens_section(first, program)) continue;
        fprintf(out,
                "\n### %s\n\n| Setting | Option | Program | Takes | Default | Live | Meaning |\n"
                "|---|---|---|---|---|---|---|\n",
                section_of(first).text);
        for (const Setting *setting = first; setting; setting = next_in_section(setting, program))
            write_setting(out, setting);
    }
}

static void write_commands(FILE *out, Program program) {
    fputs("| Command | Program | Meaning |\n|---|---|---|\n", out);
    for (const CommandInfo *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        if (!(command->programs & program)) continue;
        code_cell(out, phrase_of_usage("", command->name, command->argument).text);
        text_cell(out, name_of(command->programs));
        text_cell(out, phrase_of_command(command).text);
        fputs("|\n", out);
    }
}

const Format MARKDOWN = {write_options, write_settings, write_commands};
