#include "shared/stats/timeline_text.h"

#include <inttypes.h>
#include <string.h>

#include "shared/base/util.h"

enum { WIDTH = 64, TICK_ROWS = 7, BACKLOG_ROWS = 5 };

StallSentence stall_describe(const StallSummary *stall) {
    char jumped[48] = "", outcome[32] = "still behind";
    if (stall->ticks_jumped > 0)
        snprintf(jumped, sizeof jumped, " %" PRIu32 " never run,", stall->ticks_jumped);
    if (stall->live_us != NEVER_US) {
        const double ms = ms_from_us(stall->live_us - stall->ended_us);
        snprintf(outcome, sizeof outcome, ms < 1000 ? "live after %.0f ms" : "live after %.1f s",
                 ms < 1000 ? ms : ms / 1000);
    }
    StallSentence sentence;
    snprintf(sentence.text, sizeof sentence.text,
             "%.1f s %s, peak %" PRIu32 " ticks (%.1f kB); %" PRIu32 " tick%s run,%s %" PRIu32
             " frame%s drawn, %s",
             seconds_from_us(stall->ended_us - stall->began_us),
             stall->is_silence ? "silence" : "stall", stall->peak_ticks, stall->peak_bytes / 1e3,
             stall->ticks_run, stall->ticks_run == 1 ? "" : "s", jumped, stall->frames_drawn,
             stall->frames_drawn == 1 ? "" : "s", outcome);
    return sentence;
}

typedef struct {
    char cells[WIDTH + 1];
} Row;

static void print_row(const Log *log, const char *label, Row row) {
    for (size_t end = WIDTH; end > 0 && row.cells[end - 1] == ' '; end--)
        row.cells[end - 1] = '\0';
    log_line(log, "%9s  %s", label, row.cells);
}

// A plot's top row is labelled with its highest value, and its middle row with its name.
static void print_plot_row(const Log *log, int row, int rows, uint32_t high, const char *name,
                           Row cells) {
    char number[16];
    snprintf(number, sizeof number, "%" PRIu32, high);
    print_row(log, row == rows - 1 ? number : row == rows / 2 ? name : "", cells);
}

static void print_ticks(const Log *log, const TimelineColumn *columns, TimelineRange range) {
    const uint64_t span = range.last_tick - range.first_tick + 1;
    for (int row = TICK_ROWS - 1; row >= 0; row--) {
        Row line = {""};
        for (size_t i = 0; i < WIDTH; i++) {
            const TimelineSample *sample = &columns[i].sample;
            const uint32_t ticks[] = {sample->server_tick, sample->received_tick,
                                      sample->simulated_tick};
            line.cells[i] = ' ';
            for (size_t which = 0; sample->server_tick > 0 && which < COUNT_OF(ticks); which++)
                if ((uint64_t)(ticks[which] - range.first_tick) * TICK_ROWS / span == (uint64_t)row)
                    line.cells[i] = ".o#"[which];
        }
        print_plot_row(log, row, TICK_ROWS, range.last_tick, "tick", line);
    }
    log_line(log, "%9s  # simulated   o received   . on the server", "");
}

static void print_backlog(const Log *log, const TimelineColumn *columns, uint32_t peak_ticks) {
    for (int row = BACKLOG_ROWS - 1; row >= 0; row--) {
        Row line = {""};
        for (size_t i = 0; i < WIDTH; i++) {
            const double rows = (double)BACKLOG_ROWS * sample_waiting_ticks(&columns[i].sample) /
                                MAX(peak_ticks, 1);
            line.cells[i] = " _#"[(rows > row + 0.25) + (rows > row + 0.75)];
        }
        print_plot_row(log, row, BACKLOG_ROWS, peak_ticks, "waiting", line);
    }
}

static char fate_letter(const TimelineColumn *column) {
    static const char letters[FATE_COUNT] = {'.', '|', '-', 'x'};
    const uint32_t drawn = column->fates[FATE_DRAWN], not_drawn = column->fates[FATE_NOT_DRAWN];
    if (column->sample.server_tick == 0) return ' ';
    if (drawn > 0 && 3 * not_drawn > drawn) return ':';
    return letters[column_fate(column)];
}

static char mark_letter(uint8_t marks) {
    static const struct {
        Mark mark;
        char letter;
    } letters[] = {{MARK_RECONNECTION, 'R'}, {MARK_SNAPSHOT, 'S'}, {MARK_MAP_CHANGE, 'M'},
                   {MARK_STALL, '='},        {MARK_SILENCE, '?'},  {MARK_CATCH_UP, '>'}};
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (marks & letters[i].mark) return letters[i].letter;
    return ' ';
}

void timeline_print_stall(const Timeline *timeline, size_t index, const Log *log) {
    const StallSummary stall = timeline_stall(timeline, index);
    TimelinePlot plot;
    timeline_plot_stall(timeline, index, &plot);
    TimelineColumn columns[WIDTH];
    Row fates = {""}, marks = {""};
    uint8_t all_marks = 0;
    for (size_t i = 0; i < WIDTH; i++) {
        size_t at = i * plot.column_count / WIDTH;
        for (columns[i] = plot.columns[at++]; at < (i + 1) * plot.column_count / WIDTH; at++)
            column_merge(&columns[i], &plot.columns[at]);
        fates.cells[i] = fate_letter(&columns[i]);
        marks.cells[i] = mark_letter(columns[i].sample.marks);
        all_marks |= columns[i].sample.marks;
    }
    log_line(log, "%s", stall_describe(&stall).text);
    print_ticks(log, columns, timeline_range(columns, WIDTH));
    print_backlog(log, columns, stall.peak_ticks);
    print_row(log, "client", marks);
    log_line(log, "%9s  = stalled   > behind%s%s%s%s", "",
             all_marks & MARK_SILENCE ? "   ? server not heard" : "",
             all_marks & MARK_RECONNECTION ? "   R reconnected" : "",
             all_marks & MARK_SNAPSHOT ? "   S snapshot" : "",
             all_marks & MARK_MAP_CHANGE ? "   M map change" : "");
    print_row(log, "ticks", fates);
    log_line(log, "%9s  | drawn   : some drawn   - not drawn   x never run   . waiting", "");
    log_line(log, "%9s  0 s%*.1f s", "time", WIDTH - 5, seconds_from_us(plot.to_us - plot.from_us));
}
