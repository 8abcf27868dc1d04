#include "shared/stats/chart_timeline.h"

#include "shared/base/memory.h"
#include "shared/stats/chart_axis.h"
#include "shared/stats/timeline_text.h"

enum { TICKS_HEIGHT = 120, BACKLOG_TOP = 140, BACKLOG_HEIGHT = 70, STRIP_TOP = 220 };
enum { STRIP_HEIGHT = 20, HEIGHT = STRIP_TOP + STRIP_HEIGHT };

const char CHART_TIMELINE_STYLE[] =
    ".server{--c:#56627a;stroke-width:9}.received{--c:#f0f4fa;stroke-width:4.5}"
    ".simulated{--c:#45d8ff}.backlog{--c:#45d8ff;fill:#45d8ff50}.behind{--c:#56627a}"
    ".waiting{--c:#56627a}.drawn{--c:#56f08c}.not-drawn{--c:#d9a020}.not-run,.snapshot{--c:#ff5a5a}"
    ".stalled{--c:#ffc23d30}.silence{--c:#ff5a5a30}.reconnected{--c:#f0f4fa}"
    "h3{font-size:14px;margin:16px 0 0}text.name{fill:#f0f4fa}";

static const char *const FATE_CLASSES[FATE_COUNT] = {"waiting", "drawn", "not-drawn", "not-run"};

typedef struct {
    FILE *out;
    const TimelineColumn *columns;
    size_t count;
} Plot;

static double x_of(const Plot *plot, size_t column) {
    return PLOT_WIDTH * (double)column / (double)plot->count;
}

typedef struct {
    double top, height;
    uint32_t low, high;
} Scale;

static double y_of(const Scale *scale, double value) {
    return scale->top + scale->height * (scale->high - value) / MAX(scale->high - scale->low, 1);
}

static void print_levels(FILE *out, const Scale *scale, const char *name) {
    chart_print_level(out, scale->top, scale->high, "");
    chart_print_level(out, scale->top + scale->height, scale->low, "");
    fprintf(out, "<text class='name' x='-8' y='%.0f' text-anchor='end'>%s</text>\n",
            scale->top + scale->height / 2 + 4, name);
}

// A closed curve begins and ends on its baseline, so that the area under it can be filled.
static void print_curve(const Plot *plot, const Scale *scale, SampleMeasure *measure, bool closed,
                        const char *class) {
    const double bottom = scale->top + scale->height;
    fprintf(plot->out, "<polyline class='%s' points='", class);
    if (closed) fprintf(plot->out, "0,%.0f ", bottom);
    for (size_t i = 0; i < plot->count; i++)
        if (plot->columns[i].sample.server_tick > 0)
            fprintf(plot->out, "%.1f,%.1f ", x_of(plot, i + 1),
                    y_of(scale, measure(&plot->columns[i].sample)));
    if (closed) fprintf(plot->out, "%d,%.0f", PLOT_WIDTH, bottom);
    fputs("'/>\n", plot->out);
}

static void print_rect(const Plot *plot, const char *class, double x, double y, double width,
                       double height) {
    fprintf(plot->out, "<rect class='%s' x='%.2f' y='%.1f' width='%.2f' height='%.1f'/>\n", class,
            x, y, width, height);
}

// Each kind of mark has a row of its own for its labels, since they often come together.
static void print_marks(const Plot *plot) {
    static const struct {
        Mark mark;
        int label_y;
        const char *class, *label;
    } kinds[] = {{MARK_STALL, 14, "stalled", "stalled"},
                 {MARK_SILENCE, 28, "silence", "server not heard"},
                 {MARK_SNAPSHOT, 114, "snapshot", "snapshot"},
                 {MARK_RECONNECTION, 100, "reconnected", "reconnected"},
                 {MARK_MAP_CHANGE, 86, "map-change", "map change"}};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        double free_x = 0;
        for (size_t first = 0, end; first < plot->count; first = end + 1) {
            for (end = first;
                 end < plot->count && plot->columns[end].sample.marks & kinds[kind].mark;)
                end++;
            if (end == first) continue;
            const double x = x_of(plot, first);
            print_rect(plot, kinds[kind].class, x, 0, MAX(x_of(plot, end) - x, 1),
                       BACKLOG_TOP + BACKLOG_HEIGHT);
            if (x < free_x) continue;
            fprintf(plot->out, "<text class='name' x='%.1f' y='%d'>%s</text>\n",
                    MIN(x + 6, PLOT_WIDTH - 70), kinds[kind].label_y, kinds[kind].label);
            free_x = x + 110;
        }
    }
}

// A column of several ticks is shared out by its width among their fates.
static void print_strip(const Plot *plot) {
    fprintf(plot->out, "<text class='name' x='-8' y='%d' text-anchor='end'>Each tick</text>\n",
            STRIP_TOP + 14);
    for (size_t i = 0; i < plot->count; i++) {
        TimelineColumn column = plot->columns[i];
        if (column.sample.server_tick == 0) continue;
        uint32_t total = 0;
        for (TickFate fate = 0; fate < FATE_COUNT; fate++)
            total += column.fates[fate];
        if (total == 0) total = column.fates[column_fate(&column)] = 1;
        double x = x_of(plot, i);
        for (TickFate fate = 0; fate < FATE_COUNT; fate++) {
            const double width = x_of(plot, 1) * column.fates[fate] / total;
            const double height = fate == FATE_DRAWN ? STRIP_HEIGHT : STRIP_HEIGHT / 3.0;
            if (width > 0)
                print_rect(plot, FATE_CLASSES[fate], x, HEIGHT - height, width + 0.05, height);
            x += width;
        }
    }
}

static void print_plot(const Plot *plot, int64_t from_us, int64_t to_us) {
    const TimelineRange range = timeline_range(plot->columns, plot->count);
    if (range.last_tick == 0) return;
    const Scale ticks = {0, TICKS_HEIGHT, range.first_tick, range.last_tick};
    const Scale backlog = {BACKLOG_TOP, BACKLOG_HEIGHT, 0, MAX(range.behind_max_ticks, 15)};
    chart_begin_plot(plot->out, HEIGHT, seconds_from_us(from_us), seconds_from_us(to_us));
    print_levels(plot->out, &ticks, "Tick");
    print_levels(plot->out, &backlog, "Ticks waiting");
    print_marks(plot);
    print_curve(plot, &ticks, sample_server_tick, false, "server");
    print_curve(plot, &ticks, sample_received_tick, false, "received");
    print_curve(plot, &ticks, sample_simulated_tick, false, "simulated");
    print_curve(plot, &backlog, sample_behind_ticks, false, "behind");
    print_curve(plot, &backlog, sample_waiting_ticks, true, "backlog");
    print_strip(plot);
    fputs("</svg>\n", plot->out);
}

static void print_keys(FILE *out) {
    fputs("<p>The newest tick:", out);
    chart_print_key(out, "server", "on the server");
    chart_print_key(out, "received", "received");
    chart_print_key(out, "simulated", "simulated");
    fputs("<br>Each tick, under the moment when the server ran it, was:", out);
    for (TickFate i = 1; i <= FATE_COUNT; i++)
        chart_print_key(out, FATE_CLASSES[i % FATE_COUNT], FATE_LABELS[i % FATE_COUNT]);
    fputs("</p>\n", out);
}

void chart_timeline_print(FILE *out, const Timeline *timeline, int64_t started_us) {
    TimelinePlot *plot = NEW(TimelinePlot, 1);
    timeline_plot_game(timeline, plot);
    if (plot->column_count > 0) {
        fputs("<h2>Timeline</h2>", out);
        print_keys(out);
        print_plot(&(Plot){out, plot->columns, plot->column_count}, plot->from_us - started_us,
                   plot->to_us - started_us);
    }
    for (size_t i = 0; i < timeline_stall_count(timeline); i++) {
        const StallSummary stall = timeline_stall(timeline, i);
        timeline_plot_stall(timeline, i, plot);
        fprintf(out, "<h3>At %.1f s: %s</h3>\n", seconds_from_us(stall.began_us - started_us),
                stall_describe(&stall).text);
        print_plot(&(Plot){out, plot->columns, plot->column_count}, plot->from_us - started_us,
                   plot->to_us - started_us);
    }
    memory_free(plot);
}
