// A temporary folder for one test's files. Whatever goes wrong here fails the test.
#pragma once

#include <stddef.h>

#include "shared/system/files.h"

typedef struct {
    Path folder;
} Scratch;

Scratch scratch_create(void);
void scratch_destroy(const Scratch *scratch); // Removes the folder and all that is in it.

// As cmocka fixtures, which leave a Scratch in `*state`.
int scratch_setup(void **state);
int scratch_teardown(void **state);
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)

Path scratch_path(const Scratch *scratch, const char *name);
// These make the folders on the way, and return the file's path.
Path scratch_write(const Scratch *scratch, const char *name, const char *text);
Path scratch_write_bytes(const Scratch *scratch, const char *name, const void *data, size_t size);

Bytes read_whole_file(const char *path); // Any file, in a scratch folder or not.
