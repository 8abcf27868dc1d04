#include "client/view/stats/stat_overlay.h"

#include <stddef.h>

#include "client/view/stats/stat_panels.h"
#include "client/view/stats/timeline_plot.h"

enum { TOP = 128, PADDING = 10, HEADING_HEIGHT = 26, ROW_HEIGHT = 20, GRAPH_HEIGHT = 39 };
enum { PACING_WIDTH = 184, GAUGES_HEIGHT = 66, TIMELINE_WIDTH = 820, TIMELINE_HEIGHT = 252 };

static const struct {
    const char *name, *unit;
    size_t offset;   // Of its float in a NetSample.
    float scale_min; // So that a quiet link draws a low graph.
    Colour colour;
} GRAPHS[] = {
    {"RTT", " ms", offsetof(NetSample, rtt_ms), 50, COLOUR_ACCENT},
    {"Loss", "%", offsetof(NetSample, loss_percent), 10, COLOUR_BAD},
    {"Backlog ticks", "", offsetof(NetSample, backlog_ticks), 10, COLOUR_WARP},
    {"Late inputs", "", offsetof(NetSample, late_inputs), 4, COLOUR_BAD},
    {"Corrections", " px", offsetof(NetSample, correction_px), 16, COLOUR_GOOD},
};

enum { GRAPH_COUNT = COUNT_OF(GRAPHS) };

static void draw_frame(const Ui *ui, Box panel, const char *heading) {
    ui_panel(ui, panel, COLOUR_CARD);
    ui_text(ui, panel.x + PADDING, panel.y + 15, BOLD(11, COLOUR_ACCENT), heading);
}

static void draw_pacing(const Ui *ui, const PacingCounts *counts, Detail detail) {
    const struct {
        const char *name;
        uint32_t count;
        Colour colour;
    } rows[] = {{"Passes", counts->passes, COLOUR_MUTED},
                {"Ticks", counts->ticks, COLOUR_GOOD},
                {"Draws", counts->draws, COLOUR_ACCENT},
                {"Skips", counts->skips, COLOUR_BAD}};
    const size_t row_count = COUNT_OF(rows);
    const Box panel = {UI_MARGIN, TOP, PACING_WIDTH,
                       HEADING_HEIGHT + (float)(row_count + 1) * ROW_HEIGHT + 6};
    draw_frame(ui, panel, "PACING, PER SECOND");
    for (size_t i = 0; i < row_count; i++) {
        const float y = panel.y + HEADING_HEIGHT + ((float)i + 0.5f) * ROW_HEIGHT;
        ui_text(ui, panel.x + PADDING, y, REGULAR(12, COLOUR_MUTED), rows[i].name);
        ui_bar(ui, (Box){panel.x + 60, y - 3, 76, 6},
               (float)rows[i].count / (float)MAX(counts->passes, 1), rows[i].colour);
        ui_print(ui, panel.x + panel.width - PADDING, y,
                 BOLD(12, COLOUR_TEXT, .align = ALIGN_RIGHT), "%u", rows[i].count);
    }
    const float y = panel.y + panel.height - 6 - ROW_HEIGHT / 2.0f;
    ui_text(ui, panel.x + PADDING, y, REGULAR(12, COLOUR_MUTED), "Detail");
    ui_text(ui, panel.x + panel.width - PADDING, y,
            BOLD(12, detail == DETAIL_FULL ? COLOUR_TEXT : COLOUR_BAD, .align = ALIGN_RIGHT),
            DETAIL_NAMES[detail]);
}

static float sample_of(const NetView *net, size_t graph, int index) {
    float value;
    memcpy(&value, (const char *)&net->samples[index] + GRAPHS[graph].offset, sizeof value);
    return value;
}

static void draw_graph(const Ui *ui, const NetView *net, size_t graph, Box box) {
    float peak = 0;
    for (int i = 0; i < NET_SAMPLES; i++)
        peak = MAX(peak, sample_of(net, graph, i));
    ui_text(ui, box.x, box.y + 7, REGULAR(11, COLOUR_MUTED), GRAPHS[graph].name);
    ui_print(ui, box.x + box.width, box.y + 7, REGULAR(11, COLOUR_TEXT, .align = ALIGN_RIGHT),
             "%.0f%s, peak %.0f", (double)sample_of(net, graph, NET_SAMPLES - 1),
             GRAPHS[graph].unit, (double)peak);

    const Box plot = {box.x, box.y + 15, box.width, box.height - 19};
    const float step = plot.width / NET_SAMPLES, scale = MAX(peak, GRAPHS[graph].scale_min);
    ui_fill(ui, plot, COLOUR_TRACK);
    for (int i = 0; i < NET_SAMPLES; i++) {
        const float height = plot.height * sample_of(net, graph, i) / scale;
        ui_fill(ui, (Box){plot.x + (float)i * step, plot.y + plot.height - height, step, height},
                GRAPHS[graph].colour);
    }
}

static void draw_net(const Ui *ui, const NetView *net) {
    const float width = 200, graphs_height = GRAPH_COUNT * GRAPH_HEIGHT;
    const Box panel = {ui->width - UI_MARGIN - width, TOP, width,
                       HEADING_HEIGHT + graphs_height + ROW_HEIGHT + 2};
    const float x = panel.x + PADDING, top = panel.y + HEADING_HEIGHT;
    draw_frame(ui, panel, "NETWORK");
    ui_print(ui, x + width - 2 * PADDING, panel.y + 15,
             REGULAR(11, COLOUR_MUTED, .align = ALIGN_RIGHT), "last %d s",
             NET_SAMPLES / NET_SAMPLES_PER_SECOND);
    for (size_t i = 0; i < GRAPH_COUNT; i++)
        draw_graph(ui, net, i,
                   (Box){x, top + (float)i * GRAPH_HEIGHT, width - 2 * PADDING, GRAPH_HEIGHT});
    ui_print(ui, x, top + graphs_height + 8,
             REGULAR(11, COLOUR_TEXT, .width_max = width - 2 * PADDING),
             "Repeats %d  ·  lead %d  ·  late %u", net->repeats, net->lead_ticks, net->late_inputs);
}

static void draw_timeline(const Ui *ui, const Timeline *timeline) {
    const float width = MIN(ui->width - 2 * UI_MARGIN, TIMELINE_WIDTH);
    const Box box =
        ui_centred(ui, ui->height - GAUGES_HEIGHT - TIMELINE_HEIGHT, width, TIMELINE_HEIGHT);
    timeline_plot_draw(ui, box, &(TimelineTrack){timeline, "Each tick", COLOUR_ACCENT}, 1,
                       12 * SECOND_US);
}

void stat_overlay_draw(const Ui *ui, const Scene *scene) {
    if (scene->stat_groups & STAT_PACING) draw_pacing(ui, &scene->pacing, scene->detail);
    if (scene->stat_groups & STAT_NET && scene->net) draw_net(ui, scene->net);
    if (scene->stat_groups & STAT_TIMELINE && scene->timeline) draw_timeline(ui, scene->timeline);
    if (!scene->stats) return;
    const bool beside_pacing = scene->stat_groups & STAT_PACING;
    const float left = beside_pacing ? UI_MARGIN + PACING_WIDTH + STAT_PANEL_GAP : UI_MARGIN;
    stat_panels_draw(ui, scene->stats, scene->stat_groups,
                     (Box){left, TOP, ui->width - left, ui->height - TOP - GAUGES_HEIGHT});
}
