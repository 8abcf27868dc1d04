#include "client/view/ui/text_field.h"

#include "shared/base/text.h"

#define SECRET_DOT "•"

enum { SHOWN_SIZE = TEXT_FIELD_SIZE * sizeof SECRET_DOT, CURSOR_WIDTH = 2 };

static bool is_continuation(char byte) { return ((unsigned char)byte & 0xc0) == 0x80; }

static size_t step_back(const char *text, size_t at, bool by_word) {
    while (by_word && at > 0 && text[at - 1] == ' ')
        at--;
    while (at > 0 && (is_continuation(text[--at]) || (by_word && at > 0 && text[at - 1] != ' ')))
        continue;
    return at;
}

static size_t step_on(const char *text, size_t at, bool by_word) {
    while (by_word && text[at] == ' ')
        at++;
    while (text[at] && (is_continuation(text[++at]) || (by_word && text[at] != ' ')))
        continue;
    return at;
}

// Inserts as much of the first line of `text` as fits.
static void insert(TextField *field, const char *text) {
    char piece[TEXT_FIELD_SIZE], *at = field->text + field->cursor;
    text_copy(piece, MIN(field->capacity - strlen(field->text), strcspn(text, "\r\n") + 1), text);
    text_make_plain(piece);
    char rest[TEXT_FIELD_SIZE];
    text_copy(rest, sizeof rest, at);
    stpcpy(stpcpy(at, piece), rest);
    field->cursor += strlen(piece);
}

static void erase(TextField *field, size_t from, size_t to) {
    memmove(field->text + from, field->text + to, strlen(field->text + to) + 1);
    field->cursor = from;
}

static void paste(TextField *field) {
    char *text = SDL_GetClipboardText();
    if (text) insert(field, text);
    SDL_free(text);
}

void text_field_open(TextField *field, const char *text, size_t capacity) {
    TextField fresh = {
        .open = true, .secret = field->secret, .capacity = MIN(capacity, TEXT_FIELD_SIZE)};
    insert(&fresh, text); // `text` may be the field's own.
    *field = fresh;
    SDL_StartTextInput();
}

void text_field_close(TextField *field) {
    if (field->open) SDL_StopTextInput();
    field->open = false;
    field->composing[0] = '\0';
}

static FieldResult take_key(TextField *field, SDL_Keysym key) {
    const bool control = key.mod & KMOD_CTRL;
    const size_t before = step_back(field->text, field->cursor, control);
    const size_t after = step_on(field->text, field->cursor, control);
    switch (key.sym) {
    case SDLK_RETURN:
    case SDLK_KP_ENTER:
    case SDLK_ESCAPE:
        text_field_close(field);
        return key.sym == SDLK_ESCAPE ? FIELD_CANCELLED : FIELD_ENTERED;
    case SDLK_LEFT:
        field->cursor = before;
        break;
    case SDLK_RIGHT:
        field->cursor = after;
        break;
    case SDLK_HOME:
        field->cursor = 0;
        break;
    case SDLK_END:
        field->cursor = strlen(field->text);
        break;
    case SDLK_BACKSPACE:
        erase(field, before, field->cursor);
        break;
    case SDLK_DELETE:
        erase(field, field->cursor, after);
        break;
    default:
        if (control && key.sym == SDLK_u) erase(field, 0, field->cursor);
        if ((control && key.sym == SDLK_v) || (key.mod & KMOD_SHIFT && key.sym == SDLK_INSERT))
            paste(field);
    }
    return FIELD_TAKEN;
}

FieldResult text_field_take(TextField *field, const SDL_Event *event) {
    if (!field->open) return FIELD_PASSED;
    switch (event->type) {
    case SDL_TEXTINPUT:
        field->composing[0] = '\0';
        insert(field, event->text.text);
        return FIELD_TAKEN;
    case SDL_TEXTEDITING:
        text_copy(field->composing, sizeof field->composing, event->edit.text);
        return FIELD_TAKEN;
    case SDL_KEYDOWN: // While an input method is composing, keys belong to it.
        return field->composing[0] ? FIELD_TAKEN : take_key(field, event->key.keysym);
    default:
        return FIELD_PASSED;
    }
}

static void show(const TextField *field, size_t from, size_t to, char shown[SHOWN_SIZE]) {
    for (size_t at = from; at < to; at++)
        if (!field->secret)
            *shown++ = field->text[at];
        else if (!is_continuation(field->text[at]))
            shown = stpcpy(shown, SECRET_DOT);
    *shown = '\0';
}

void text_field_draw(const TextField *field, const Ui *ui, Box box, TextStyle style,
                     const char *hint) {
    const float y = box.y + box.height / 2, right = box.x + box.width;
    const size_t cursor = field->open ? field->cursor : 0;
    char before[SHOWN_SIZE], after[SHOWN_SIZE];
    show(field, 0, cursor, before);
    show(field, cursor, strlen(field->text), after);

    // Long text scrolls, so that the cursor stays visible.
    const float composing_width = ui_text_width(ui, style, field->composing);
    const char *start = before;
    while (*start && ui_text_width(ui, style, start) + composing_width > box.width - 2 * style.size)
        start += step_on(start, 0, false);
    float x = box.x + ui_text(ui, box.x, y, style, start);
    ui_fill(ui, (Box){x, y + 0.6f * style.size, composing_width, 1}, style.colour);
    x += ui_text(ui, x, y, style, field->composing);

    const bool empty = field->text[0] == '\0' && field->composing[0] == '\0';
    style.width_max = right - x;
    if (empty) style.colour = COLOUR_FAINT;
    ui_text(ui, x + (empty && field->open ? 2.0f * CURSOR_WIDTH : 0), y, style,
            empty ? hint : after);
    if (!field->open) return;
    ui_fill(ui, (Box){x, y - 0.6f * style.size, CURSOR_WIDTH, 1.2f * style.size}, COLOUR_ACCENT);
    // An input method shows its candidates beside this rectangle.
    const float scale = ui->px_per_point;
    SDL_SetTextInputRect(
        &(SDL_Rect){(int)(x * scale), (int)(box.y * scale), 1, (int)(box.height * scale)});
}
