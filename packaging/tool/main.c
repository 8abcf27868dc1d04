// Brings the reference page, the man pages and the sample settings up to date with the tables of
// options, settings and commands. `make reference` runs it.
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "packaging/tool/reference.h"

enum { PAGE_SIZE_MAX = 1 << 20 };

typedef struct {
    const char *path;
    Program program;
    const Format *format; // NULL for a sample, all of which is generated.
} Page;

// Copies a page up to the line that opens a list, writes the list, and skips the old one.
static bool replace_list(FILE *out, const char **unread, const char *name, ListWriter *write,
                         Program program, Error *error) {
    const Phrase opening = phrase_format("begin generated %s", name);
    const char *begin = strstr(*unread, opening.text);
    const char *list = begin ? strchr(begin, '\n') : NULL;
    const char *end = list ? strstr(list, "end generated") : NULL;
    if (!end) return FAIL(error, "it lacks the lines '%s' and 'end generated'", opening.text);
    fwrite(*unread, 1, (size_t)(list + 1 - *unread), out);
    write(out, program);
    while (end[-1] != '\n')
        end--;
    *unread = end;
    return true;
}

static bool write_page(FILE *out, const char *path, const Page *page, Error *error) {
    const Format *format = page->format;
    if (!format) {
        sample_write(out, page->program);
        return true;
    }
    Bytes old;
    if (!file_read(path, PAGE_SIZE_MAX, &old, error)) return false;
    const char *unread = (const char *)old.data;
    const bool replaced =
        replace_list(out, &unread, "options", format->options, page->program, error) &&
        replace_list(out, &unread, "settings", format->settings, page->program, error) &&
        replace_list(out, &unread, "commands", format->commands, page->program, error);
    fputs(unread, out);
    bytes_free(&old);
    return replaced || FAIL(error, "%s: %s", path, error->text);
}

static bool refresh(const char *top, const Page *page, Error *error) {
    const Path path = path_format("%s/%s", top, page->path);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) abort();
    const bool composed = write_page(out, path.text, page, error);
    fclose(out);
    const bool written = composed && file_write(path.text, text, size, WRITE_REPLACE, error);
    free(text);
    return written;
}

int main(int argc, char **argv) {
    static const Page pages[] = {{"docs/settings.md", PROGRAM_BOTH, &MARKDOWN},
                                 {"packaging/tickwarp-server.6", PROGRAM_SERVER, &ROFF},
                                 {"packaging/tickwarp.6", PROGRAM_CLIENT, &ROFF},
                                 {"packaging/server.ini", PROGRAM_SERVER, NULL},
                                 {"packaging/client.ini", PROGRAM_CLIENT, NULL}};
    if (argc != 2) {
        fprintf(stderr, "usage: %s TOP-OF-THE-SOURCE\n", argv[0]);
        return 2;
    }
    Error error = {"libsodium cannot start"};
    bool done = sodium_init() >= 0;
    for (const Page *page = pages; done && page < pages + COUNT_OF(pages); page++)
        done = refresh(argv[1], page, &error);
    if (!done) fprintf(stderr, "%s\n", error.text);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
