#include "shared/stats/report_file.h"

#include <stdlib.h>
#include <string.h>

#include "shared/system/files.h"

FILE *report_file_open(ReportFile *report_file) {
    report_file->out = open_memstream(&report_file->text, &report_file->size);
    if (!report_file->out) abort(); // Out of memory.
    return report_file->out;
}

bool report_file_save(ReportFile *report_file, const char *path, Error *error) {
    const bool saved =
        fclose(report_file->out) == 0
            ? file_write(path, report_file->text, report_file->size, WRITE_REPLACE, error)
            : FAIL(error, "there is no memory to write %s", path);
    free(report_file->text);
    return saved;
}

void csv_print_text(FILE *out, const char *text) {
    fputc('"', out);
    if (*text != '\0' && strchr("=+-@ \t\r\n", *text)) fputc('\'', out);
    for (; *text != '\0'; text++) {
        if (*text == '"') fputc('"', out);
        // Where the list separator is a semicolon, one would start a new cell, quoted or not.
        fputc(strchr(";\t\r\n", *text) ? '_' : *text, out);
    }
    fputc('"', out);
}
