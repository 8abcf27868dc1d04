#include <glob.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "shared/system/text_file.h"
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

static size_t count_drafts(const Scratch *scratch) {
    glob_t found;
    glob(scratch_path(scratch, ".*.part").text, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

// In a child that is not root, and whose disk is full after 4 bytes. Returns its status, which is 0
// if the write failed and said `reason`.
static int write_in_child(const Scratch *scratch, const char *name, WriteMode mode,
                          sighandler_t when_full, const char *reason) {
    enum { NOBODY = 65534 };
    const pid_t child = fork();
    if (child == 0) {
        Error error;
        signal(SIGXFSZ, when_full);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
        _exit(chmod(scratch->folder.text, 0777) != 0 || chdir(scratch->folder.text) != 0 ||
              (getuid() == 0 && setuid(NOBODY) != 0) ||
              file_write(name, "much too long", 13, mode, &error) || !strstr(error.text, reason));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void test_a_full_disk_or_a_kill_costs_nothing(void **state) {
    const Path path = scratch_write(*state, "file", "old");
    assert_int_equal(chmod(path.text, 0666), 0);
    for (WriteMode mode = WRITE_REPLACE; mode <= WRITE_SECRET; mode++) {
        assert_int_equal(write_in_child(*state, "file", mode, SIG_IGN, "file: File too large"), 0);
        assert_int_equal(count_drafts(*state), 0);
        assert_true(WIFSIGNALED(write_in_child(*state, "file", mode, SIG_DFL, "")));
        assert_true(WIFSIGNALED(write_in_child(*state, "new", mode, SIG_DFL, "")));
        assert_int_equal(count_drafts(*state), 1);
        assert_holds(&path, "old");
        assert_true(file_is_missing(scratch_path(*state, "new").text));
    }
    scratch_write(*state, "another", "");
    assert_int_equal(count_drafts(*state), 0);
}

static void test_a_draft_is_never_written_through_or_taken_from_its_writer(void **state) {
    const Path key = scratch_write(*state, "key", "secret");
    const Path draft = scratch_path(*state, ".tickwarp-1.part");
    assert_int_equal(link(key.text, draft.text), 0); // As a kill just after making a key leaves it.
    const int writer = file_lock(draft.text);
    scratch_write(*state, "other", "1");
    assert_holds(&draft, "secret");
    file_unlock(writer);
    scratch_write(*state, "other", "2");
    assert_holds(&key, "secret");
    assert_int_equal(count_drafts(*state), 0);
}

static void test_what_is_read_only_is_named_as_the_cause(void **state) {
    assert_int_equal(chmod(scratch_write(*state, "file", "old").text, 0444), 0);
    assert_int_equal(mkdir(scratch_path(*state, "home").text, 0555), 0);
    assert_int_equal(write_in_child(*state, "file", WRITE_REPLACE, SIG_IGN, "Permission denied"),
                     0);
    assert_int_equal(write_in_child(*state, "home/a/b", WRITE_SECRET, SIG_IGN, "Permission denied"),
                     0);
}

static void test_a_link_and_permissions_outlast_a_write(void **state) {
    const Path file = scratch_write(*state, "elsewhere/file", "old");
    const Path path = scratch_path(*state, "link");
    assert_int_equal(chmod(file.text, 0640), 0);
    assert_int_equal(symlink("elsewhere/file", path.text), 0);
    setenv("HOME", ((const Scratch *)*state)->folder.text, 1);
    Error error;
    assert_true(file_write("~/link", "new", 3, WRITE_DURABLE, &error));
    assert_holds(&file, "new");
    struct stat status;
    assert_int_equal(stat(file.text, &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0640);

    assert_int_equal(unlink(file.text), 0);
    assert_false(file_is_missing(path.text));
    assert_false(file_write(path.text, "new", 3, WRITE_DURABLE, &error));
    assert_text_contains(error.text, "a link to nothing");
}

static void test_text_is_the_same_however_it_was_saved(void **state) {
    static const struct {
        const char *bytes;
        size_t size;
        bool valid;
    } files[] = {{"oë", 3, true},
                 {"\xef\xbb\xbfoë", 6, true},
                 {"\xff\xfeo\0\xeb\0", 6, true},
                 {"\xfe\xff\0o\0\xeb", 6, true},
                 {"o\0\xeb\0", 4, false},
                 {"\xff\xfeo\0\xeb", 5, false}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const Path path = scratch_write_bytes(*state, "text", files[i].bytes, files[i].size);
        Bytes text = {0};
        Error error;
        assert_int_equal(text_file_read(path.text, 100, &text, &error), files[i].valid);
        if (files[i].valid)
            assert_string_equal((char *)text.data, "oë");
        else
            assert_text_contains(error.text, "text is not UTF-8 text");
        bytes_free(&text);
    }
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

static mode_t mode_of(const Scratch *scratch, const char *name) {
    struct stat status;
    assert_int_equal(stat(scratch_path(scratch, name).text, &status), 0);
    return status.st_mode & ACCESSPERMS;
}

static void test_only_new_xdg_folders_are_private(void **state) {
    const mode_t usual = umask(022);
    setenv("HOME", scratch_path(*state, "home").text, 1);
    unsetenv("XDG_DATA_HOME");
    scratch_write(*state, "home/pictures/shot.png", "");
    scratch_write(*state, "home/.local/share/tickwarp/saves/1.json", "");
    umask(usual);
    assert_int_equal(mode_of(*state, "home"), 0755);
    assert_int_equal(mode_of(*state, "home/pictures"), 0755);
    assert_int_equal(mode_of(*state, "home/.local"), 0700);
    assert_int_equal(mode_of(*state, "home/.local/share/tickwarp"), 0700);
    assert_int_equal(mode_of(*state, "home/.local/share/tickwarp/saves"), 0700);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_a_secret_never_replaces_a_file),
        SCRATCH_TEST(test_only_a_regular_file_is_replaced),
        SCRATCH_TEST(test_a_full_disk_or_a_kill_costs_nothing),
        SCRATCH_TEST(test_a_draft_is_never_written_through_or_taken_from_its_writer),
        SCRATCH_TEST(test_what_is_read_only_is_named_as_the_cause),
        SCRATCH_TEST(test_a_link_and_permissions_outlast_a_write),
        SCRATCH_TEST(test_text_is_the_same_however_it_was_saved),
        SCRATCH_TEST(test_a_lock_has_one_holder),
        SCRATCH_TEST(test_only_new_xdg_folders_are_private),
        cmocka_unit_test(test_a_relative_xdg_folder_counts_as_unset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
