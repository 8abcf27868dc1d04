// --trace-anim-usage in the real client, which counts the arena's sprites.
#include "tests/support/party.h"
#include "tests/support/testing.h"

static void a_headless_client_traces_animation_usage(void **state) {
    Party *party = *state;
    party_host(party, NO_ARGS);
    Process *ann = party_join(
        party, "ann",
        ARGS("--trace-anim-usage", "--set", "window.width=320", "--set", "window.height=200"));
    party_assert_agrees(party, ann);
    party_assert_agrees(party, ann);
    assert_int_equal(process_stop(ann), 0);
    Path path;
    const char *saved = strstr(process_output(ann), "Saved ");
    assert_true(saved && sscanf(saved, "Saved %4095[^\n]", path.text) == 1);
    Bytes csv;
    assert_true(file_read(path.text, 1 << 20, &csv, &(Error){0}));
    assert_non_null(strstr((const char *)csv.data, "\n\"foundry\",\"own ring\","));
    bytes_free(&csv);
}

int main(void) {
    const struct CMUnitTest tests[] = {PARTY_TEST(a_headless_client_traces_animation_usage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
