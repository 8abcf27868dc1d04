// `trace` and `dumpcharts` in the real programs.
#include "tests/support/party.h"
#include "tests/support/testing.h"

static json_t *load(const Party *party, const char *name) {
    json_t *json = json_load_file(scratch_path(&party->scratch, name).text, 0, NULL);
    assert_non_null(json);
    return json;
}

static bool has_span(const json_t *trace, int64_t thread, const char *name) {
    const json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (field_integer(event, "tid") == thread && strcmp(field_text(event, "name"), name) == 0)
            return true;
    }
    return false;
}

static void save_all(const Party *party, Process *process, const char *name) {
    const Path folder = scratch_path(&party->scratch, name);
    process_type(
        process,
        path_format("trace stop %s/trace.json; dumpcharts %s", folder.text, folder.text).text);
    process_await_output(process, "charts.html");
}

static void both_programs_trace_and_chart_a_stall(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("--exec", "trace start", "--memory-chart", "100ms"));
    Process *ann = party_join(party, "ann", NO_ARGS);
    process_type(ann, "trace start; stall 600ms");
    process_await(ann, "catch_up", 0);
    save_all(party, ann, "client");
    save_all(party, server, "server");

    json_t *ours = load(party, "client/trace.json"), *theirs = load(party, "server/trace.json");
    assert_true(has_span(ours, 1, "stalled") && has_span(ours, 1, "world"));
    assert_true(has_span(ours, 2, "pump"));
    assert_true(has_span(theirs, 1, "simulate"));
    json_t *charts = load(party, "server/charts.json");
    assert_true(json_array_size(json_object_get(charts, "memory")) > 0);
    json_decref(charts);
    json_decref(theirs);
    json_decref(ours);
    process_type(ann, "trace start"); // It exits while its network thread is recording.
}

int main(void) {
    const struct CMUnitTest tests[] = {PARTY_TEST(both_programs_trace_and_chart_a_stall)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
