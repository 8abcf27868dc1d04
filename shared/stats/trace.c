#include "shared/stats/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/memory.h"
#include "shared/base/text.h"
#include "shared/stats/report_file.h"

struct TraceSpan {
    int64_t at_us, length_us; // From the start of the recording.
    uint32_t number;          // A counter's value, or a span's tick.
    bool is_counter;
    uint8_t thread, depth;
    char name[SPAN_NAME_SIZE];
};

void trace_init(Trace *trace, Clock *clock) {
    *trace = (Trace){.clock = clock, .lock = MUTEX_INITIALIZER};
}

static void set_ring(Trace *trace, TraceSpan *ring) {
    mutex_lock(&trace->lock);
    memory_free(trace->ring);
    trace->ring = ring;
    trace->added_count = 0;
    trace->started_us = clock_now_us(trace->clock);
    trace->recording = ring != NULL;
    mutex_unlock(&trace->lock);
}

void trace_free(Trace *trace) { memory_free(trace->ring); }

static void record(Trace *trace, TraceSpan span, const char *name, int64_t began_us,
                   int64_t ended_us) {
    mutex_lock(&trace->lock);
    if (trace->ring && ended_us >= trace->started_us) {
        began_us = MAX(began_us, trace->started_us);
        span.at_us = began_us - trace->started_us;
        span.length_us = ended_us - began_us;
        text_copy(span.name, sizeof span.name, name);
        trace->ring[trace->added_count++ % TRACE_SPANS_MAX] = span;
    }
    mutex_unlock(&trace->lock);
}

void trace_add(Trace *trace, TraceThread thread, uint8_t depth, const char *name, int64_t began_us,
               int64_t ended_us) {
    if (!trace->recording) return;
    const uint32_t tick = thread == THREAD_MAIN ? trace->tick : 0;
    record(trace, (TraceSpan){.number = tick, .thread = (uint8_t)thread, .depth = depth}, name,
           began_us, ended_us);
}

void trace_add_tick(Trace *trace, uint32_t tick, int64_t began_us, int64_t ended_us) {
    trace->tick = tick;
    trace_add(trace, THREAD_MAIN, UINT8_MAX, "simulate", began_us, ended_us);
}

void trace_count(Trace *trace, const char *name, int64_t at_us, uint32_t value) {
    if (trace->recording)
        record(trace, (TraceSpan){.number = value, .is_counter = true}, name, at_us, at_us);
}

bool trace_start(Trace *trace, Error *error) {
    if (trace->recording) return FAIL(error, "a trace is running already");
    set_ring(trace, memory_resize(NULL, TRACE_SPANS_MAX, sizeof(TraceSpan)));
    return true;
}

// Of spans that start together, viewers take the first in the file as the parent.
static int compare_spans(const void *left, const void *right) {
    const TraceSpan *a = left, *b = right;
    if (a->at_us != b->at_us) return a->at_us < b->at_us ? -1 : 1;
    if (a->length_us != b->length_us) return a->length_us > b->length_us ? -1 : 1;
    return a->depth - b->depth;
}

// Printed directly: a tree of a quarter of a million JSON objects would stall the game.
static void print_span(FILE *out, TraceSpan *span) {
    text_make_plain(span->name);
    for (char *special; (special = strpbrk(span->name, "\"\\"));)
        *special = '\'';
    if (span->is_counter) {
        fprintf(out,
                ",\n{\"name\":\"%s\",\"ph\":\"C\",\"pid\":1,\"tid\":1,\"ts\":%" PRId64
                ",\"args\":{\"%s\":%" PRIu32 "}}",
                span->name, span->at_us, span->name, span->number);
        return;
    }
    fprintf(out,
            ",\n{\"name\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"ts\":%" PRId64
            ",\"dur\":%" PRId64,
            span->name, span->thread + 1, span->at_us, span->length_us);
    if (span->number > 0) fprintf(out, ",\"args\":{\"tick\":%" PRIu32 "}", span->number);
    fputc('}', out);
}

static void print_label(FILE *out, const char *what, int thread, const char *name) {
    fprintf(out, "{\"name\":\"%s\",\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"args\":{\"name\":\"%s\"}}",
            what, thread + 1, name);
}

bool trace_stop(Trace *trace, const char *process_name, const char *path, Error *error) {
    static const char *const thread_names[THREAD_COUNT] = {"main", "network"};
    if (!trace->recording) return FAIL(error, "no trace is running");
    // A copy, so that the network thread does not wait for the disk.
    mutex_lock(&trace->lock);
    const size_t count = (size_t)MIN(trace->added_count, TRACE_SPANS_MAX);
    Bytes copy = bytes_copy(trace->ring, count * sizeof(TraceSpan));
    mutex_unlock(&trace->lock);
    TraceSpan *spans = (void *)copy.data;
    qsort(spans, count, sizeof *spans, compare_spans);

    ReportFile report_file;
    FILE *out = report_file_open(&report_file);
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n", out);
    print_label(out, "process_name", THREAD_MAIN, process_name);
    bool labelled[THREAD_COUNT] = {false};
    for (TraceSpan *span = spans; span < spans + count; span++) {
        if (!labelled[span->thread]) {
            fputs(",\n", out);
            print_label(out, "thread_name", span->thread, thread_names[span->thread]);
            labelled[span->thread] = true;
        }
        print_span(out, span);
    }
    fputs("\n]}\n", out);
    bytes_free(&copy);
    if (!report_file_save(&report_file, path, error)) return false;
    set_ring(trace, NULL);
    return true;
}
