// Lines for a reader that stops, for one that has gone, and for a disk that fills.
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/sim/tick_input.h"
#include "shared/system/log_streams.h"
#include "tests/support/assert_text.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { LINE_SIZE = 1000 };

static void assert_holds(const char *path, const char *expected) {
    Bytes text;
    assert_true(file_read(path, 1024, &text, &(Error){0}));
    assert_string_equal(text.data, expected);
    bytes_free(&text);
}

static void a_reader_that_stops_loses_only_what_is_past_the_backlog(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    LogQueue *queue = log_queue_open(ends[1], "the log", LOG_NONBLOCKING);
    Error news;
    size_t count = 0;
    while (!log_queue_take_warning(queue, &news))
        fputs(path_format("%0*zu\n", LINE_SIZE - 1, count++).text, log_queue_stream(queue));
    assert_string_equal(news.text, "Lines of the log are being lost: it is not being read");
    assert_between(count * LINE_SIZE, LOG_QUEUE_SIZE_MAX, 3 * LOG_QUEUE_SIZE_MAX);

    FILE *reader = fdopen(ends[0], "r");
    char line[LINE_SIZE + 1];
    for (size_t i = 0; i < count - 1; i++) {
        const Path expected = path_format("%0*zu\n", LINE_SIZE - 1, i);
        assert_non_null(fgets(line, sizeof line, reader));
        assert_string_equal(line, expected.text);
    }
    while (!log_queue_take_warning(queue, &news))
        usleep(1000);
    assert_text_contains(news.text, "were lost, 1 in all");
    assert_true(log_queue_close(queue, &news));
    fclose(reader);
    close(ends[1]);
}

static void a_full_disk_leaves_no_half_line(void **state) {
    const Path path = scratch_write(*state, "log", "");
    const int file = open(path.text, O_WRONLY | O_APPEND);
    LogQueue *queue = log_queue_open(file, "the log", LOG_NONBLOCKING);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){6, usual.rlim_max});
    fputs("one\n", log_queue_stream(queue));
    fputs("two\n", log_queue_stream(queue));
    fputs("three\n", log_queue_stream(queue));
    setrlimit(RLIMIT_FSIZE, &usual);
    Error news;
    assert_true(log_queue_take_warning(queue, &news));
    assert_text_contains(news.text, "File too large");
    assert_false(log_queue_take_warning(queue, &news));
    fputs("four\n", log_queue_stream(queue));
    assert_true(log_queue_take_warning(queue, &news));
    assert_text_contains(news.text, "2 in all");
    assert_true(log_queue_close(queue, &news));
    close(file);
    assert_holds(path.text, "one\nfour\n");
}

static LogStreams begin_run(const Path *path, Log *log, int number) {
    LogStreams streams = log_streams_open(log, LOG_BLOCKING);
    assert_true(log_streams_add_events(&streams, log, path->text, &(Error){0}));
    fprintf(log->events, "%d\n", number);
    return streams;
}

static void earlier_event_logs_are_kept_and_one_in_use_stays(void **state) {
    const Path path = scratch_path(*state, "events");
    Log log = {0}, second_log = {0};
    for (int run = 1; run <= 7; run++) {
        const LogStreams streams = begin_run(&path, &log, run);
        log_streams_close(&streams, &log);
    }
    const LogStreams first = begin_run(&path, &log, 8), second = begin_run(&path, &second_log, 9);
    log_streams_close(&first, &log);
    log_streams_close(&second, &second_log);
    assert_holds(path.text, "8\n9\n");
    assert_holds(scratch_path(*state, "events.1").text, "7\n");
    assert_holds(scratch_path(*state, "events.5").text, "3\n");
    assert_true(file_is_missing(scratch_path(*state, "events.6").text));
}

static void fill_event_log(const LogStreams *streams, off_t size) {
    assert_int_equal(ftruncate(streams->event_file, size), 0);
}

static void a_full_event_log_is_rotated_once_for_all_who_share_it(void **state) {
    const Path path = scratch_write(*state, "events", ""), link = scratch_path(*state, "link");
    assert_int_equal(symlink("events", link.text), 0);
    assert_int_equal(chmod(path.text, 0600), 0);
    Log log = {0}, second_log = {0};
    LogStreams first = begin_run(&link, &log, 1), second = begin_run(&path, &second_log, 2);
    fill_event_log(&first, EVENT_LOG_SIZE_MAX - 1);
    log_streams_update(&first, &log);
    assert_true(file_is_missing(scratch_path(*state, "events.1").text));

    for (int age = 1; age <= EVENT_LOGS_KEPT + 1; age++) {
        fill_event_log(&first, EVENT_LOG_SIZE_MAX);
        log_streams_update(&first, &log);
        fputs("first\n", log.events);
        log_streams_update(&second, &second_log);
        fputs("second\n", second_log.events);
        assert_holds(link.text, "first\nsecond\n");
        assert_int_equal(file_exists(path_format("%s.%d", path.text, age).text),
                         age <= EVENT_LOGS_KEPT);
    }
    struct stat status;
    assert_int_equal(stat(path.text, &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0600);
    log_streams_close(&first, &log);
    log_streams_close(&second, &second_log);
}

static void an_event_log_that_cannot_be_rotated_is_reported_once(void **state) {
    // The name is too long to take a suffix.
    const Path path = scratch_path(*state, path_format("%0*d", NAME_MAX, 0).text);
    Log log = {0};
    LogStreams streams = begin_run(&path, &log, 1);
    LogTail *tail = log.tail = NEW(LogTail, 1);
    fill_event_log(&streams, EVENT_LOG_SIZE_MAX);
    log_streams_update(&streams, &log);
    log_streams_update(&streams, &log);
    assert_int_equal(tail->count, 1);
    log_streams_close(&streams, &log);
    memory_free(tail);
}

static void an_event_with_text_that_is_not_utf8_is_still_a_line(void **state) {
    (void)state;
    char text[256] = "";
    const Log log = {.events = fmemopen(text, sizeof text, "w")};
    log_event(&log, "loaded", "{ss}", "name", "caf\xe9");
    fclose(log.events);
    assert_text_contains(text, "\"event\":\"loaded\",\"problem\":\"Invalid UTF-8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_that_stops_loses_only_what_is_past_the_backlog),
        SCRATCH_TEST(a_full_disk_leaves_no_half_line),
        SCRATCH_TEST(earlier_event_logs_are_kept_and_one_in_use_stays),
        SCRATCH_TEST(a_full_event_log_is_rotated_once_for_all_who_share_it),
        SCRATCH_TEST(an_event_log_that_cannot_be_rotated_is_reported_once),
        cmocka_unit_test(an_event_with_text_that_is_not_utf8_is_still_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
