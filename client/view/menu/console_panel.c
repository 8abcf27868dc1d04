#include "client/view/menu/console_panel.h"

#include "client/view/menu/completion.h"
#include "client/view/menu/menu.h"
#include "shared/base/text.h"

enum {
    LINE_HEIGHT = 19,
    INPUT_HEIGHT = 32,
    PAGE_LINES = 8,
    SUGGESTIONS_MAX = 6,
    HELP_COLUMN = 330
};

static void set_line(ConsolePanel *panel, const char *text) {
    text_field_open(&panel->field, text, TEXT_FIELD_SIZE);
}

void console_panel_open(ConsolePanel *panel) { set_line(panel, panel->field.text); }

static void submit(ConsolePanel *panel, FrontendInput *out) {
    const char *line = text_trim(panel->field.text);
    if (*line) frontend_queue(out->typed, "%s", line);
    if (*line && strcmp(line, panel->history[0]) != 0) {
        memmove(panel->history + 1, panel->history, sizeof panel->history - sizeof *panel->history);
        text_copy(panel->history[0], sizeof panel->history[0], line);
        panel->history_count = MIN(panel->history_count + 1, HISTORY_LINES);
    }
    panel->recalled = 0;
    panel->scrolled_lines = 0;
    set_line(panel, "");
}

static void recall(ConsolePanel *panel, int step) {
    const int recalled = CLAMP(panel->recalled + step, 0, panel->history_count);
    if (recalled != panel->recalled) set_line(panel, recalled ? panel->history[recalled - 1] : "");
    panel->recalled = recalled;
}

static void complete(ConsolePanel *panel) {
    const Completion found = complete_command(panel->field.text);
    if (found.shared_length == 0) return;
    const Path line =
        path_format("%.*s%.*s%s", (int)found.word_start, panel->field.text,
                    (int)found.shared_length, found.items[0].name, found.count == 1 ? " " : "");
    set_line(panel, line.text);
}

static void scroll(ConsolePanel *panel, int lines) {
    panel->scrolled_lines = (uint32_t)MAX((int)panel->scrolled_lines + lines, 0);
}

void console_panel_take(ConsolePanel *panel, const SDL_Event *event, FrontendInput *out) {
    const bool is_key = event->type == SDL_KEYDOWN && panel->field.composing[0] == '\0';
    const SDL_Keycode key = is_key ? event->key.keysym.sym : SDLK_UNKNOWN;
    if (event->type == SDL_MOUSEWHEEL)
        scroll(panel, 3 * event->wheel.y);
    else if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN)
        scroll(panel, key == SDLK_PAGEUP ? PAGE_LINES : -PAGE_LINES);
    else if (key == SDLK_UP || key == SDLK_DOWN)
        recall(panel, key == SDLK_UP ? 1 : -1);
    else if (key == SDLK_TAB)
        complete(panel);
    // The field must not see Enter, or it would close and lose the text that follows.
    else if (key == SDLK_RETURN || key == SDLK_KP_ENTER)
        submit(panel, out);
    else
        text_field_take(&panel->field, event);
}

// Each character that pads a line takes the same room, as on a terminal, so that `help` and
// `status` keep their columns in a proportional font.
static void draw_columns(const Ui *ui, float y, TextStyle style, const char *text) {
    const float column = ui_text_width(ui, style, "0");
    float x = UI_MARGIN;
    for (const char *at = text + strspn(text, " "); *at; at += strspn(at, " ")) {
        const char *gap = strstr(at, "  ");
        const int length = (int)(gap ? (size_t)(gap - at) : strlen(at));
        x = MAX(x, UI_MARGIN + column * (float)(at - text));
        x += ui_print(ui, x, y, style, "%.*s", length, at) + column;
        at += length;
    }
}

static void draw_log(ConsolePanel *panel, const Ui *ui, const LogTail *tail, float bottom) {
    const uint32_t kept = MIN(tail->count, LOG_TAIL_LINES), rows = (uint32_t)(bottom / LINE_HEIGHT);
    panel->scrolled_lines = MIN(panel->scrolled_lines, kept - MIN(kept, rows - 1));
    for (uint32_t age = panel->scrolled_lines; age < kept && bottom > 0; age++) {
        const LogLine *line = &tail->lines[(tail->count - 1 - age) % LOG_TAIL_LINES];
        const bool typed = strncmp(line->text, TYPED_MARK, strlen(TYPED_MARK)) == 0;
        const TextStyle style = REGULAR(13.5f,
                                        line->warning ? COLOUR_BAD
                                        : typed       ? COLOUR_ACCENT
                                                      : COLOUR_TEXT,
                                        .width_max = ui->width - 2 * UI_MARGIN);
        const bool tabular = line->text[0] == ' ';
        bottom -= tabular ? LINE_HEIGHT : ui_paragraph_height(ui, style, line->text);
        if (tabular)
            draw_columns(ui, bottom + LINE_HEIGHT / 2.0f, style, line->text);
        else
            ui_paragraph(ui, UI_MARGIN, bottom, style, line->text);
    }
}

static void draw_suggestions(const Ui *ui, const char *line, float top) {
    const Completion found = complete_command(line);
    const size_t shown = MIN(found.count, SUGGESTIONS_MAX), more = found.count - shown;
    if (*line == '\0' || shown == 0) return;
    ui_fill(ui, (Box){0, top, ui->width, (float)(shown + (more > 0)) * LINE_HEIGHT + 10},
            COLOUR_CARD);
    float y = top + 5 + LINE_HEIGHT / 2.0f;
    for (const Candidate *item = found.items; item < found.items + shown; item++) {
        const float x =
            2 * UI_MARGIN + ui_text(ui, 2 * UI_MARGIN, y, BOLD(13, COLOUR_ACCENT), item->name);
        ui_text(ui, x + 8, y, REGULAR(13, COLOUR_TEXT), item->argument);
        ui_text(ui, HELP_COLUMN, y, REGULAR(13, COLOUR_MUTED, .width_max = ui->width - HELP_COLUMN),
                item->help);
        y += LINE_HEIGHT;
    }
    if (more > 0) ui_print(ui, 2 * UI_MARGIN, y, REGULAR(13, COLOUR_FAINT), "and %zu more", more);
}

void console_panel_draw(ConsolePanel *panel, const Ui *ui, const LogTail *tail) {
    const float top = 0.5f * ui->height, bottom = top + INPUT_HEIGHT;
    ui_fill(ui, (Box){0, 0, ui->width, top}, COLOUR_BACKDROP);
    if (tail) draw_log(panel, ui, tail, top - 6);
    ui_fill(ui, (Box){0, top, ui->width, INPUT_HEIGHT}, 0xff182031);
    ui_text(ui, UI_MARGIN, top + INPUT_HEIGHT / 2.0f, BOLD(15, COLOUR_ACCENT), TYPED_MARK);
    text_field_draw(&panel->field, ui,
                    (Box){2.5f * UI_MARGIN, top, ui->width - 4 * UI_MARGIN, INPUT_HEIGHT},
                    REGULAR(15, COLOUR_TEXT),
                    "Type help for the commands. Tab completes, Up recalls, Esc closes.");
    draw_suggestions(ui, panel->field.text, bottom);
    ui_fill(ui, (Box){0, bottom, ui->width, 2}, COLOUR_ACCENT);
}
