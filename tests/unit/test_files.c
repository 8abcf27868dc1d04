#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>

#include <cmocka.h>

#include "tests/support/assert_text.h"
#include "tests/support/scratch.h"

static void assert_holds(const Path *path, const char *text) {
    Bytes bytes;
    Error error;
    assert_false(file_read(path->text, strlen(text) - 1, &bytes, &error));
    assert_true(file_read(path->text, strlen(text), &bytes, &error));
    assert_string_equal((char *)bytes.data, text);
    bytes_free(&bytes);
}

static void test_a_secret_never_replaces_a_file(void **state) {
    const Path path = scratch_write(*state, "a/b/file", "first");
    Error error;
    assert_true(file_write(path.text, "second", 6, WRITE_SECRET, &error));
    assert_holds(&path, "first");
    assert_true(file_write(path.text, "third", 5, WRITE_REPLACE, &error));
    assert_holds(&path, "third");
}

static void test_only_a_regular_file_is_replaced(void **state) {
    const Path path = scratch_path(*state, "pipe");
    assert_int_equal(mkfifo(path.text, 0600), 0);
    Error error;
    assert_false(file_write(path.text, "x", 1, WRITE_REPLACE, &error));
    assert_text_contains(error.text, "pipe: it is not a regular file");
}

static void test_a_lock_has_one_holder(void **state) {
    const Path path = scratch_write(*state, "file", "");
    const int first = file_lock(path.text);
    assert_true(first >= 0 && file_lock(path.text) < 0);
    file_unlock(first);
    const int second = file_lock(path.text);
    assert_true(second >= 0);
    file_unlock(second);
}

static void test_a_relative_xdg_folder_counts_as_unset(void **state) {
    (void)state;
    setenv("HOME", "/home/ann", 1);
    setenv("XDG_CACHE_HOME", "/cache", 1);
    Path folder = path_of_user_folder(FOLDER_CACHE);
    assert_string_equal(folder.text, "/cache/tickwarp");
    setenv("XDG_CACHE_HOME", "cache", 1);
    folder = path_of_user_folder(FOLDER_CACHE);
    assert_string_equal(folder.text, "/home/ann/.cache/tickwarp");
    unsetenv("HOME");
    folder = path_of_user_folder(FOLDER_CACHE);
    assert_string_equal(folder.text, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_a_secret_never_replaces_a_file),
        SCRATCH_TEST(test_only_a_regular_file_is_replaced),
        SCRATCH_TEST(test_a_lock_has_one_holder),
        cmocka_unit_test(test_a_relative_xdg_folder_counts_as_unset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
