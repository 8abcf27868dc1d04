#include "client/view/stats/stat_panels.h"

#include <inttypes.h>

enum { PADDING = 10, LINE_HEIGHT = 14, PLOT_HEIGHT = 54, PARTS_MAX = 4, STEPS_SHOWN = 8 };

static const Colour CAUSE_COLOURS[CAUSE_COUNT] = {COLOUR_GOOD, COLOUR_ACCENT, COLOUR_BAD};
static const Colour ALLOCATOR_COLOURS[ALLOCATOR_COUNT] = {COLOUR_BAD, COLOUR_GOOD, COLOUR_ACCENT};

// A panel that is being filled from the top.
typedef struct {
    const Ui *ui;
    const Stats *stats;
    float left, right, heading_y, y;
} Panel;

#define SMALL(colour) REGULAR(11, colour, .width_max = STAT_PANEL_WIDTH - 2 * PADDING)
#define FIGURE(colour) REGULAR(11, colour, .align = ALIGN_RIGHT)

static float next_line(Panel *panel) { return (panel->y += LINE_HEIGHT) - LINE_HEIGHT / 2.0f; }

static Box next_plot(Panel *panel, float height) {
    const Box plot = {panel->left, panel->y, panel->right - panel->left, height};
    ui_fill(panel->ui, plot, COLOUR_BACKDROP);
    panel->y += height + 4;
    return plot;
}

// One of a plot's columns, stacked from the bottom and cut off at `top`.
static void draw_column(const Ui *ui, Box column, const float *parts, const Colour *colours,
                        size_t count, float top) {
    float room = column.height;
    for (size_t i = 0; i < count; i++) {
        const float height = MIN(column.height * parts[i] / top, room);
        room -= height;
        if (height > 0)
            ui_fill(ui, (Box){column.x, column.y + room, column.width, height}, colours[i]);
    }
}

static Box column_of(Box plot, size_t index, size_t count) {
    const float width = plot.width / (float)count;
    return (Box){plot.x + (float)index * width, plot.y, width, plot.height};
}

typedef void FrameParts(const RecentFrame *frame, float parts[PARTS_MAX]);

// The scale doubles from `top` until the tallest column fits, or up to `top_max`.
static void plot_frames(Panel *panel, float height, FrameParts *split, const Colour *colours,
                        size_t count, float top, float top_max, const char *unit) {
    float parts[RECENT_FRAMES][PARTS_MAX] = {{0}};
    for (size_t i = 0; i < RECENT_FRAMES; i++) {
        split(stats_recent(panel->stats, i), parts[i]);
        while (top < top_max && top < parts[i][0] + parts[i][1] + parts[i][2] + parts[i][3])
            top *= 2;
    }
    const Box plot = next_plot(panel, height);
    for (size_t i = 0; i < RECENT_FRAMES; i++)
        draw_column(panel->ui, column_of(plot, i, RECENT_FRAMES), parts[i], colours, count, top);
    ui_print(panel->ui, plot.x + 3, plot.y + 7, REGULAR(10, COLOUR_TEXT), "0-%.0f %s", (double)top,
             unit);
}

static void split_time(const RecentFrame *frame, float parts[PARTS_MAX]) {
    parts[CAUSE_NONE] = (float)ms_from_us(frame->length_us);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        parts[CAUSE_NONE] -= parts[cause] = (float)ms_from_us(frame->cause_us[cause]);
}

static void draw_fps(Panel *panel) {
    const Stats *stats = panel->stats;
    const Colour colours[] = {CAUSE_COLOURS[CAUSE_GAME], CAUSE_COLOURS[CAUSE_RENDER],
                              CAUSE_COLOURS[CAUSE_GPU], COLOUR_TRACK};
    ui_print(panel->ui, panel->right, panel->heading_y, FIGURE(COLOUR_TEXT),
             "%.0f, worst frame %.1f ms", stats_fps(stats),
             ms_from_us(stats->second.length.worst_us));
    plot_frames(panel, PLOT_HEIGHT, split_time, colours, COUNT_OF(colours), 25, 200, "ms");
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        const float y = next_line(panel);
        ui_text(panel->ui, panel->left, y, SMALL(colours[cause]), CAUSE_NAMES[cause]);
        ui_print(panel->ui, panel->right, y, FIGURE(COLOUR_TEXT), "%.2f ms",
                 stats_ms_per_frame(stats, stats->second.cause_us[cause]));
    }
    ui_text(panel->ui, panel->left, next_line(panel), REGULAR(10, COLOUR_MUTED),
            "gpu: " GPU_CAVEAT);
}

static void draw_hitches(Panel *panel) {
    const Ui *ui = panel->ui;
    const Charts *charts = &panel->stats->charts;
    ui_print(ui, panel->right, panel->heading_y, FIGURE(COLOUR_TEXT), "%" PRIu64,
             charts->hitch_count);
    uint64_t top = 4;
    for (size_t i = 0; i < HITCH_BUCKETS; i++)
        top = MAX(top, charts->hitches[i].count);
    const Box plot = next_plot(panel, PLOT_HEIGHT - 10);
    const float label_y = next_line(panel) - 2;
    for (size_t i = 0; i < HITCH_BUCKETS; i++) {
        Box column = column_of(plot, HITCH_BUCKETS - 1 - i, HITCH_BUCKETS);
        column.width -= 2;
        float parts[CAUSE_COUNT];
        for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
            parts[cause] = (float)charts->hitches[i].by_cause[cause];
        draw_column(ui, column, parts, CAUSE_COLOURS, CAUSE_COUNT, (float)top);
        if (i % 2 == 0)
            ui_print(ui, column.x + column.width / 2, label_y,
                     REGULAR(10, COLOUR_MUTED, .align = ALIGN_CENTRE), "%gs",
                     HITCH_FROM_MS[i] / 1e3);
    }
    for (size_t row = 0; charts->hitch_count > 0 && row <= MIN(charts_worst_count(charts), 3);
         row++) {
        const FrameTime *frame = row == 0 ? &charts->last_hitch : &charts->worst[row - 1];
        const Cause cause = frame_cause(frame);
        const float y = next_line(panel);
        if (row < 2) ui_text(ui, panel->left, y, SMALL(COLOUR_MUTED), row == 0 ? "last" : "worst");
        ui_print(ui, panel->left + 92, y, FIGURE(COLOUR_TEXT), "%.0f ms",
                 ms_from_us(frame->length_us));
        ui_print(ui, panel->left + 98, y, REGULAR(11, CAUSE_COLOURS[cause], .width_max = 128),
                 "%s: %s", CAUSE_NAMES[cause], frame->step);
    }
}

static void split_allocations(const RecentFrame *frame, float parts[PARTS_MAX]) {
    for (Allocator who = 0; who < ALLOCATOR_COUNT; who++)
        parts[who] = (float)frame->allocations[who];
}

static void draw_memory(Panel *panel) {
    static const char *const call_names[CALL_COUNT] = {"malloc", "realloc", "free"};
    const Ui *ui = panel->ui;
    const Stats *stats = panel->stats;
    ui_print(ui, panel->right, panel->heading_y, FIGURE(COLOUR_TEXT), "%.1f MiB, %.0f virtual",
             mib_from_size(stats->process.physical_size),
             mib_from_size(stats->process.virtual_size));
    plot_frames(panel, PLOT_HEIGHT - LINE_HEIGHT, split_allocations, ALLOCATOR_COLOURS,
                ALLOCATOR_COUNT, 16, 4096, "allocations");
    const float heading_y = next_line(panel);
    ui_text(ui, panel->left, heading_y, SMALL(COLOUR_MUTED), "a frame");
    for (Allocator who = 0; who < ALLOCATOR_COUNT; who++) {
        const float y = next_line(panel);
        ui_text(ui, panel->left, y, SMALL(ALLOCATOR_COLOURS[who]), ALLOCATOR_NAMES[who]);
        for (MemoryCall call = 0; call < CALL_COUNT; call++) {
            const float x = panel->right - 54 * (float)(CALL_FREE - call);
            if (who == 0) ui_text(ui, x, heading_y, FIGURE(COLOUR_MUTED), call_names[call]);
            ui_print(ui, x, y, FIGURE(COLOUR_TEXT), "%.1f",
                     stats_calls_per_frame(stats, who, call));
        }
    }
    ui_print(ui, panel->left, next_line(panel), SMALL(COLOUR_MUTED), "Frame arena: %zu B at most",
             stats->arena.peak_size);
}

static void draw_tick(Panel *panel) {
    const Ui *ui = panel->ui;
    const Stats *stats = panel->stats;
    ZoneId steps[STEPS_SHOWN];
    const size_t count = stats_costliest_steps(stats, steps, COUNT_OF(steps));
    ui_text(ui, panel->right - 40, panel->heading_y, FIGURE(COLOUR_MUTED), "ms: mean");
    ui_text(ui, panel->right, panel->heading_y, FIGURE(COLOUR_MUTED), "worst");
    for (size_t i = 0; i < count; i++) {
        const FrameCost *cost = &stats->second.steps[steps[i]];
        const float y = next_line(panel);
        const float share = (float)cost->time_us / (float)stats->second.steps[steps[0]].time_us;
        ui_text(ui, panel->left, y, REGULAR(11, COLOUR_TEXT, .width_max = 96),
                stats->profiler.zones[steps[i]].name);
        ui_bar(ui, (Box){panel->left + 98, y - 3, 46, 6}, share,
               CAUSE_COLOURS[stats->causes[steps[i]]]);
        ui_print(ui, panel->right - 40, y, FIGURE(COLOUR_TEXT), "%.2f",
                 stats_ms_per_frame(stats, cost->time_us));
        ui_print(ui, panel->right, y, FIGURE(COLOUR_MUTED), "%.1f", ms_from_us(cost->worst_us));
    }
}

static void split_textures(const RecentFrame *frame, float parts[PARTS_MAX]) {
    parts[0] = (float)mib_from_size(frame->streaming.texture_size);
}

static void split_missing(const RecentFrame *frame, float parts[PARTS_MAX]) {
    parts[0] = (float)frame->streaming.missing_chunks;
}

static void draw_streaming(Panel *panel) {
    const StreamingUse *use = &panel->stats->streaming;
    const float budget_mib = (float)MAX(mib_from_size(use->budget_size), 1);
    ui_print(panel->ui, panel->right, panel->heading_y, FIGURE(COLOUR_TEXT),
             "%.1f MiB, %" PRIu32 " missing", mib_from_size(use->texture_size),
             use->missing_chunks);
    plot_frames(panel, PLOT_HEIGHT, split_textures, &(Colour){COLOUR_ACCENT}, 1, budget_mib,
                budget_mib, "MiB, the budget");
    plot_frames(panel, PLOT_HEIGHT, split_missing, &(Colour){COLOUR_BAD}, 1, 8, 1024,
                "chunks missing");
}

static const struct {
    StatGroup group;
    const char *heading;
    void (*draw)(Panel *panel);
} PANELS[] = {{STAT_FPS, "FPS", draw_fps},
              {STAT_TICK, "TICK", draw_tick},
              {STAT_HITCHES, "HITCHES", draw_hitches},
              {STAT_MEMORY, "MEMORY", draw_memory},
              {STAT_STREAMING, "STREAMING", draw_streaming}};

void stat_panels_draw(const Ui *ui, const Stats *stats, unsigned groups, Box area) {
    Box box = {area.x, area.y, STAT_PANEL_WIDTH, STAT_PANEL_HEIGHT};
    for (size_t i = 0; i < COUNT_OF(PANELS); i++) {
        if (!(groups & PANELS[i].group)) continue;
        Panel panel = {ui,         stats,     box.x + PADDING, box.x + box.width - PADDING,
                       box.y + 15, box.y + 26};
        ui_panel(ui, box, COLOUR_CARD);
        ui_text(ui, panel.left, panel.heading_y, BOLD(11, COLOUR_ACCENT), PANELS[i].heading);
        PANELS[i].draw(&panel);
        box.y += box.height + STAT_PANEL_GAP;
        if (box.y + box.height <= area.y + area.height) continue;
        box.x += box.width + STAT_PANEL_GAP;
        box.y = area.y;
    }
}
