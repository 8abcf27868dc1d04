#include "shared/stats/draft.h"

#include <stdlib.h>
#include <string.h>

#include "shared/system/files.h"

FILE *draft_open(Draft *draft) {
    draft->out = open_memstream(&draft->text, &draft->size);
    if (!draft->out) abort(); // Out of memory.
    return draft->out;
}

bool draft_save(Draft *draft, const char *path, Error *error) {
    const bool saved = fclose(draft->out) == 0
                           ? file_write(path, draft->text, draft->size, WRITE_REPLACE, error)
                           : FAIL(error, "there is no memory to write %s", path);
    free(draft->text);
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
