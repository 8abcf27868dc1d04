#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "packaging/tool/reference.h"
#include "shared/settings/settings_file.h"
#include "tests/support/scratch.h"

static char *written_by(ListWriter *write, Program program) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    write(out, program);
    assert_int_equal(fclose(out), 0);
    return text;
}

static void assert_loads_as_defaults(const Scratch *scratch, const char *text) {
    Settings defaults, loaded;
    settings_init(&defaults);
    settings_init(&loaded);
    Error error;
    if (!settings_load_file(&loaded, scratch_write(scratch, "sample.ini", text).text, &error))
        fail_msg("%s", error.text);
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++)
        assert_memory_equal((char *)&loaded + setting->offset, (char *)&defaults + setting->offset,
                            setting->size);
}

static void test_a_sample_loads_with_any_line_uncommented(void **state) {
    for (Program program = PROGRAM_SERVER; program <= PROGRAM_CLIENT; program++) {
        char *text = written_by(sample_write, program);
        assert_loads_as_defaults(*state, text);
        size_t line_count = 0, setting_count = 0;
        for (char *line = text; (line = strstr(line, "\n;")); line++, line_count++) {
            line[1] = ' ';
            assert_loads_as_defaults(*state, text);
            line[1] = ';';
        }
        for (size_t i = 0; i < SETTING_COUNT; i++)
            setting_count += (SETTINGS[i].programs & program) != 0;
        assert_int_equal(line_count, setting_count);
        free(text);
    }
}

static void test_the_stated_ends_of_each_range_are_taken(void **state) {
    (void)state;
    Settings settings;
    settings_init(&settings);
    Error error;
    int range_count = 0;
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        char low[32], high[32];
        if (sscanf(phrase_of_values(setting).text, "%31s to %31s", low, high) != 2) continue;
        assert_true(settings_apply(&settings, setting, low, &error));
        assert_true(settings_apply(&settings, setting, high, &error));
        assert_false(settings_apply(&settings, setting, phrase_format("1%s", high).text, &error));
        range_count++;
    }
    assert_true(range_count > 10);
}

static void test_each_format_escapes_its_own_marks(void **state) {
    (void)state;
    char *markdown = written_by(MARKDOWN.commands, PROGRAM_BOTH);
    assert_non_null(strstr(markdown, "| `pause on\\|off` | both |"));
    free(markdown);
    char *roff = written_by(ROFF.options, PROGRAM_SERVER);
    assert_non_null(strstr(roff, ".TP\n\\fB\\-\\-max\\-players N\\fR\n"));
    assert_null(strstr(roff, "client."));
    free(roff);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_a_sample_loads_with_any_line_uncommented),
        cmocka_unit_test(test_the_stated_ends_of_each_range_are_taken),
        cmocka_unit_test(test_each_format_escapes_its_own_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
