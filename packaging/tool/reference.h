// The tables of options, settings and commands, written out in each format that users read.
#pragma once

#include <stdio.h>

#include "shared/settings/console.h"
#include "shared/settings/options.h"

typedef void ListWriter(FILE *out, Program program);

typedef struct {
    ListWriter *options, *settings, *commands;
} Format;

extern const Format MARKDOWN, ROFF;
ListWriter sample_write;

typedef struct {
    char text[512];
} Phrase;

Phrase phrase_format(const char *format, ...) PRINTF_LIKE(1);
// "--port N" or "kick PLAYER". The argument may be NULL or empty.
Phrase phrase_of_usage(const char *dashes, const char *name, const char *argument);
// What a setting takes: its range, its choices, or else its form.
Phrase phrase_of_values(const Setting *setting);
// Its values, its default and whether it is live, as sentences.
Phrase phrase_of_facts(const Setting *setting);
Phrase phrase_of_command(const CommandInfo *command);

// "server" of "server.port".
Phrase section_of(const Setting *setting);
// Whether none of the program's earlier settings is in the same section.
bool opens_section(const Setting *setting, Program program);
// The program's next setting in the same section, or NULL.
const Setting *next_in_section(const Setting *setting, Program program);
