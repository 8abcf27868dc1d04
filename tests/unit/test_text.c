#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "shared/base/text.h"
#include "shared/system/clock.h"
#include "tests/support/assert_text.h"

static void test_plain_text_cannot_forge_a_line(void **state) {
    (void)state;
    assert_true(text_is_plain(""));
    assert_true(text_is_plain("Zoë 東京 🙂"));
    // Controls, a line separator, a cut character, an overlong one and a surrogate.
    static const char *const others[] = {"a\nb",         "\x1b[2J", "\x7f",     "\xc2\x9b",
                                         "\xe2\x80\xa8", "a\xc3",   "\xc0\xaf", "\xed\xa0\x80"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_false(text_is_plain(others[i]));
        char copy[8];
        memcpy(copy, others[i], strlen(others[i]) + 1);
        text_make_plain(copy);
        assert_true(text_is_plain(copy));
    }
    char mixed[] = "ë\n\xffz";
    text_make_plain(mixed);
    assert_string_equal(mixed, "ë??z");
}

static void test_a_copy_keeps_whole_characters(void **state) {
    (void)state;
    static const char *const kept[] = {"", "a", "a", "a", "a東"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        char out[8];
        assert_int_equal(text_copy(out, i + 1, "a東"), i == 4);
        assert_string_equal(out, kept[i]);
    }
}

static void test_trimming(void **state) {
    (void)state;
    assert_string_equal(text_trim((char[]){" \ta b\r\n"}), "a b");
    assert_string_equal(text_trim((char[]){"  "}), "");
    assert_string_equal(text_trim((char[]){"\u00a0 a\u00a0b\u3000\u202f"}), "a\u00a0b");
    assert_string_equal(text_trim((char[]){"voilà"}), "voilà"); // It ends in the byte A0 too.
    assert_string_equal(text_unquote((char[]){" \" a\" "}), " a");
    assert_string_equal(text_unquote((char[]){"\""}), "\"");
}

static void test_switches(void **state) {
    (void)state;
    static const char *const words[] = {"OFF", "On", "False", "true", "no", "YES", "0", "1"};
    Error error;
    bool value = true;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        assert_true(text_parse_switch(words[i], &value, &error));
        assert_int_equal(value, i % 2);
    }
    assert_false(text_parse_switch("maybe", &value, &error));
    assert_text_contains(error.text, "'maybe'");
}

static void test_integers(void **state) {
    (void)state;
    Error error;
    int64_t value;
    assert_true(text_parse_integer("-5", -5, 10, &value, &error) && value == -5);
    assert_true(text_parse_integer("010", -5, 10, &value, &error) && value == 10);
    static const char *const bad[] = {"", "11", "-6", "1.0", "1,0", "0x1", "2 bots"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(text_parse_integer(bad[i], -5, 10, &value, &error));
        assert_text_contains(error.text, "from -5 to 10");
        assert_int_equal(value, 10);
    }
    assert_false(text_parse_integer("99999999999999999999", 0, INT64_MAX, &value, &error));
}

static void test_times(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int64_t time_us;
    } good[] = {
        {"0", 0},        {"500us", 500},           {"250ms", 250000},      {"5 S", 5 * SECOND_US},
        {".1s", 100000}, {"1.5m", 90 * SECOND_US}, {"2h", 120 * MINUTE_US}};
    Error error;
    int64_t time_us;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(text_parse_time(good[i].text, &time_us, &error));
        assert_int_equal(time_us, good[i].time_us);
    }
    static const char *const bad[] = {"",     "5",     "s",    "-1s",  "nans",
                                      "infs", "1e30h", "1,5s", "1m30s"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(text_parse_time(bad[i], &time_us, &error));
        assert_text_contains(error.text, "such as 250ms");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_plain_text_cannot_forge_a_line),
        cmocka_unit_test(test_a_copy_keeps_whole_characters),
        cmocka_unit_test(test_trimming),
        cmocka_unit_test(test_switches),
        cmocka_unit_test(test_integers),
        cmocka_unit_test(test_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
