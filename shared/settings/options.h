// The command line, as the table of settings defines it.
#pragma once

#include <stdio.h>

#include "shared/settings/settings.h"

typedef enum {
    OPTIONS_RUN,
    OPTIONS_HELP,
    OPTIONS_VERSION,
    OPTIONS_WRONG_USAGE,
    OPTIONS_BAD_FILE,
} OptionsResult;

// The options that are not settings.
typedef struct {
    const char *option, *argument, *help; // As in a Setting.
} FixedOption;

enum { FIXED_OPTION_COUNT = 4 };
extern const FixedOption FIXED_OPTIONS[FIXED_OPTION_COUNT];

// Applies the defaults, then the settings file, then the options in order.
OptionsResult options_parse(Settings *settings, Program program, int argc, char **argv,
                            Error *error);
void options_print_help(Program program, FILE *out);
const char *program_name(Program program);
