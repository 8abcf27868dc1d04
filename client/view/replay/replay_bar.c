#include "client/view/replay/replay_bar.h"

#include <math.h>

#include "client/view/input/key_label.h"
#include "client/view/menu/menu_state.h"

enum { BAR_HEIGHT = 52, TRACK_HEIGHT = 6, TRACK_LEFT = 150, TRACK_RIGHT = 130, GRIP = 12 };
enum { JUMP_TICKS = 5 * TICKS_PER_SECOND };
#define SLOWEST_KEY_SPEED (1.0 / 32)

static Box track_of(const Ui *ui) {
    return (Box){TRACK_LEFT, ui->height - BAR_HEIGHT + 14,
                 MAX(ui->width - TRACK_LEFT - TRACK_RIGHT, 1), TRACK_HEIGHT};
}

Box replay_bar_track_px(const Ui *ui) {
    const Box track = track_of(ui);
    const float scale = ui->px_per_point;
    return (Box){track.x * scale, (track.y - GRIP) * scale, track.width * scale,
                 (track.height + 2 * GRIP) * scale};
}

static float share_of(const ReplayView *view, uint32_t position) {
    return (float)position / (float)MAX(view->index.tick_count - 1, 1);
}

// Each kind has its own place and height as well as its own colour.
static void draw_marks(const Ui *ui, const ReplayView *view, Box track) {
    static const struct {
        Colour colour;
        float top, height;
    } STYLES[MARK_KIND_COUNT] = {[MARK_KIND_HIGHLIGHT] = {COLOUR_BAD, -8, 6},
                                 [MARK_KIND_STALL] = {COLOUR_WARP, 8, 6},
                                 [MARK_KIND_MAP] = {COLOUR_PORTAL, -9, 24}};
    float next_x[MARK_KIND_COUNT] = {0};
    for (size_t i = 0; i < view->index.mark_count; i++) {
        const RecordedMark mark = view->index.marks[i];
        const float x = track.x + track.width * share_of(view, mark.position);
        if (x < next_x[mark.kind]) continue;
        next_x[mark.kind] = x + 2;
        ui_fill(ui, (Box){x - 1, track.y + STYLES[mark.kind].top, 2, STYLES[mark.kind].height},
                STYLES[mark.kind].colour);
    }
}

static void draw_keys(const Ui *ui, const Scene *scene) {
    const Path back =
        path_format("  ·  %s back to the match", key_label(scene->settings, KEY_REWIND).text);
    ui_print(ui, ui->width / 2, ui->height - 12,
             REGULAR(12, COLOUR_MUTED, .align = ALIGN_CENTRE, .width_max = ui->width - UI_MARGIN),
             "Space pause  ·  Left Right 5 s  ·  Up Down speed  ·  R reverse  ·  , . step  ·  Q E "
             "player  ·  %s free camera%s",
             key_label_of_moves(scene->settings).text, scene->replay.is_rewind ? back.text : "");
}

float replay_bar_draw(const Ui *ui, const Scene *scene) {
    const ReplayView *view = &scene->replay;
    const Box track = track_of(ui);
    const float y = track.y + TRACK_HEIGHT / 2.0f, share = share_of(view, view->position);
    const Colour colour = view->is_rewind ? COLOUR_WARP : COLOUR_ACCENT;
    ui_fill(ui, (Box){0, ui->height - BAR_HEIGHT, ui->width, BAR_HEIGHT}, COLOUR_BACKDROP);
    ui_print(ui, UI_MARGIN, y, BOLD(14, colour, .width_max = TRACK_LEFT - 2 * UI_MARGIN),
             "%s  %.3gx",
             view->paused      ? "Paused"
             : view->is_rewind ? "Rewind"
                               : "Replay",
             view->speed);
    ui_bar(ui, track, share, colour);
    draw_marks(ui, view, track);
    ui_panel(ui, (Box){track.x + track.width * share - 3, y - 9, 6, 18}, COLOUR_TEXT);
    const uint32_t now = view->position / TICKS_PER_SECOND,
                   all = (view->index.tick_count - 1) / TICKS_PER_SECOND;
    ui_print(ui, ui->width - UI_MARGIN, y, BOLD(14, COLOUR_TEXT, .align = ALIGN_RIGHT),
             "%u:%02u / %u:%02u", now / 60, now % 60, all / 60, all % 60);
    draw_keys(ui, scene);

    const bool anyone = scene->seat != NO_SEAT;
    const Path label = anyone ? path_format("Watching %s", scene->world->players[scene->seat].name)
                              : path_format("Free camera");
    const TextStyle style =
        BOLD(13, anyone ? colour_of_seat(scene->world, scene->seat) : COLOUR_TEXT,
             .align = ALIGN_CENTRE);
    ui_panel(ui, ui_centred(ui, UI_MARGIN + 38, ui_text_width(ui, style, label.text) + 20, 22),
             COLOUR_PANEL);
    ui_text(ui, ui->width / 2, UI_MARGIN + 49, style, label.text);
    return BAR_HEIGHT;
}

static void seek(ReplayView *view, double position, FrontendInput *out) {
    view->position = (uint32_t)CLAMP(position, 0, view->index.tick_count - 1);
    frontend_queue(out->chosen, "seek %.3fs", (double)view->position / TICKS_PER_SECOND);
}

static void set_speed(ReplayView *view, double factor, FrontendInput *out) {
    const double speed = factor * (view->speed != 0 ? view->speed : 1);
    if (fabs(speed) >= SLOWEST_KEY_SPEED && fabs(speed) <= REPLAY_SPEED_MAX) view->speed = speed;
    frontend_queue(out->chosen, "speed %g", view->speed);
}

static bool take_key(ReplayView *view, SDL_Scancode key, FrontendInput *out) {
    switch (key) {
    case SDL_SCANCODE_SPACE:
        view->paused = !view->paused;
        frontend_queue(out->chosen, "pause %s", view->paused ? "on" : "off");
        return true;
    case SDL_SCANCODE_LEFT:
    case SDL_SCANCODE_RIGHT:
        seek(view, (double)view->position + (key == SDL_SCANCODE_LEFT ? -JUMP_TICKS : JUMP_TICKS),
             out);
        return true;
    case SDL_SCANCODE_UP:
    case SDL_SCANCODE_DOWN:
    case SDL_SCANCODE_R:
        set_speed(view, key == SDL_SCANCODE_R ? -1 : key == SDL_SCANCODE_UP ? 2 : 0.5, out);
        return true;
    case SDL_SCANCODE_COMMA:
    case SDL_SCANCODE_PERIOD:
        frontend_queue(out->chosen, "step %d", key == SDL_SCANCODE_COMMA ? -1 : 1);
        return true;
    case SDL_SCANCODE_Q:
    case SDL_SCANCODE_E:
        frontend_queue(out->chosen, "watch %s", key == SDL_SCANCODE_Q ? "previous" : "next");
        return true;
    default:
        return false;
    }
}

bool replay_controls_take(ReplayControls *controls, const SDL_Event *event, FrontendInput *out) {
    const Box track = controls->track_px;
    if (event->type == SDL_MOUSEBUTTONUP || !controls->view.shown) controls->dragging = false;
    if (!controls->view.shown) return false;
    if (event->type == SDL_KEYDOWN)
        return take_key(&controls->view, event->key.keysym.scancode, out);
    if (event->type == SDL_MOUSEBUTTONDOWN)
        controls->dragging =
            box_contains((Box){track.x - GRIP, track.y, track.width + 2 * GRIP, track.height},
                         (float)event->button.x, (float)event->button.y);
    else if (event->type != SDL_MOUSEMOTION)
        return false;
    if (!controls->dragging) return false;
    // Of the moves that one poll brings, only the last is worth a seek.
    char *earlier = strstr(out->chosen, "seek ");
    if (earlier && strcspn(earlier, "\n") + 1 == strlen(earlier)) *earlier = '\0';
    const float x = (float)(event->type == SDL_MOUSEMOTION ? event->motion.x : event->button.x);
    seek(&controls->view, (double)((x - track.x) / track.width) * controls->view.index.tick_count,
         out);
    return true;
}
