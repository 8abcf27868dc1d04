// A text file that is printed into memory, and then written whole or not at all.
#pragma once

#include <stdio.h>

#include "shared/base/error.h"

typedef struct {
    FILE *out;
    char *text;
    size_t size;
} ReportFile;

FILE *report_file_open(ReportFile *report_file);
// Closes the stream and frees the text, also after a failure.
bool report_file_save(ReportFile *report_file, const char *path, Error *error);

// Prints a quoted CSV field, escaped so that no spreadsheet takes it for a formula.
void csv_print_text(FILE *out, const char *text);
