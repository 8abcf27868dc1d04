#include "client/view/stats/timeline_plot.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

#include "shared/stats/timeline_text.h"

#define COLUMN_US (SECOND_US / TICKS_PER_SECOND)
#define COLOUR_STALL_BAND UINT32_C(0xff2b2619)
#define COLOUR_NOT_DRAWN UINT32_C(0xffd9a020)
#define COLOUR_SILENCE_BAND UINT32_C(0xff321a20)

enum { COLUMNS_MAX = 20 * TICKS_PER_SECOND };
enum { PADDING = 8, LABEL_WIDTH = 84, LINE_HEIGHT = 16, STRIP_HEIGHT = 14, GAP = 4 };

static const Colour FATE_COLOURS[FATE_COUNT] = {COLOUR_FAINT, COLOUR_GOOD, COLOUR_NOT_DRAWN,
                                                COLOUR_BAD};

typedef struct {
    const Ui *ui;
    const TimelineTrack *tracks;
    size_t track_count, column_count;
    TimelineColumn (*columns)[COLUMNS_MAX]; // By track.
    Box ticks, backlog;                     // The two plots.
} Plot;

#define SMALL(colour) REGULAR(11, colour)
#define AXIS(colour) REGULAR(11, colour, .align = ALIGN_RIGHT, .width_max = LABEL_WIDTH - GAP)

static float x_of(const Plot *plot, size_t column) {
    return plot->ticks.x + plot->ticks.width * (float)column / (float)plot->column_count;
}

static void fill_columns(const Plot *plot, size_t first, size_t end, float y, float height,
                         Colour colour) {
    const float x = x_of(plot, first);
    ui_fill(plot->ui, (Box){x, y, x_of(plot, end) - x, height}, colour);
}

// Curves

typedef struct {
    Box box;
    uint32_t low, high;
} Scale;

static float y_of(const Scale *scale, uint32_t value) {
    const float share = (float)(CLAMP(value, scale->low, scale->high) - scale->low) /
                        (float)(scale->high - scale->low);
    return roundf(scale->box.y + scale->box.height * (1 - share));
}

// A line `thickness` high, or with 0, the area under it. Level stretches take one rectangle each.
static void draw_curve(const Plot *plot, size_t track, const Scale *scale, SampleMeasure *measure,
                       float thickness, Colour colour) {
    const TimelineColumn *columns = plot->columns[track];
    const float bottom = scale->box.y + scale->box.height;
    for (size_t i = 0, end; i < plot->column_count; i = end) {
        end = i + 1;
        if (columns[i].sample.server_tick == 0) continue;
        const float y = y_of(scale, measure(&columns[i].sample));
        float next_y = y;
        while (end < plot->column_count && columns[end].sample.server_tick > 0 &&
               (next_y = y_of(scale, measure(&columns[end].sample))) == y)
            end++;
        fill_columns(plot, i, end, y - thickness / 2, thickness > 0 ? thickness : bottom - y,
                     colour);
        if (thickness > 0 && fabsf(next_y - y) > 1)
            ui_fill(plot->ui, (Box){x_of(plot, end) - 1, MIN(y, next_y), 2, fabsf(next_y - y)},
                    colour);
    }
}

static Colour dimmed(Colour colour) {
    return 0xff000000 | ((colour >> 2 & 0x3f3f3f) + (colour >> 3 & 0x1f1f1f));
}

// Returns where the next key goes.
static float draw_key(const Ui *ui, float x, float y, float height, Colour colour,
                      const char *label) {
    ui_fill(ui, (Box){x, y - height / 2, 12, height}, colour);
    return x + 16 + ui_text(ui, x + 16, y, SMALL(COLOUR_TEXT), label) + 12;
}

static void draw_ticks(const Plot *plot) {
    const Ui *ui = plot->ui;
    Scale scale = {plot->ticks, UINT32_MAX, 0};
    for (size_t track = 0; track < plot->track_count; track++) {
        const TimelineRange range = timeline_range(plot->columns[track], plot->column_count);
        if (range.last_tick > 0) scale.low = MIN(scale.low, range.first_tick);
        scale.high = MAX(scale.high, range.last_tick);
    }
    if (scale.high == 0) return;
    scale.high = MAX(scale.high, scale.low + (uint32_t)plot->column_count);
    // The three lines coincide in live play, so each is thinner than the one under it.
    const size_t last = plot->track_count - 1;
    draw_curve(plot, 0, &scale, sample_server_tick, 8, COLOUR_FAINT);
    draw_curve(plot, last, &scale, sample_received_tick, 4, COLOUR_TEXT);
    for (size_t track = plot->track_count; track-- > 0;)
        draw_curve(plot, track, &scale, sample_simulated_tick, 2, plot->tracks[track].colour);

    const Box box = plot->ticks;
    ui_print(ui, box.x - GAP, box.y + 6, AXIS(COLOUR_MUTED), "%" PRIu32, scale.high);
    ui_text(ui, box.x - GAP, box.y + box.height / 2, AXIS(COLOUR_TEXT), "Tick");
    ui_print(ui, box.x - GAP, box.y + box.height - 6, AXIS(COLOUR_MUTED), "%" PRIu32, scale.low);
}

static void draw_backlog(const Plot *plot) {
    const Ui *ui = plot->ui;
    const Box box = plot->backlog;
    Scale scale = {box, 0, TICKS_PER_SECOND};
    for (size_t track = 0; track < plot->track_count; track++)
        scale.high = MAX(scale.high,
                         timeline_range(plot->columns[track], plot->column_count).behind_max_ticks);
    scale.high = (scale.high + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND * TICKS_PER_SECOND;
    const bool alone = plot->track_count == 1;
    if (alone) {
        draw_curve(plot, 0, &scale, sample_waiting_ticks, 0, dimmed(plot->tracks->colour));
        draw_curve(plot, 0, &scale, sample_behind_ticks, 2, COLOUR_FAINT);
    }
    for (size_t track = plot->track_count; track-- > 0;)
        draw_curve(plot, track, &scale, sample_waiting_ticks, 2, plot->tracks[track].colour);

    ui_print(ui, box.x - GAP, box.y + 6, AXIS(COLOUR_MUTED), "%" PRIu32 " = %" PRIu32 " s",
             scale.high, scale.high / TICKS_PER_SECOND);
    ui_text(ui, box.x - GAP, box.y + box.height / 2 + 4, AXIS(COLOUR_TEXT), "Ticks waiting");
}

// Marks

static bool is_marked(const Plot *plot, size_t column, Mark mark) {
    for (size_t track = 0; track < plot->track_count; track++)
        if (plot->columns[track][column].sample.marks & mark) return true;
    return false;
}

// Finds the next run of marked columns from `*end` on.
static bool find_run(const Plot *plot, Mark mark, size_t *first, size_t *end) {
    for (*first = *end; *first < plot->column_count && !is_marked(plot, *first, mark);)
        ++*first;
    for (*end = *first; *end < plot->column_count && is_marked(plot, *end, mark);)
        ++*end;
    return *first < *end;
}

static void draw_bands(const Plot *plot, Mark mark, Colour fill, Colour ink, const char *label) {
    for (size_t first, end = 0; find_run(plot, mark, &first, &end);) {
        fill_columns(plot, first, end, plot->ticks.y, plot->ticks.height, fill);
        fill_columns(plot, first, end, plot->backlog.y, plot->backlog.height, fill);
        const float x = x_of(plot, first);
        if (ui_text_width(plot->ui, SMALL(ink), label) + GAP < x_of(plot, end) - x)
            ui_text(plot->ui, x + GAP, plot->ticks.y + 8, SMALL(ink), label);
    }
}

// Says what happens to a single client's backlog, where there is room for the words.
static void explain_backlog(const Plot *plot, Mark mark) {
    const TimelineColumn *columns = plot->columns[0];
    for (size_t first, end = 0; find_run(plot, mark, &first, &end);) {
        const TimelineSample *from = &columns[first].sample,
                             *middle = &columns[(first + end) / 2].sample;
        const float left = x_of(plot, first), right = x_of(plot, end), y = plot->backlog.y + 8;
        if (mark != MARK_CATCH_UP && right - left > 130) {
            const bool arriving = 2 * sample_waiting_ticks(middle) > sample_behind_ticks(middle);
            ui_text(plot->ui, left + GAP, y, SMALL(COLOUR_TEXT),
                    arriving ? "ticks pile up" : "no ticks arrive");
        } else if (mark == MARK_CATCH_UP && right - left > 10) {
            const bool draining = sample_behind_ticks(middle) + 4 < sample_behind_ticks(from);
            const float x = draining ? (left + right) / 2 : left + GAP;
            if (x + 80 < plot->backlog.x + plot->backlog.width)
                ui_text(plot->ui, x, draining ? y : y + plot->backlog.height - 16,
                        SMALL(COLOUR_TEXT), draining ? "catching up" : "staying behind");
        }
    }
}

// Each kind of event has a row of its own for its labels, since they often come together.
static void draw_events(const Plot *plot, Mark mark, int row, Colour colour, const char *label) {
    const Box box = plot->ticks;
    const float width = ui_text_width(plot->ui, SMALL(colour), label) + GAP;
    float free_x = 0;
    for (size_t first, end = 0; find_run(plot, mark, &first, &end);) {
        const float x = x_of(plot, first);
        ui_fill(plot->ui, (Box){x, box.y, 1, box.height}, colour);
        const float left = x + width < box.x + box.width ? x + GAP : x - width;
        if (left < free_x) continue;
        ui_text(plot->ui, left, box.y + box.height - 8 - 12 * (float)row, SMALL(colour), label);
        free_x = left + width;
    }
}

// Drawn ticks are taller, so that they stand out without colour too.
static float fate_height(TickFate fate) { return fate == FATE_DRAWN ? STRIP_HEIGHT - 2 : 4; }

// Each tick lies under the moment at which the server ran it.
static void draw_strip(const Plot *plot, size_t track, float y) {
    const TimelineColumn *columns = plot->columns[track];
    ui_text(plot->ui, plot->ticks.x - GAP, y + STRIP_HEIGHT / 2.0f - 1,
            AXIS(plot->tracks[track].colour), plot->tracks[track].name);
    fill_columns(plot, 0, plot->column_count, y, STRIP_HEIGHT - 2, COLOUR_BACKDROP);
    for (size_t i = 0, end; i < plot->column_count; i = end) {
        end = i + 1;
        if (columns[i].sample.server_tick == 0) continue;
        const TickFate fate = column_fate(&columns[i]);
        while (end < plot->column_count && columns[end].sample.server_tick > 0 &&
               column_fate(&columns[end]) == fate)
            end++;
        fill_columns(plot, i, end, y + STRIP_HEIGHT - 2 - fate_height(fate), fate_height(fate),
                     FATE_COLOURS[fate]);
    }
}

static void draw_time_axis(const Plot *plot, float y) {
    const size_t seconds = plot->column_count / TICKS_PER_SECOND;
    for (size_t ago = 0; ago < seconds; ago += 2) {
        const float x = x_of(plot, plot->column_count - ago * TICKS_PER_SECOND);
        if (ago == 0)
            ui_text(plot->ui, x, y, AXIS(COLOUR_MUTED), "now");
        else
            ui_print(plot->ui, x, y, REGULAR(11, COLOUR_MUTED, .align = ALIGN_CENTRE), "%zu s ago",
                     ago);
    }
}

static void draw_keys(const Plot *plot, float top_y, float bottom_y) {
    const Ui *ui = plot->ui;
    const bool alone = plot->track_count == 1;
    float x = draw_key(ui, plot->ticks.x, top_y, 8, COLOUR_FAINT, "on the server");
    x = draw_key(ui, x, top_y, 4, COLOUR_TEXT, "received");
    if (!alone) x += ui_text(ui, x, top_y, SMALL(COLOUR_MUTED), "simulated by:") + 8;
    for (size_t track = 0; track < plot->track_count; track++)
        x = draw_key(ui, x, top_y, 2, plot->tracks[track].colour,
                     alone ? "simulated" : plot->tracks[track].name);
    TimelineSample most = {0};
    for (size_t track = 0; track < plot->track_count; track++) {
        const TimelineSample now = timeline_now(plot->tracks[track].timeline);
        if (sample_waiting_ticks(&now) > sample_waiting_ticks(&most)) most = now;
    }
    const float right = plot->ticks.x + plot->ticks.width;
    if (right - x > 60)
        ui_print(ui, right, top_y,
                 BOLD(11, COLOUR_TEXT, .align = ALIGN_RIGHT, .width_max = right - x),
                 "%s now: %" PRIu32 " ticks, %.1f kB", alone ? "Waiting" : "Most waiting",
                 sample_waiting_ticks(&most), most.waiting_bytes / 1e3);

    x = plot->ticks.x;
    x += ui_text(ui, x, bottom_y, SMALL(COLOUR_MUTED), "Each of the server's ticks was:") + 8;
    for (TickFate i = 1; i <= FATE_COUNT; i++) {
        const TickFate fate = i % FATE_COUNT;
        x = draw_key(ui, x, bottom_y, fate_height(fate), FATE_COLOURS[fate], FATE_LABELS[fate]);
    }
}

static void draw_last_stall(const Plot *plot, float y) {
    const Timeline *timeline = plot->tracks->timeline;
    const size_t count = timeline_stall_count(timeline);
    if (count == 0) return;
    const StallSummary stall = timeline_stall(timeline, count - 1);
    ui_text(plot->ui, plot->ticks.x - GAP, y, AXIS(COLOUR_MUTED), "Latest:");
    ui_text(plot->ui, plot->ticks.x, y, REGULAR(11, COLOUR_WARP, .width_max = plot->ticks.width),
            stall_describe(&stall).text);
}

void timeline_plot_draw(const Ui *ui, Box box, const TimelineTrack *tracks, size_t count,
                        int64_t span_us) {
    assert(count > 0 && count <= TIMELINE_TRACKS_MAX);
    TimelineColumn columns[TIMELINE_TRACKS_MAX][COLUMNS_MAX];
    Plot plot = {.ui = ui,
                 .tracks = tracks,
                 .track_count = count,
                 .column_count = (size_t)CLAMP(span_us / COLUMN_US, 1, COLUMNS_MAX),
                 .columns = columns};
    int64_t to_us = 0;
    for (size_t i = 0; i < count; i++)
        to_us = MAX(to_us, timeline_now(tracks[i].timeline).time_us / COLUMN_US * COLUMN_US);
    const int64_t from_us = to_us - (int64_t)plot.column_count * COLUMN_US;
    for (size_t i = 0; i < count; i++)
        timeline_plot(tracks[i].timeline, from_us, to_us, columns[i], plot.column_count);

    const float x = box.x + PADDING + LABEL_WIDTH, width = box.width - 2 * PADDING - LABEL_WIDTH;
    const float top = box.y + GAP + LINE_HEIGHT + 2;
    const float bottom = box.y + box.height - GAP - (count == 1 ? (float)LINE_HEIGHT : 0);
    const float strips_y = bottom - 2 * LINE_HEIGHT - (float)count * STRIP_HEIGHT;
    const float room = strips_y - top - 2 * GAP;
    plot.ticks = (Box){x, top, width, roundf(room * 0.58f)};
    plot.backlog = (Box){x, top + plot.ticks.height + GAP, width, room - plot.ticks.height};

    ui_panel(ui, box, COLOUR_CARD);
    ui_text(ui, box.x + PADDING, top - 10, BOLD(11, COLOUR_ACCENT), "TIMELINE");
    ui_fill(ui, plot.ticks, COLOUR_BACKDROP);
    ui_fill(ui, plot.backlog, COLOUR_BACKDROP);
    ui_fill(ui, (Box){box.x + PADDING, plot.backlog.y - GAP / 2.0f - 1, width + LABEL_WIDTH, 1},
            COLOUR_TRACK);
    draw_bands(&plot, MARK_SILENCE, COLOUR_SILENCE_BAND, COLOUR_BAD, "server not heard");
    draw_bands(&plot, MARK_STALL, COLOUR_STALL_BAND, COLOUR_WARP, "stalled");
    draw_events(&plot, MARK_SNAPSHOT, 0, COLOUR_BAD, "snapshot");
    draw_events(&plot, MARK_RECONNECTION, 1, COLOUR_TEXT, "reconnected");
    draw_events(&plot, MARK_MAP_CHANGE, 2, COLOUR_PORTAL, "map change");
    draw_ticks(&plot);
    draw_backlog(&plot);
    if (count == 1) {
        explain_backlog(&plot, MARK_STALL | MARK_SILENCE);
        explain_backlog(&plot, MARK_CATCH_UP);
    }
    for (size_t i = 0; i < count; i++)
        draw_strip(&plot, i, strips_y + (float)i * STRIP_HEIGHT);
    draw_time_axis(&plot, bottom - 1.5f * LINE_HEIGHT - 1);
    draw_keys(&plot, top - 10, bottom - LINE_HEIGHT / 2.0f);
    if (count == 1) draw_last_stall(&plot, bottom + LINE_HEIGHT / 2.0f);
}
