// All the text on the page is the program's own, so none needs escaping.
#include "shared/stats/chart_page.h"

#include <inttypes.h>
#include <math.h>

#include "shared/settings/options.h"
#include "shared/stats/chart_axis.h"
#include "shared/stats/chart_timeline.h"
#include "shared/stats/report_file.h"

enum { PLOT_HEIGHT = 220, BAR_WIDTH_PX = 200 };

static const char STYLE[] =
    "body{background:#0b0f18;color:#f0f4fa;font:14px/1.5 system-ui,sans-serif;max-width:1100px;"
    "margin:24px auto;padding:0 16px}h1{font-size:22px;margin:0}"
    "h2{font-size:15px;margin:24px 0 6px}p,th{color:#93a0b8;font-weight:400;margin:4px 0}"
    "main{display:flex;flex-wrap:wrap;gap:0 56px}table{border-collapse:collapse}"
    "td,th{padding:1px 14px 1px 0;text-align:right;font-variant-numeric:tabular-nums}"
    "td:last-child,th:last-child{text-align:left}i{display:inline-block;height:10px}"
    "p i{width:10px;margin:0 5px 0 12px}text{fill:#93a0b8;font-size:12px}line{stroke:#273044}"
    "rect,i{fill:var(--c);background:var(--c)}rect{shape-rendering:crispEdges}"
    "polyline{fill:none;stroke:var(--c);stroke-width:2}"
    ".game,.textures{--c:#56f08c}.render,.physical{--c:#45d8ff}.gpu{--c:#ff5a5a}"
    ".fine{--c:#56627a}.stall{--c:#ffc23d}.catch-up{--c:#f0f4fa}.map-change{--c:#c77dff}";

static const struct {
    Mark mark;
    const char *name; // Also its class.
} MARKS[] = {{MARK_STALL, "stall"}, {MARK_CATCH_UP, "catch-up"}, {MARK_MAP_CHANGE, "map-change"}};

static void print_level(FILE *out, double share, double value, const char *unit) {
    chart_print_level(out, PLOT_HEIGHT * (1 - share), value, unit);
}

static void print_frame_times(FILE *out, const Charts *charts) {
    const int64_t slot_us = charts_slot_us(charts), count = charts->last.ended_us / slot_us + 1;
    const double width = (double)PLOT_WIDTH / (double)count;
    // The scale goes from 1 ms to 100 or 1,000. A stall is shaded, and does not stretch it.
    int decades = 2;
    for (const TimelineSlot *slot = charts->timeline; slot < charts->timeline + count; slot++)
        if (!(slot->marks & MARK_STALL) && slot->worst_us > 100 * MILLISECOND_US) decades = 3;
    fprintf(out, "<h2>Frame times</h2><p>The longest frame in each %g ms.", ms_from_us(slot_us));
    chart_print_key(out, "fine", "30 FPS or more");
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        chart_print_key(out, CAUSE_NAMES[cause], CAUSE_NAMES[cause]);
    fputs(" &emsp; Above the plot:", out);
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        chart_print_key(out, MARKS[i].name, MARKS[i].name);
    fputs("</p>\n", out);

    chart_begin_plot(out, PLOT_HEIGHT, 0, seconds_from_us(count * slot_us));
    for (int i = 0; i <= decades; i++)
        print_level(out, (double)i / decades, pow(10, i), "ms");
    for (int64_t i = 0; i < count; i++) {
        const TimelineSlot *slot = &charts->timeline[i];
        if (slot->worst_us == 0) continue;
        const double ms = ms_from_us(slot->worst_us), x = (double)i * width;
        const double height = PLOT_HEIGHT * fmin(log10(fmax(ms, 1)) / decades, 1);
        const char *class = slot->marks & MARK_STALL ? "stalled"
                            : ms * SLOW_FPS > 1000   ? CAUSE_NAMES[slot->cause]
                                                     : "fine";
        fprintf(out,
                "<rect class='%s' x='%.2f' y='%.1f' width='%.2f' height='%.1f'>"
                "<title>%.1f ms at %.2f s</title></rect>\n",
                class, x, PLOT_HEIGHT - height, width, height, ms, seconds_from_us(i * slot_us));
        for (size_t row = 0; row < COUNT_OF(MARKS); row++)
            if (slot->marks & MARKS[row].mark)
                fprintf(out, "<rect class='%s' x='%.2f' y='%d' width='%.2f' height='8'/>\n",
                        MARKS[row].name, x, 10 * (int)row - 34, fmax(width + 0.1, 3));
    }
    fputs("</svg>\n", out);
}

static void print_bar(FILE *out, const char *class, double share) {
    fprintf(out, "<i class='%s' style='width:%.0fpx'></i>", class, ceil(share * BAR_WIDTH_PX));
}

static void begin_table(FILE *out, const char *title, const char *headings) {
    fprintf(out, "<section><h2>%s</h2><table><tr><th>%s\n", title, headings);
}

static void end_table(FILE *out) { fputs("</table></section>\n", out); }

static void print_tally(FILE *out, const Charts *charts, const FrameTally *tally,
                        const char *class) {
    fprintf(out, "<td>%" PRIu64 "<td>%.2f<td>", tally->count, seconds_from_us(tally->time_us));
    print_bar(out, class, (double)tally->time_us / (double)MAX(charts->all.time_us, 1));
}

static void print_fps(FILE *out, const Charts *charts) {
    begin_table(out, "Frame rate", "From FPS<th>Frames<th>Seconds<th>Share of the time");
    for (int i = FPS_BUCKETS - 1; i >= 0; i--) {
        fprintf(out, "<tr><td>%d", i * FPS_PER_BUCKET);
        print_tally(out, charts, &charts->fps[i], "fine");
    }
    end_table(out);
}

static void print_bound(FILE *out, const Charts *charts) {
    begin_table(out, "Frames under 30 FPS", "Bound by<th>Frames<th>Seconds<th>Share of the time");
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        fprintf(out, "<tr><td>%s", CAUSE_NAMES[cause]);
        print_tally(out, charts, &charts->bound[cause], CAUSE_NAMES[cause]);
    }
    end_table(out);
}

static void print_hitches(FILE *out, const Charts *charts) {
    begin_table(out, "Hitches", "From ms<th>game<th>render<th>gpu<th>Share of the hitches");
    for (int i = 0; i < HITCH_BUCKETS; i++) {
        const uint64_t *counts = charts->hitches[i].by_cause;
        fprintf(out, "<tr><td>%" PRId32, HITCH_FROM_MS[i]);
        for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
            fprintf(out, "<td>%" PRIu64, counts[cause]);
        fputs("<td>", out);
        for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
            print_bar(out, CAUSE_NAMES[cause],
                      (double)counts[cause] / (double)MAX(charts->hitch_count, 1));
    }
    end_table(out);
}

static void print_worst(FILE *out, const Charts *charts) {
    if (charts->hitch_count == 0) return;
    begin_table(out, "The worst hitches", "Ended at<th>Frame<th>Cause<th>Of which<th>In the step");
    for (size_t i = 0; i < charts_worst_count(charts); i++) {
        const FrameTime *frame = &charts->worst[i];
        fprintf(out, "<tr><td>%.2f s<td>%.0f ms<td>%s<td>%.0f ms<td>%s\n",
                seconds_from_us(frame->ended_us), ms_from_us(frame->length_us),
                CAUSE_NAMES[frame_cause(frame)], ms_from_us(frame->step_us), frame->step);
    }
    end_table(out);
}

static void print_memory(FILE *out, const MemoryChart *chart) {
    fputs("<h2>Memory</h2><p>", out);
    if (chart->count < 2) {
        fputs("To plot it, start with --memory-chart 1s.</p>\n", out);
        return;
    }
    const MemorySample *end = chart->samples + chart->count, *last = end - 1;
    double top_mib = 1;
    for (const MemorySample *sample = chart->samples; sample < end; sample++)
        top_mib =
            fmax(top_mib, mib_from_size(MAX(sample->process.physical_size, sample->texture_size)));
    const double step = chart_round_step(top_mib, 5);
    const int levels = (int)ceil(top_mib / step);
    fprintf(out, "Virtual size at the end: %.0f MiB.", mib_from_size(last->process.virtual_size));
    chart_print_key(out, "physical", "physical");
    chart_print_key(out, "textures", "textures");
    fputs("</p>\n", out);
    chart_begin_plot(out, PLOT_HEIGHT, 0, seconds_from_us(last->at_us));
    for (int i = 0; i <= levels; i++)
        print_level(out, (double)i / levels, i * step, "MiB");
    for (int textures = 0; textures < 2; textures++) {
        fprintf(out, "<polyline class='%s' points='", textures ? "textures" : "physical");
        for (const MemorySample *sample = chart->samples; sample < end; sample++) {
            const uint64_t size = textures ? sample->texture_size : sample->process.physical_size;
            fprintf(out, "%.1f,%.1f ", PLOT_WIDTH * (double)sample->at_us / (double)last->at_us,
                    PLOT_HEIGHT * (1 - mib_from_size(size) / (levels * step)));
        }
        fputs("'/>\n", out);
    }
    fputs("</svg>\n", out);
}

bool chart_page_save(const Stats *stats, const char *path, Error *error) {
    const Charts *charts = &stats->charts;
    const char *name = program_name(stats->program);
    const double seconds = seconds_from_us(MAX(charts->all.time_us, 1));
    ReportFile report_file;
    FILE *out = report_file_open(&report_file);
    fprintf(out,
            "<!doctype html><html lang='en'><meta charset='utf-8'>"
            "<meta name='viewport' content='width=device-width'><title>%s: charts</title>\n"
            "<style>%s%s</style>\n<h1>%s</h1><p>Frames: %" PRIu64 " in %.1f s, %.1f a second. "
            "Hitches: %" PRIu64 ". %s</p>\n",
            name, STYLE, CHART_TIMELINE_STYLE, name, charts->all.count, seconds,
            (double)charts->all.count / seconds, charts->hitch_count,
            stats->program == PROGRAM_SERVER ? "A server's frame lasts from one tick to the next."
                                             : "SDL has no GPU timer: gpu is the " GPU_CAVEAT ".");
    if (stats->timeline) chart_timeline_print(out, stats->timeline, stats->started_us);
    print_frame_times(out, charts);
    fputs("<main>\n", out);
    print_worst(out, charts);
    print_bound(out, charts);
    fputs("</main><main>\n", out);
    print_fps(out, charts);
    print_hitches(out, charts);
    fputs("</main>\n", out);
    print_memory(out, &stats->memory_chart);
    fputs("</html>\n", out);
    return report_file_save(&report_file, path, error);
}
