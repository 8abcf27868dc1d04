#include <stdio.h>

#include "server/players/bans.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"
#include "tests/support/scratch.h"

static const Log SILENT = {0};

static Ban ban_of(const char *text) {
    Ban ban;
    Error error;
    if (!ban_parse(text, &ban, &error)) fail_msg("%s", error.text);
    return ban;
}

static Bans open_in(const Scratch *scratch) {
    Bans bans;
    Error error;
    if (!bans_open(&bans, scratch->folder.text, &SILENT, &error)) fail_msg("%s", error.text);
    return bans;
}

static void assert_file_is(const Bans *bans, const char *expected) {
    Bytes text;
    assert_true(file_read(bans->file.text, 1000, &text, &(Error){0}));
    assert_string_equal(text.data, expected);
    bytes_free(&text);
}

static void ranges_are_written_one_way(void **state) {
    (void)state;
    const Ban range = ban_of("10.1.2.3/16"), one = ban_of("10.1.2.3/32");
    assert_string_equal(ban_text(&range).text, "10.1.0.0/16");
    assert_string_equal(ban_text(&one).text, "10.1.2.3");
    const Ban mapped = ban_of("::ffff:10.1.2.3"), household = ban_of("[2001:DB8::7]");
    assert_string_equal(ban_text(&mapped).text, "10.1.2.3");
    assert_string_equal(ban_text(&household).text, "2001:db8::/64");
    static const char *const wrong[] = {
        "",           "7",         "10.1.2",  "10.1.2.3/0", "10.1.2.3/33", "10.1.2.3/",
        "10.1.2.256", "010.1.2.3", "::1/129", "::/0",       "AAAA"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(ban_parse(wrong[i], &(Ban){0}, &(Error){0}));
}

static void a_change_leaves_what_the_host_wrote(void **state) {
    scratch_write(
        *state, "bans.txt",
        "\xef\xbb\xbfTickwarp-Bans-1\r\n# Mine\r\n\r\n  10.0.0.1\tnoisy \r\n10.0.0.2 last");
    Bans bans = open_in(*state);
    assert_int_equal(bans.count, 2);
    assert_string_equal(bans.items[0].note, "noisy");
    const Ban added = ban_of("10.0.0.3"), removed = ban_of("10.0.0.1");
    Error error;
    assert_true(bans_add(&bans, &added, &error) && bans_add(&bans, &added, &error));
    assert_true(bans_remove(&bans, &removed, &error));
    assert_false(bans_remove(&bans, &removed, &error));
    assert_file_is(&bans, "Tickwarp-Bans-1\r\n# Mine\r\n\r\n10.0.0.2 last\n10.0.0.3\n");
    bans_close(&bans);
}

static void a_ban_that_is_written_several_times_goes_whole(void **state) {
    scratch_write(*state, "bans.txt",
                  "10.0.0.1\n10.0.0.2\r# Mine\n10.0.0.1/32 x\r\n10.0.0.3\n10.0.0.1");
    Bans bans = open_in(*state);
    const Ban repeated = ban_of("10.0.0.1"), last = ban_of("10.0.0.3");
    assert_true(bans_remove(&bans, &repeated, &(Error){0}));
    assert_file_is(&bans, "10.0.0.2\r# Mine\n10.0.0.3\n");
    assert_true(bans_remove(&bans, &last, &(Error){0}));
    assert_file_is(&bans, "10.0.0.2\r# Mine\n");
    assert_int_equal(bans.count, 1);
    bans_close(&bans);
}

static void a_full_list_takes_a_ban_only_in_place_of_another(void **state) {
    FILE *file = fopen(scratch_write(*state, "bans.txt", "").text, "we");
    assert_non_null(file);
    for (unsigned i = 0; i < BANS_MAX; i++)
        fprintf(file, "10.0.%u.%u\n", i / 256, i % 256);
    fclose(file);
    Bans bans = open_in(*state);
    const Ban old = ban_of("10.0.0.7"), fresh = ban_of("10.1.0.0");
    Error error;
    assert_false(bans_add(&bans, &fresh, &error));
    assert_text_contains(error.text, "the limit is 50000 bans");
    assert_true(bans_add(&bans, &old, &error) && bans_remove(&bans, &old, &error));
    assert_true(bans_add(&bans, &fresh, &error));
    bans_close(&bans);
    bans = open_in(*state);
    assert_true(bans.count == BANS_MAX && bans_have(&bans, &fresh) && !bans_have(&bans, &old));
    bans_close(&bans);
}

static void a_no_break_space_counts_as_a_space(void **state) {
    scratch_write(*state, "bans.txt", "\u00a0\n\u00a010.0.0.1\u00a0noisy\u00a0\n");
    Bans bans = open_in(*state);
    assert_int_equal(bans.count, 1);
    assert_string_equal(ban_text(&bans.items[0]).text, "10.0.0.1");
    assert_string_equal(bans.items[0].note, "noisy");
    bans_close(&bans);
}

static void two_servers_lose_none_of_each_others(void **state) {
    Bans first = open_in(*state), second = open_in(*state);
    const Ban a = ban_of("10.0.0.1"), b = ban_of("10.0.0.2");
    Error error;
    assert_true(bans_add(&first, &a, &error) && bans_add(&second, &b, &error));
    bans_refresh(&first);
    assert_true(bans_have(&first, &a) && bans_have(&first, &b));
    bans_close(&first);
    bans_close(&second);
}

static void a_damaged_or_newer_file_is_refused_and_left(void **state) {
    static const char *const cases[][2] = {
        {"tickwarp-bans-1\n10.0.0.1\n10.0.0\n", "bans.txt:3: '10.0.0'"},
        {"tickwarp-bans-2\n", "it is tickwarp-bans-2"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write(*state, "bans.txt", "10.0.0.9\n");
        Bans running = open_in(*state), starting;
        scratch_write(*state, "bans.txt", cases[i][0]);
        Error error;
        assert_false(bans_open(&starting, ((Scratch *)*state)->folder.text, &SILENT, &error));
        assert_text_contains(error.text, cases[i][1]);

        const Ban old = ban_of("10.0.0.9"), fresh = ban_of("10.0.0.8");
        bans_refresh(&running);
        assert_true(bans_have(&running, &old));
        assert_false(bans_add(&running, &fresh, &error));
        assert_text_contains(error.text, cases[i][1]);
        assert_file_is(&running, cases[i][0]);
        bans_close(&running);
    }
}

static void a_ban_that_cannot_be_stored_holds_and_is_stored_later(void **state) {
    const Path obstacle = scratch_write(*state, "data", "");
    Bans bans;
    Error error;
    assert_true(bans_open(&bans, obstacle.text, &SILENT, &error));
    const Ban a = ban_of("10.0.0.1"), b = ban_of("10.0.0.2");
    assert_false(bans_add(&bans, &a, &error));
    assert_text_contains(error.text, "holds for now");
    assert_true(bans_have(&bans, &a));
    assert_int_equal(remove(obstacle.text), 0);
    assert_true(bans_add(&bans, &b, &error));
    bans_close(&bans);
    assert_true(bans_open(&bans, obstacle.text, &SILENT, &error));
    assert_true(bans_have(&bans, &a) && bans_have(&bans, &b));
    bans_close(&bans);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_are_written_one_way),
        SCRATCH_TEST(a_change_leaves_what_the_host_wrote),
        SCRATCH_TEST(a_ban_that_is_written_several_times_goes_whole),
        SCRATCH_TEST(a_full_list_takes_a_ban_only_in_place_of_another),
        SCRATCH_TEST(a_no_break_space_counts_as_a_space),
        SCRATCH_TEST(two_servers_lose_none_of_each_others),
        SCRATCH_TEST(a_damaged_or_newer_file_is_refused_and_left),
        SCRATCH_TEST(a_ban_that_cannot_be_stored_holds_and_is_stored_later),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
