// What the real server says of a script that it cannot run.
#include "tests/support/process.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static void expect_refusal(const Scratch *scratch, const char *script, const char *words) {
    const Path setting = path_format("server.script=%s", script);
    Process *server =
        process_start(scratch, (ProcessDesc){0}, "tickwarp-server",
                      ARGS("--bind", "127.0.0.1", "--port", "0", "--set", setting.text));
    assert_int_equal(process_wait(server), 1);
    assert_text_contains(process_output(server), words);
    process_destroy(server);
}

static void a_bad_script_is_refused_at_start_up(void **state) {
    const Scratch *scratch = *state;
    expect_refusal(scratch, "nothing", "there is no script named 'nothing'");
    expect_refusal(scratch, "nothing.lua", "there is no script file 'nothing.lua'");
    expect_refusal(scratch, scratch_write(scratch, "typo.lua", "x = 1\r\nx = = 2").text,
                   "typo.lua:2: unexpected symbol near '='");
    expect_refusal(scratch, scratch_write(scratch, "wide.lua", "\xFF\xFEx").text,
                   "wide.lua is not UTF-8 text");
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(a_bad_script_is_refused_at_start_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
