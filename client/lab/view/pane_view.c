#include "client/lab/view/pane_view.h"

#include <math.h>

#include "client/view/hud/catch_up_hud.h"

enum { PADDING = 10, BADGE_HEIGHT = 34 };

Colour pane_colour(const Experiment *experiment, uint8_t index) {
    static const Colour colours[PANES_MAX] = {COLOUR_TEXT, 0xffff7ac8, COLOUR_ACCENT, 0xffb49cff};
    const bool all_used = experiment->scene->pane_count == PANES_MAX;
    return colours[all_used || index == 0 ? index : PANES_MAX - 1 - index];
}

static void draw_head(const Ui *ui, Box picture, const Experiment *experiment, uint8_t index,
                      Buttons *buttons) {
    static const SDL_Scancode keys[] = {SDL_SCANCODE_Z, SDL_SCANCODE_X, SDL_SCANCODE_C};
    const PaneRole *role = &experiment->panes[index]->role;
    const Box head = {picture.x, picture.y - PANE_HEAD_HEIGHT, picture.width, PANE_HEAD_HEIGHT};
    const Colour colour = pane_colour(experiment, index);
    ui_fill(ui, (Box){head.x + 6, head.y, head.width - 12, 2}, colour);
    ui_text(ui, head.x + PADDING, head.y + 16, BOLD(17, colour), role->title);
    ui_text(ui, head.x + PADDING, head.y + 35,
            REGULAR(13, COLOUR_MUTED, .width_max = head.width - 2 * PADDING), role->summary);
    if (experiment->id != LAB_STALL || index == 0) return;
    const bool hovered =
        buttons_add(buttons, head, keys[index - 1], (LabRequest){REQUEST_MODE, index - 1, 1});
    const Box chip = {head.x + head.width - 80, head.y + 6, 74, 20};
    ui_panel(ui, chip, hovered ? COLOUR_FAINT : COLOUR_TRACK);
    key_cap_draw(ui, chip.x + 4, chip.y + 10, keys[index - 1]);
    ui_text(ui, chip.x + 26, chip.y + 10, REGULAR(11, COLOUR_TEXT), "change");
}

static void draw_badge(const Ui *ui, Box picture, Icon icon, Colour colour, const char *text) {
    const TextStyle style = BOLD(18, COLOUR_BACKDROP);
    // Digits differ in width, so the badge grows in steps and does not flicker.
    const float width = ceilf((ui_text_width(ui, style, text) + 46) / 12) * 12;
    const Box badge = {picture.x + (picture.width - width) / 2,
                       picture.y + picture.height - BADGE_HEIGHT - 8, width, BADGE_HEIGHT};
    ui_panel(ui, badge, colour);
    ui_icon(ui, badge.x + 20, badge.y + BADGE_HEIGHT / 2.0f, icon == ICON_DISC ? 12 : 20, icon,
            COLOUR_BACKDROP);
    ui_text(ui, badge.x + 36, badge.y + BADGE_HEIGHT / 2.0f, style, text);
}

static void draw_state(const Ui *ui, Box picture, const Experiment *experiment, const Pane *pane) {
    const CatchUpView *catch_up = &pane->frame.catch_up;
    const uint32_t behind_ticks = experiment_behind_ticks(experiment, pane);
    const Path behind = path_format("%.1f s behind", (double)behind_ticks / TICKS_PER_SECOND);
    const bool gaining = catch_up->phase == PHASE_CATCHING_UP && catch_up->speed > 1;
    if (catch_up->phase == PHASE_STALLED) {
        ui_fill(ui, picture, colour_faded(COLOUR_BACKDROP, 0.5f));
        draw_badge(ui, picture, ICON_PAUSE, COLOUR_WARP,
                   experiment->server_count > 1 ? "Frozen"
                                                : path_format("Frozen, %s", behind.text).text);
    } else if (experiment->scene->timeline_us == 0) {
        return;
    } else if (gaining) {
        catch_up_hud_draw_streaks(
            ui, picture, (float)seconds_from_us(clock_now_us(experiment->desc.clock) % MINUTE_US));
        draw_badge(
            ui, picture, ICON_FAST_FORWARD, COLOUR_WARP,
            path_format("%.*f×, %s", catch_up->speed < 10, (double)catch_up->speed, behind.text)
                .text);
    } else if (catch_up->phase == PHASE_LIVE) {
        // Latency keeps a live client behind, too.
        const bool delayed = pane->settings.client.net_sim.delay_us > 0;
        draw_badge(ui, picture, ICON_DISC, COLOUR_GOOD,
                   delayed || behind_ticks > TICKS_PER_SECOND / 4
                       ? path_format("Live, %s", behind.text).text
                       : "Live");
    } else {
        draw_badge(ui, picture, ICON_WARNING, COLOUR_BAD, behind.text);
    }
}

void pane_draw(const Ui *ui, Box picture, const Experiment *experiment, uint8_t index,
               Buttons *buttons) {
    const Pane *pane = experiment->panes[index];
    draw_head(ui, picture, experiment, index, buttons);
    if (!pane->frame.has_world) return;
    pane_picture_show(pane->picture, ui, picture);
    draw_state(ui, picture, experiment, pane);
    if (experiment->scene->timeline_us == 0) return;
    if (!pane->frame.followed_alive) {
        const Box note = {picture.x + picture.width - 126, picture.y + 6, 120, 24};
        ui_panel(ui, note, COLOUR_CARD);
        ui_text(ui, note.x + note.width / 2, note.y + 12,
                REGULAR(12, COLOUR_TEXT, .align = ALIGN_CENTRE), "player respawning");
    }
    ui_panel(ui, (Box){picture.x + 6, picture.y + 6, 92, 24}, COLOUR_CARD);
    const float left =
        picture.x + 19 +
        ui_text(ui, picture.x + 14, picture.y + 18, REGULAR(12, COLOUR_MUTED), "tick");
    ui_print(ui, left, picture.y + 18, BOLD(14, COLOUR_TEXT), "%u", pane->frame.tick);
}

// One block for each tenth of a second, or for more once the row would overflow.
static void draw_queue(const Ui *ui, Box row, uint32_t ticks, uint32_t room_ticks, Colour colour) {
    enum { BLOCKS_MAX = 48, BLOCK_TICKS = TICKS_PER_SECOND / 10 };
    const uint32_t block_ticks =
        BLOCK_TICKS * (1 + (MAX(ticks, room_ticks) - 1) / (BLOCKS_MAX * BLOCK_TICKS));
    const float pitch = row.width / BLOCKS_MAX;
    for (uint32_t i = 0; i < BLOCKS_MAX; i++)
        ui_fill(ui, (Box){row.x + pitch * (float)i, row.y, pitch - 2, row.height},
                (i + 1) * block_ticks <= ticks ? colour : COLOUR_TRACK);
}

static Path describe_catch_up(const Pane *pane) {
    const PaneHistory *history = &pane->events.history;
    const Timeline *timeline = pane_timeline(pane);
    const StallSummary stall = timeline_stall(timeline, timeline_stall_count(timeline) - 1);
    const Path took = history->seconds < 0.095 ? path_format("%.0f ms", history->seconds * 1e3)
                                               : path_format("%.1f s", history->seconds);
    if (stall.ticks_jumped > 0)
        return path_format("Jumped over %u ticks in %s", stall.ticks_jumped, took.text);
    return path_format("Ran %u ticks in %s, and drew %u", stall.ticks_run, took.text,
                       history->frames_drawn);
}

void pane_draw_backlog(const Ui *ui, Box foot, const Experiment *experiment, uint8_t index) {
    const Pane *pane = experiment->panes[index];
    const TimelineSample now = timeline_now(pane_timeline(pane));
    const uint32_t ticks = pane_is_live(pane) ? 0 : sample_waiting_ticks(&now);
    const float x = foot.x + PADDING, y = foot.y + 36;
    const TextStyle style = REGULAR(14, COLOUR_TEXT, .width_max = foot.width - PADDING);
    draw_queue(ui, (Box){x, foot.y + 8, foot.width - 2 * PADDING + 2, 15}, ticks,
               (uint32_t)(experiment->stall_us / TICK_US) + 1, COLOUR_WARP);
    if (ticks > 0)
        ui_print(ui, x, y, style, "%u ticks waiting (%.1f kB)", ticks, now.waiting_bytes / 1e3);
    else if (pane->events.history.caught_up && timeline_stall_count(pane_timeline(pane)) > 0)
        ui_text(ui, x, y, style, describe_catch_up(pane).text);
    else
        ui_text(ui, x, y, REGULAR(14, COLOUR_MUTED), "No ticks waiting");
}

void pane_draw_rates(const Ui *ui, Box foot, const Experiment *experiment, uint8_t index) {
    const PacingCounts *rates = &experiment->panes[index]->frame.pacing;
    const uint32_t speed_percent =
        (rates->ticks * 20 + TICKS_PER_SECOND / 2) / TICKS_PER_SECOND * 5;
    const struct {
        uint32_t value;
        const char *unit, *label;
        Colour colour;
    } figures[] = {
        {rates->draws, "", "frames a second", COLOUR_TEXT},
        {rates->ticks, "", "ticks a second", COLOUR_TEXT},
        {speed_percent, "%", "game speed", speed_percent < 90 ? COLOUR_BAD : COLOUR_GOOD}};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        const float x = foot.x + foot.width * ((float)i + 0.5f) / 3;
        ui_print(ui, x, foot.y + 18, BOLD(22, figures[i].colour, .align = ALIGN_CENTRE), "%u%s",
                 figures[i].value, figures[i].unit);
        ui_text(ui, x, foot.y + 39, REGULAR(12, COLOUR_MUTED, .align = ALIGN_CENTRE),
                figures[i].label);
    }
}
