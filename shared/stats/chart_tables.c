#include "shared/stats/chart_tables.h"

#include <jansson.h>

#include "shared/stats/report_file.h"

enum { NUMBER_FORMAT = JSON_REAL_PRECISION(12) };

// Each table is an array of rows, from which both formats are written.
static json_t *fps_rows(const Stats *stats) {
    json_t *rows = json_array();
    for (int i = 0; i < FPS_BUCKETS; i++) {
        const FrameTally *tally = &stats->charts.fps[i];
        json_array_append_new(rows, json_pack("[iIf]", i * FPS_PER_BUCKET, (json_int_t)tally->count,
                                              seconds_from_us(tally->time_us)));
    }
    return rows;
}

static json_t *hitch_rows(const Stats *stats) {
    json_t *rows = json_array();
    for (int i = 0; i < HITCH_BUCKETS; i++) {
        const HitchBucket *bucket = &stats->charts.hitches[i];
        json_array_append_new(rows,
                              json_pack("[iIIII]", HITCH_FROM_MS[i], (json_int_t)bucket->count,
                                        (json_int_t)bucket->by_cause[CAUSE_GAME],
                                        (json_int_t)bucket->by_cause[CAUSE_RENDER],
                                        (json_int_t)bucket->by_cause[CAUSE_GPU]));
    }
    return rows;
}

static json_t *bound_rows(const Stats *stats) {
    json_t *rows = json_array();
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        const FrameTally *tally = &stats->charts.bound[cause];
        json_array_append_new(rows, json_pack("[sIf]", CAUSE_NAMES[cause], (json_int_t)tally->count,
                                              seconds_from_us(tally->time_us)));
    }
    return rows;
}

static json_t *worst_rows(const Stats *stats) {
    json_t *rows = json_array();
    for (size_t i = 0; i < charts_worst_count(&stats->charts); i++) {
        const FrameTime *frame = &stats->charts.worst[i];
        json_array_append_new(rows, json_pack("[ffssf]", seconds_from_us(frame->ended_us),
                                              ms_from_us(frame->length_us),
                                              CAUSE_NAMES[frame_cause(frame)], frame->step,
                                              ms_from_us(frame->step_us)));
    }
    return rows;
}

static json_t *memory_rows(const Stats *stats) {
    json_t *rows = json_array();
    for (size_t i = 0; i < stats->memory_chart.count; i++) {
        const MemorySample *sample = &stats->memory_chart.samples[i];
        json_array_append_new(rows, json_pack("[fIII]", seconds_from_us(sample->at_us),
                                              (json_int_t)sample->process.virtual_size,
                                              (json_int_t)sample->process.physical_size,
                                              (json_int_t)sample->texture_size));
    }
    return rows;
}

static double run_seconds(const Stats *stats, int64_t time_us) {
    return seconds_from_us(time_us - stats->started_us);
}

static json_t *mark_names(uint8_t marks) {
    static const char *const names[] = {"stall",   "catch-up",     "map-change",
                                        "silence", "reconnection", "snapshot"}; // By bit.
    char text[96] = "";
    for (size_t bit = 0, size = 0; bit < COUNT_OF(names); bit++)
        if (marks >> bit & 1)
            size += (size_t)snprintf(text + size, sizeof text - size, "%s%s", size > 0 ? " " : "",
                                     names[bit]);
    return json_string(text);
}

// A row begins with the index of its stall, unless that is negative.
static void add_plot_rows(json_t *rows, const Stats *stats, const TimelinePlot *plot, int stall) {
    const int64_t column_us = (plot->to_us - plot->from_us) / (int64_t)MAX(plot->column_count, 1);
    for (size_t i = 0; i < plot->column_count; i++) {
        const TimelineSample *sample = &plot->columns[i].sample;
        const uint32_t *fates = plot->columns[i].fates;
        if (sample->server_tick == 0) continue;
        json_t *row = json_pack(
            "[fIIIIIIIIo]", run_seconds(stats, plot->from_us + (int64_t)(i + 1) * column_us),
            (json_int_t)sample->server_tick, (json_int_t)sample->received_tick,
            (json_int_t)sample->simulated_tick, (json_int_t)sample_waiting_ticks(sample),
            (json_int_t)sample->waiting_bytes, (json_int_t)fates[FATE_DRAWN],
            (json_int_t)fates[FATE_NOT_DRAWN], (json_int_t)fates[FATE_NOT_RUN],
            mark_names(sample->marks));
        if (stall >= 0) json_array_insert_new(row, 0, json_integer(stall));
        json_array_append_new(rows, row);
    }
}

#define PLOT_COLUMN_NAMES                                                                          \
    "at_seconds", "server_tick", "received_tick", "simulated_tick", "backlog", "queued_bytes",     \
        "drawn", "not_drawn", "not_run", "marks"

static json_t *timeline_rows(const Stats *stats) {
    json_t *rows = json_array();
    TimelinePlot plot;
    timeline_plot_game(stats->timeline, &plot);
    add_plot_rows(rows, stats, &plot, -1);
    return rows;
}

static json_t *stall_timeline_rows(const Stats *stats) {
    json_t *rows = json_array();
    for (size_t i = 0; i < timeline_stall_count(stats->timeline); i++) {
        TimelinePlot plot;
        timeline_plot_stall(stats->timeline, i, &plot);
        add_plot_rows(rows, stats, &plot, (int)i);
    }
    return rows;
}

static json_t *stall_rows(const Stats *stats) {
    json_t *rows = json_array();
    for (size_t i = 0; i < timeline_stall_count(stats->timeline); i++) {
        const StallSummary stall = timeline_stall(stats->timeline, i);
        json_t *to_live = stall.live_us == NEVER_US
                              ? json_null()
                              : json_real(seconds_from_us(stall.live_us - stall.ended_us));
        json_array_append_new(rows,
                              json_pack("[ffIIIIIo]", run_seconds(stats, stall.began_us),
                                        seconds_from_us(stall.ended_us - stall.began_us),
                                        (json_int_t)stall.peak_ticks, (json_int_t)stall.peak_bytes,
                                        (json_int_t)stall.ticks_run, (json_int_t)stall.ticks_jumped,
                                        (json_int_t)stall.frames_drawn, to_live));
    }
    return rows;
}

typedef struct {
    const char *name;
    json_t *(*rows)(const Stats *stats);
    const char *columns[12]; // Ends with NULL.
    bool keyed;              // In JSON it is an object, keyed by the first column.
    bool of_timeline;        // Only a client has it.
} ChartTable;

static const ChartTable TABLES[] = {
    {"fps", fps_rows, {"from", "count", "seconds"}, false, false},
    {"hitches", hitch_rows, {"from_ms", "count", "game", "render", "gpu"}, false, false},
    {"bound", bound_rows, {"cause", "count", "seconds"}, true, false},
    {"worst_hitches", worst_rows, {"at_seconds", "ms", "cause", "step", "step_ms"}, false, false},
    {"memory",
     memory_rows,
     {"at_seconds", "virtual_bytes", "physical_bytes", "texture_bytes"},
     false,
     false},
    {"timeline", timeline_rows, {PLOT_COLUMN_NAMES}, false, true},
    {"stalls",
     stall_rows,
     {"at_seconds", "seconds", "peak_backlog", "peak_queued_bytes", "ticks_run", "ticks_not_run",
      "frames_drawn", "seconds_to_live"},
     false,
     true},
    {"stall_timelines", stall_timeline_rows, {"stall", PLOT_COLUMN_NAMES}, false, true},
};

static json_t *table_as_json(const ChartTable *table, const json_t *rows) {
    json_t *all = table->keyed ? json_object() : json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        json_t *object = json_object();
        for (size_t column = table->keyed; table->columns[column]; column++)
            json_object_set(object, table->columns[column], json_array_get(row, column));
        if (table->keyed)
            json_object_set_new(all, json_string_value(json_array_get(row, 0)), object);
        else
            json_array_append_new(all, object);
    }
    return all;
}

static bool save_csv(const ChartTable *table, const json_t *rows, const char *folder,
                     Error *error) {
    ReportFile report_file;
    FILE *out = report_file_open(&report_file);
    for (size_t column = 0; table->columns[column]; column++)
        fprintf(out, "%s%c", table->columns[column], table->columns[column + 1] ? ',' : '\n');
    for (size_t i = 0; i < json_array_size(rows); i++) {
        for (size_t column = 0; table->columns[column]; column++) {
            const json_t *cell = json_array_get(json_array_get(rows, i), column);
            if (json_is_string(cell))
                csv_print_text(out, json_string_value(cell));
            else if (!json_is_null(cell))
                json_dumpf(cell, out, JSON_ENCODE_ANY | NUMBER_FORMAT);
            fputc(table->columns[column + 1] ? ',' : '\n', out);
        }
    }
    return report_file_save(&report_file, path_format("%s/%s.csv", folder, table->name).text,
                            error);
}

static bool save_json(const json_t *charts, const char *folder, Error *error) {
    ReportFile report_file;
    json_dumpf(charts, report_file_open(&report_file), JSON_INDENT(1) | NUMBER_FORMAT);
    fputc('\n', report_file.out);
    return report_file_save(&report_file, path_format("%s/charts.json", folder).text, error);
}

bool chart_tables_save(const Stats *stats, const char *folder, Error *error) {
    json_t *charts = json_pack("{ss}", "gpu_means", GPU_CAVEAT);
    bool saved = true;
    for (const ChartTable *table = TABLES; saved && table < TABLES + COUNT_OF(TABLES); table++) {
        if (table->of_timeline && !stats->timeline) continue;
        json_t *rows = table->rows(stats);
        json_object_set_new(charts, table->name, table_as_json(table, rows));
        saved = save_csv(table, rows, folder, error);
        json_decref(rows);
    }
    saved = saved && save_json(charts, folder, error);
    json_decref(charts);
    return saved;
}
