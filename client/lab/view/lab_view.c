#include "client/lab/view/lab_view.h"

#include "client/lab/view/control_bars.h"
#include "client/lab/view/lag_view.h"
#include "client/lab/view/pane_view.h"
#include "client/lab/view/travel_view.h"
#include "client/view/stats/timeline_plot.h"
#include "client/view/ui/image.h"
#include "client/view/window.h"

// In points. The whole layout scales with the window, and the pictures take any spare room.
enum { WIDTH = 1280, HEIGHT = 720, GAP = 8 };
enum { SCENE_BAR_HEIGHT = 30, CAPTION_HEIGHT = 48, PLOTS_HEIGHT = 226, CONTROL_BAR_HEIGHT = 44 };

struct LabView {
    SDL_Renderer *renderer;
    Glyphs *glyphs;
    PanePicture *pictures[PANES_MAX];
    Buttons buttons;
    float px_per_point;
};

LabView *lab_view_create(SDL_Renderer *renderer, Error *error) {
    LabView *view = NEW(LabView, 1);
    *view = (LabView){
        .renderer = renderer, .glyphs = glyphs_create(renderer, error), .px_per_point = 1};
    bool created = view->glyphs != NULL;
    for (size_t i = 0; created && i < PANES_MAX; i++)
        created = (view->pictures[i] = pane_picture_create(renderer, error)) != NULL;
    if (created) return view;
    lab_view_destroy(view);
    return NULL;
}

void lab_view_destroy(LabView *view) {
    if (!view) return;
    for (size_t i = 0; i < PANES_MAX; i++)
        pane_picture_destroy(view->pictures[i]);
    glyphs_destroy(view->glyphs);
    memory_free(view);
}

PanePicture *const *lab_view_pictures(const LabView *view) { return view->pictures; }

bool lab_view_poll(LabView *view, LabRequest *request) {
    SDL_Event event;
    // The events of gamepads that come and go stay in the queue, for the game's own controls.
    SDL_PumpEvents();
    if (SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_CONTROLLERDEVICEADDED - 1) <
            1 &&
        SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_CONTROLLERDEVICEREMOVED + 1, SDL_LASTEVENT) < 1)
        return false;
    window_scale_pointer(&event);
    *request = buttons_take(&view->buttons, &event, view->px_per_point);
    return true;
}

bool lab_view_save(const LabView *view, const char *path, Error *error) {
    return image_save_frame(view->renderer, path, error);
}

// The phase's name, over a mark for each of the scene's phases, and then its caption.
static void draw_caption(const Ui *ui, Box box, const Experiment *experiment, bool paused) {
    const LabPhase *phase = experiment->phase;
    const float y = box.y + box.height / 2;
    const char *name = !phase ? "Starting" : phase->name;
    const TextStyle name_style = BOLD(17, COLOUR_BACKDROP, .align = ALIGN_CENTRE);
    const Box chip = {box.x, y - 16, 158, 32};
    ui_panel(ui, chip, paused ? COLOUR_ACCENT : COLOUR_TEXT);
    ui_text(ui, chip.x + chip.width / 2, y - 3, name_style, paused ? "Paused" : name);
    size_t count = 0;
    while (experiment->scene->phases[count].name)
        count++;
    const float pitch = (chip.width - 12) / (float)count;
    for (size_t i = 0; i < count; i++)
        ui_fill(ui, (Box){chip.x + 7 + pitch * (float)i, y + 10, pitch - 2, 3},
                &experiment->scene->phases[i] == phase ? COLOUR_BACKDROP : COLOUR_MUTED);
    ui_text(ui, chip.x + chip.width + 12, y,
            REGULAR(21, COLOUR_TEXT, .width_max = box.width - chip.width - 12),
            experiment_caption(experiment));
}

static void draw_timeline(const Ui *ui, Box box, const Experiment *experiment) {
    TimelineTrack tracks[PANES_MAX];
    const uint8_t count = experiment->scene->pane_count;
    for (uint8_t i = 0; i < count; i++) {
        const Pane *pane = experiment->panes[i];
        tracks[i] = (TimelineTrack){.timeline = pane_timeline(pane),
                                    .name = pane->role.track ? pane->role.track : pane->role.title,
                                    .colour = pane_colour(experiment, i)};
    }
    // The span grows with the round, so that the plot shows nothing of the one before.
    const int64_t run_us = clock_now_us(experiment->desc.clock) - experiment->round_began_us;
    timeline_plot_draw(ui, box, tracks, count,
                       CLAMP(run_us, SECOND_US / 2, experiment->scene->timeline_us));
}

static void draw_panes(LabView *view, const Ui *ui, Box box, const Experiment *experiment) {
    const LabScene *scene = experiment->scene;
    const float pitch = (box.width + GAP) / (float)scene->pane_count;
    const float bottom = box.y + box.height, plots_top = bottom - PLOTS_HEIGHT;
    const float foot_top = plots_top - GAP - PANE_FOOT_HEIGHT;
    const float foot_bottom = scene->timeline_us > 0 ? plots_top - GAP : bottom;
    for (uint8_t i = 0; i < scene->pane_count; i++) {
        const float x = box.x + pitch * (float)i, top = box.y + PANE_HEAD_HEIGHT;
        const Box picture = {x, top, pitch - GAP, foot_top - top};
        const Box foot = {x, foot_top, picture.width, foot_bottom - foot_top};
        ui_panel(ui, (Box){x, box.y, picture.width, foot_bottom - box.y}, COLOUR_CARD);
        pane_picture_resize(view->pictures[i], ui, picture);
        if (!experiment->phase) continue;
        pane_draw(ui, picture, experiment, i, &view->buttons);
        if (experiment->id == LAB_STALL) pane_draw_backlog(ui, foot, experiment, i);
        if (experiment->id == LAB_SLOW_DRAWING) pane_draw_rates(ui, foot, experiment, i);
        if (experiment->id == LAB_TRAVEL) travel_view_draw(ui, foot, experiment, i);
        if (experiment->id == LAB_LAG) lag_view_mark_path(ui, picture, experiment, i);
        if (experiment->id == LAB_LAG) lag_view_draw(ui, foot, experiment, i);
    }
    if (experiment->phase && scene->timeline_us > 0)
        draw_timeline(ui, (Box){box.x, plots_top, box.width, PLOTS_HEIGHT}, experiment);
}

void lab_view_draw(LabView *view, const Experiment *experiment, bool paused) {
    int width_px, height_px;
    SDL_GetRendererOutputSize(view->renderer, &width_px, &height_px);
    view->px_per_point = MIN((float)width_px / WIDTH, (float)height_px / HEIGHT);
    const Ui whole = ui_for_area(view->renderer, view->glyphs, width_px, height_px);
    const Ui ui = ui_scaled(&whole, view->px_per_point);
    const float width = ui.width - 2 * UI_MARGIN;
    const float panes_top = GAP + SCENE_BAR_HEIGHT + CAPTION_HEIGHT;
    const float controls_top = ui.height - GAP - CONTROL_BAR_HEIGHT;

    view->buttons.count = 0;
    ui_fill(&ui, ui_whole(&ui), 0xff05070c);
    scene_bar_draw(&ui, (Box){UI_MARGIN, GAP, width, SCENE_BAR_HEIGHT}, experiment, &view->buttons);
    draw_caption(&ui, (Box){UI_MARGIN, GAP + SCENE_BAR_HEIGHT, width, CAPTION_HEIGHT}, experiment,
                 paused);
    draw_panes(view, &ui, (Box){UI_MARGIN, panes_top, width, controls_top - GAP - panes_top},
               experiment);
    control_bar_draw(&ui, (Box){UI_MARGIN, controls_top, width, CONTROL_BAR_HEIGHT}, experiment,
                     paused, &view->buttons);
}
