#include "tests/support/scratch.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { OPEN_FOLDERS_MAX = 16 };

Scratch scratch_create(void) {
    const char *parent = getenv("TMPDIR");
    Scratch scratch = {path_format("%s/tickwarp-XXXXXX", parent && *parent ? parent : "/tmp")};
    assert_non_null(mkdtemp(scratch.folder.text));
    return scratch;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void scratch_destroy(const Scratch *scratch) {
    assert_int_equal(
        nftw(scratch->folder.text, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS), 0);
}

int scratch_setup(void **state) {
    Scratch *scratch = NEW(Scratch, 1);
    *state = scratch;
    *scratch = scratch_create();
    return 0;
}

int scratch_teardown(void **state) {
    scratch_destroy(*state);
    memory_free(*state);
    return 0;
}

Path scratch_path(const Scratch *scratch, const char *name) {
    return path_format("%s/%s", scratch->folder.text, name);
}

Path scratch_write(const Scratch *scratch, const char *name, const char *text) {
    return scratch_write_bytes(scratch, name, text, strlen(text));
}

Path scratch_write_bytes(const Scratch *scratch, const char *name, const void *data, size_t size) {
    const Path path = scratch_path(scratch, name);
    Error error;
    if (!file_write(path.text, data, size, WRITE_REPLACE, &error)) fail_msg("%s", error.text);
    return path;
}

Bytes read_whole_file(const char *path) {
    Bytes bytes = {0};
    Error error;
    if (!file_read(path, SIZE_MAX - 1, &bytes, &error)) fail_msg("%s", error.text);
    return bytes;
}
