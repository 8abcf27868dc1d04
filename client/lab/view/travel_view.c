#include "client/lab/view/travel_view.h"

enum { CLIENT_X = 84, SERVER_X = 284, HEAD_HEIGHT = 52, ROW_HEIGHT_MAX = 21, ARROW_SIZE = 5 };

static void draw_arrow(const Ui *ui, Box box, float y, bool to_server, Colour colour) {
    ui_fill(ui, (Box){box.x + CLIENT_X + 3, y - 0.5f, SERVER_X - CLIENT_X - 4, 2}, colour);
    for (int i = 1; i < 2 * ARROW_SIZE; i++) {
        const float x = to_server ? (float)(SERVER_X - 1 - i) : (float)(CLIENT_X + 2 + i);
        ui_fill(ui, (Box){box.x + x, y - (float)i / 2 + 0.5f, 1, (float)i}, colour);
    }
}

static void draw_step(const Ui *ui, Box box, float y, const TravelStep *step, int64_t began_us) {
    const TravelStepKind *kind = step->kind;
    const Colour colour = kind->message ? COLOUR_WARP : COLOUR_PORTAL;
    const TextStyle style = BOLD(13, colour, .align = ALIGN_CENTRE);
    const Path name = step->count > 1 ? path_format("%s ×%u", kind->name, step->count)
                                      : path_format("%s", kind->name);
    const float x = box.x + (CLIENT_X + SERVER_X) / 2.0f;
    const float width = ui_text_width(ui, style, name.text) + 12;
    if (kind->direction != STEP_LOCAL)
        draw_arrow(ui, box, y, kind->direction == STEP_TO_SERVER, colour);
    ui_fill(ui, (Box){x - width / 2, y - 7, width, 14}, COLOUR_CARD);
    ui_text(ui, x, y, style, name.text);
    ui_print(ui, box.x + CLIENT_X - 12, y, REGULAR(12, COLOUR_MUTED, .align = ALIGN_RIGHT),
             "%.2f s", seconds_from_us(step->time_us - began_us));
    ui_text(ui, box.x + SERVER_X + 14, y, REGULAR(13, COLOUR_TEXT), kind->meaning);
}

void travel_view_draw(const Ui *ui, Box box, const Experiment *experiment, uint8_t index) {
    const Pane *pane = experiment->panes[index];
    const PaneHistory *history = &pane->events.history;
    const TextStyle name = BOLD(12, COLOUR_MUTED, .align = ALIGN_CENTRE);
    const float top = box.y + HEAD_HEIGHT, height = box.height - HEAD_HEIGHT - 8;
    ui_text(ui, box.x + CLIENT_X, top - 10, name, "Client");
    ui_text(ui, box.x + SERVER_X, top - 10, name, "Server");
    ui_fill(ui, (Box){box.x + CLIENT_X, top, 2, height}, COLOUR_FAINT);
    ui_fill(ui, (Box){box.x + SERVER_X, top, 2, height}, COLOUR_FAINT);
    if (!experiment->phase || experiment->phase == experiment->scene->phases) return;

    const TextStyle verdict = BOLD(17, pane->interrupted_us > 0 ? COLOUR_BAD : COLOUR_GOOD);
    if (pane->interrupted_us > 0)
        ui_print(ui, box.x + 10, box.y + 18, verdict, "Play stopped for %.1f s",
                 seconds_from_us(pane->interrupted_us));
    else
        ui_text(ui, box.x + 10, box.y + 18, verdict,
                history->on_new_map ? "On the new map, and play never stopped" : "Playing");
    const float pitch = MIN(height / (float)MAX(history->step_count, 1), ROW_HEIGHT_MAX);
    for (uint8_t i = 0; i < history->step_count; i++)
        draw_step(ui, box, top + pitch * ((float)i + 0.5f), &history->steps[i],
                  experiment->travel_began_us);
}
