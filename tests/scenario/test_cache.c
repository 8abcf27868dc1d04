// The package cache, as downloads use it.
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "tests/support/transfer_fixture.h"

#define SLOW_LINK "delay=10ms,rate=8Mbit"
enum { KB = 1000, MB = 1000 * KB };

typedef struct {
    Scratch scratch;
    Path cache;
    TransferFixture *transfer;
} Fixture;

static int setup(void **state) {
    Fixture *fixture = *state = NEW(Fixture, 1);
    fixture->scratch = scratch_create();
    fixture->cache = scratch_path(&fixture->scratch, "cache");
    fixture->transfer = transfer_fixture_create(SLOW_LINK, 1);
    return 0;
}

static int teardown(void **state) {
    Fixture *fixture = *state;
    transfer_fixture_destroy(fixture->transfer);
    scratch_destroy(&fixture->scratch);
    memory_free(fixture);
    return 0;
}

static Customer *start(Fixture *fixture) {
    return transfer_fixture_download(fixture->transfer, fixture->cache.text);
}

// Returns how many chunks had to come from the server.
static uint32_t download(Fixture *fixture, int32_t cache_mb) {
    Customer *customer = start(fixture);
    customer->cache_mb = cache_mb;
    transfer_fixture_complete(fixture->transfer, customer);
    customer_kill(customer);
    return customer->chunk_count;
}

static Path file_of(const Fixture *fixture, Hash hash, const char *suffix) {
    return path_format("%s/packages/%s%s", fixture->cache.text, hash_text(&hash).text, suffix);
}

static Path plant(const Fixture *fixture, const char *seed, const char *suffix) {
    const Hash hash = hash_of((const uint8_t *)seed, strlen(seed));
    const Path name = path_format("cache/packages/%s%s", hash_text(&hash).text, suffix);
    return scratch_write(&fixture->scratch, name.text, seed);
}

static size_t count_files(const Fixture *fixture, const char *pattern) {
    glob_t found = {0};
    glob(scratch_path(&fixture->scratch, pattern).text, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void set_age(Path file, time_t days) {
    const struct timespec then = {time(NULL) - days * 24 * 3600, 0};
    assert_int_equal(utimensat(AT_FDCWD, file.text, (struct timespec[]){then, then}, 0), 0);
}

static void damage(Path file) {
    const int descriptor = open(file.text, O_WRONLY);
    assert_int_equal(pwrite(descriptor, "damage", 6, 100), 6);
    close(descriptor);
}

static void interrupt_half_way(Fixture *fixture) {
    Customer *customer = start(fixture);
    while (download_progress(&customer->download).share < 0.5)
        transfer_fixture_run(fixture->transfer, MS(10));
    customer_kill(customer);
}

static void awkward_sizes_are_copied_exactly_and_then_come_from_the_cache(void **state) {
    Fixture *fixture = *state;
    const size_t sizes[] = {0, 1, PART_SIZE - 1, PART_SIZE, PART_SIZE + 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        transfer_fixture_offer(fixture->transfer, "odd", sizes[i]);
    assert_int_equal(download(fixture, 0), 5);
    assert_int_equal(download(fixture, 0), 0);
    assert_int_equal(count_files(fixture, "cache/packages/*"), 4); // The empty one needs none.
}

static void over_65536_chunks_are_copied_and_read_back_in_slices(void **state) {
    Fixture *fixture = *state;
    transfer_fixture_set_link(fixture->transfer, "delay=1ms");
    transfer_fixture_offer(fixture->transfer, "huge", 65537 * PART_SIZE + 1);
    assert_between(download(fixture, 0), 65538, 66000);
    Customer *customer = start(fixture);
    customer->clock_read_cost_us = MS(1); // So a pass has time for four steps.
    transfer_fixture_complete(fixture->transfer, customer);
    assert_int_equal(customer->chunk_count, 0);
    assert_between(customer->download.total_size, 0, customer->pass_count * 4.0 * (128 << 10));
    assert_int_equal(transfer_fixture_count_events(fixture->transfer, "download package=huge"), 1);
}

static void an_interrupted_download_is_resumed(void **state) {
    Fixture *fixture = *state;
    const Hash hash = transfer_fixture_offer(fixture->transfer, "map", 1000 * PART_SIZE)->hash;
    interrupt_half_way(fixture);
    assert_false(file_exists(file_of(fixture, hash, "").text));
    assert_between(download(fixture, 0), 450, 550);
    assert_false(file_exists(file_of(fixture, hash, ".part").text));
    assert_int_equal(download(fixture, 0), 0);
}

static void damaged_files_heal(void **state) {
    Fixture *fixture = *state;
    const Hash hash = transfer_fixture_offer(fixture->transfer, "map", 200 * PART_SIZE)->hash;
    interrupt_half_way(fixture);
    damage(file_of(fixture, hash, ".part"));
    assert_between(download(fixture, 0), 250, 350);
    damage(file_of(fixture, hash, ""));
    assert_int_equal(download(fixture, 0), 200);
    assert_int_equal(truncate(file_of(fixture, hash, "").text, 10), 0);
    assert_int_equal(download(fixture, 0), 200);
    assert_int_equal(download(fixture, 0), 0);
}

static void wrong_bytes_from_a_server_are_not_kept(void **state) {
    Fixture *fixture = *state;
    transfer_fixture_offer(fixture->transfer, "map", 200 * KB)->bytes.data[0] ^= 1;
    assert_int_equal(transfer_fixture_await(fixture->transfer, start(fixture)), DOWNLOAD_FAILED);
    assert_int_equal(count_files(fixture, "cache/packages/*"), 0);
}

static void clients_share_the_cache_and_never_wait_for_each_other(void **state) {
    Fixture *fixture = *state;
    TransferFixture *transfer = fixture->transfer;
    transfer_fixture_offer(transfer, "map", MB);
    Customer *writer = start(fixture);
    transfer_fixture_run(transfer, MS(500));
    writer->frozen_until_us = NEVER_US;
    const Customer *second = start(fixture), *third = start(fixture);
    transfer_fixture_complete(transfer, second);
    transfer_fixture_complete(transfer, third);
    writer->frozen_until_us = 0;
    transfer_fixture_complete(transfer, writer);
    assert_int_equal(count_files(fixture, "cache/packages/*"), 1);
    assert_int_equal(download(fixture, 0), 0);
    assert_string_equal(transfer_fixture_warnings(transfer), "");
}

static Path visit(Fixture *fixture, const char *map, size_t size, int32_t cache_mb) {
    transfer_fixture_withdraw_all(fixture->transfer);
    const Hash hash = transfer_fixture_offer(fixture->transfer, map, size)->hash;
    download(fixture, cache_mb);
    return file_of(fixture, hash, "");
}

static void the_least_recently_used_goes_first(void **state) {
    Fixture *fixture = *state;
    const Path first = visit(fixture, "first", 3 * MB, 7);
    const Path second = visit(fixture, "second", 3 * MB, 7);
    set_age(first, 2);
    set_age(second, 1);
    visit(fixture, "first", 3 * MB, 7);
    const Path third = visit(fixture, "third", 3 * MB, 7);
    assert_true(file_exists(first.text) && !file_exists(second.text) && file_exists(third.text));
    visit(fixture, "larger than the cache", 2 * MB, 1);
    assert_int_equal(count_files(fixture, "cache/packages/*"), 0);
}

static void of_many_files_exactly_the_newest_stay(void **state) {
    enum { FILE_COUNT = 400, KEPT_COUNT = MB / 4096 - 1 }; // A block each, and one for the map.
    Fixture *fixture = *state;
    for (int days = 0; days < FILE_COUNT; days++)
        set_age(plant(fixture, path_format("%d", days).text, ""), days);
    transfer_fixture_offer(fixture->transfer, "map", KB);
    download(fixture, 1);
    for (int days = 0; days < FILE_COUNT; days++) {
        const Path seed = path_format("%d", days);
        const Hash hash = hash_of((const uint8_t *)seed.text, strlen(seed.text));
        assert_int_equal(file_exists(file_of(fixture, hash, "").text), days < KEPT_COUNT);
    }
}

static void only_our_own_files_are_cleared_away(void **state) {
    Fixture *fixture = *state;
    const Path stale = plant(fixture, "stale", ".part"), fresh = plant(fixture, "fresh", ".part");
    const Path notes = scratch_write(&fixture->scratch, "cache/packages/notes.txt", "mine");
    const Path backup = plant(fixture, "backup", ".bak"), link = plant(fixture, "link", "");
    assert_int_equal(unlink(link.text) | symlink(notes.text, link.text), 0);
    set_age(stale, 8);
    set_age(fresh, 6);
    set_age(notes, 100);
    set_age(backup, 100);
    visit(fixture, "small", KB, 1);
    assert_true(!file_exists(stale.text) && file_exists(fresh.text));
    visit(fixture, "fills the cache", 999 * KB, 1);
    assert_false(file_exists(fresh.text));
    assert_true(file_exists(notes.text) && file_exists(backup.text) && file_exists(link.text));
}

static void an_unwritable_cache_is_one_warning(void **state) {
    Fixture *fixture = *state;
    scratch_write(&fixture->scratch, "cache", "a file, which stops even root");
    transfer_fixture_offer(fixture->transfer, "level", KB);
    transfer_fixture_offer(fixture->transfer, "art", 100 * KB);
    download(fixture, 0);
    const Path expected = path_format("The download cache %s is not writable (Not a directory), "
                                      "so this map will not be kept.\n",
                                      fixture->cache.text);
    assert_string_equal(transfer_fixture_warnings(fixture->transfer), expected.text);
}

static void names_from_a_server_are_never_paths(void **state) {
    Fixture *fixture = *state;
    const Path outside = scratch_write(&fixture->scratch, "x", "untouched");
    char too_long[4 * PACKAGE_NAME_SIZE] = "";
    memset(too_long, 'a', sizeof too_long - 1);
    const char *const names[] = {"../x", "../../x", outside.text, "..\\..\\x", "..", too_long};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        transfer_fixture_offer(fixture->transfer, names[i], KB);
    download(fixture, 0);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_true(
            file_exists(file_of(fixture, fixture->transfer->packages.items[i].hash, "").text));
    assert_int_equal(count_files(fixture, "cache/packages/*"), COUNT_OF(names));
    assert_int_equal(count_files(fixture, "cache/*"), 1);
    assert_int_equal(count_files(fixture, "*"), 2);
    struct stat status;
    assert_int_equal(stat(outside.text, &status), 0);
    assert_int_equal(status.st_size, strlen("untouched"));
}

#define CACHE_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        CACHE_TEST(awkward_sizes_are_copied_exactly_and_then_come_from_the_cache),
        CACHE_TEST(over_65536_chunks_are_copied_and_read_back_in_slices),
        CACHE_TEST(an_interrupted_download_is_resumed),
        CACHE_TEST(damaged_files_heal),
        CACHE_TEST(wrong_bytes_from_a_server_are_not_kept),
        CACHE_TEST(clients_share_the_cache_and_never_wait_for_each_other),
        CACHE_TEST(the_least_recently_used_goes_first),
        CACHE_TEST(of_many_files_exactly_the_newest_stay),
        CACHE_TEST(only_our_own_files_are_cleared_away),
        CACHE_TEST(an_unwritable_cache_is_one_warning),
        CACHE_TEST(names_from_a_server_are_never_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
