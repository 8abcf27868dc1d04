#include "client/view/hud/chat_box.h"

#include "client/view/hud/hud.h"
#include "client/view/hud/scores.h"
#include "shared/base/text.h"

enum { SHOWN_TICKS = 10 * TICKS_PER_SECOND, FADE_TICKS = TICKS_PER_SECOND };
enum { TEXT_SIZE = 13, PADDING = 8, GAP = 3, FIELD_HEIGHT = 28, NAME_WIDTH_MAX = 120 };
enum { REPLAY_BAR_RISE = 16 }; // The viewer's bar is taller than the line of keys.
enum { WIDTH_MIN = 240, WIDTH_MAX = 440 };

void chat_box_open(TextField *field) { text_field_open(field, "", CHAT_TEXT_SIZE); }

bool chat_box_take(TextField *field, const SDL_Event *event, PlatformInput *input) {
    const FieldResult result = text_field_take(field, event);
    if (result == FIELD_ENTERED) text_copy(input->said, sizeof input->said, text_trim(field->text));
    return result != FIELD_PASSED;
}

// Returns the line's height, or 0 if it does not fit in `room`. The host's lines have text of
// another colour, so a player cannot imitate them by choosing a name.
static float draw_line(const Ui *ui, const World *world, const ChatLine *line, Box room) {
    const bool host = line->name[0] == '\0';
    const char *name = host ? "Host" : line->name;
    const Colour colour =
        line->seat < world->seat_count ? colour_of_seat(world, line->seat) : COLOUR_MUTED;
    const TextStyle name_style =
        BOLD(TEXT_SIZE, host ? COLOUR_ACCENT : colour, .width_max = NAME_WIDTH_MAX);
    const float indent = ui_text_width(ui, name_style, name) + 2 * PADDING;
    const TextStyle style = REGULAR(TEXT_SIZE, host ? COLOUR_ACCENT : COLOUR_TEXT,
                                    .width_max = room.width - indent - PADDING);
    const float first_height = ui_paragraph_height(ui, style, "?");
    const float text_height = MAX(ui_paragraph_height(ui, style, line->text), first_height);
    if (text_height + 2 * GAP > room.height) return 0;

    const float top = room.y + room.height - text_height - GAP;
    const float width = indent + ui_text_width(ui, style, line->text) + PADDING;
    ui_panel(ui, (Box){room.x, top - GAP, width, text_height + 2 * GAP}, COLOUR_PANEL);
    ui_text(ui, room.x + PADDING, top + first_height / 2, name_style, name);
    ui_paragraph(ui, room.x + indent, top, style, line->text);
    return text_height + 2 * GAP;
}

static void draw_log(Ui ui, const Scene *scene, Box room, bool fading) {
    const ChatLog *log = scene->chat;
    for (uint32_t i = 0; i < MIN(log->count, CHAT_LOG_LINES); i++) {
        const uint32_t age_ticks = fading ? chat_age_ticks(log, i) : 0;
        if (age_ticks >= SHOWN_TICKS) return;
        ui.opacity = MIN((float)(SHOWN_TICKS - age_ticks) / FADE_TICKS, 1);
        const float height = draw_line(&ui, scene->confirmed, &log->lines[i], room);
        if (height == 0) return;
        room.height -= height + GAP;
    }
}

void chat_box_draw(const TextField *field, const Ui *ui, const Scene *scene, bool scores_held) {
    const bool board =
        scores_held || (scene->world && scene->confirmed->match.intermission_ticks > 0);
    const float beside_board = (ui->width - SCORE_BOARD_WIDTH) / 2 - 2 * UI_MARGIN;
    if (board && beside_board < WIDTH_MIN && !field->open) return;
    const float width = CLAMP(board ? beside_board : ui->width * 0.42f, WIDTH_MIN, WIDTH_MAX);
    const float bottom =
        ui->height - HUD_FOOT_HEIGHT - (float)(scene->replay.shown ? REPLAY_BAR_RISE : 0);
    Box room = {UI_MARGIN, ui->height * 0.3f, width, bottom - ui->height * 0.3f};
    if (field->open) {
        const Box box = {room.x, bottom - FIELD_HEIGHT, width, FIELD_HEIGHT};
        ui_card(ui, box, COLOUR_ACCENT);
        text_field_draw(field, ui, (Box){box.x + PADDING, box.y, width - 2 * PADDING, box.height},
                        REGULAR(TEXT_SIZE, COLOUR_TEXT), "Enter sends, Esc cancels");
        room.height -= FIELD_HEIGHT + GAP;
    }
    if (scene->chat) draw_log(*ui, scene, room, !field->open);
}
